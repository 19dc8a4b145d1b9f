"""Find the answer in a model's text. It must be stated as one: a move that is only mentioned is never played."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from bench.errors import MalformedAction
from bench.games.protocol import Action, JsonObject, Match

_LONGEST = 20_000
_THINKING = re.compile(r"<(think|thinking|reasoning)>.*?(</\1>|\Z)|\A.*?</think>", re.DOTALL | re.IGNORECASE)
_DECORATION = re.compile(r"```\w*|[*`$]|\\(?:text|mathbf)(?=\{)|^\s*[#>]+", re.MULTILINE)
_WRAPPED = re.compile(r"\\boxed\{+([^{}]*)\}+|<(?:answer|move)>(.*?)</(?:answer|move)>", re.DOTALL | re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_STATED = re.compile(
    r"(?:(?:so|thus|therefore|actually|wait|no|ok|okay|but)\b[,\s]*)*"
    r"(?:(?:my |the )?(?P<final>final )?(?:answer|move|choice)\b(?: is| will be)?\s*[:=]?"
    r"|i(?:'ll| will)? (?:play|choose)\b:?)(?P<answer>.*)",
    re.IGNORECASE,
)
_FINAL_AFTER = re.compile(r"\s+(?:as|is) my final (?:answer|move|choice)", re.IGNORECASE)


class _Statement(NamedTuple):
    action: Action | None
    """None if it is put forward as the answer, but is not one."""
    final: bool


def read_answer(text: str, match: Match) -> Action:
    """The one answer that the text gives, or the last if that is marked as final. Raises `MalformedAction`."""
    statements = list(_statements(_THINKING.sub("", text)[-_LONGEST:], match))
    if not statements:
        raise MalformedAction("the reply gives no answer" if text.strip() else "the reply is empty")
    last = statements[-1]
    if last.action is None:
        raise MalformedAction("the reply's answer is not one valid choice")
    if not last.final and any(each.action and each.action != last.action for each in statements):
        raise MalformedAction("the reply gives more than one answer")
    return last.action


def read_arguments(arguments: object) -> JsonObject:
    """A tool call's arguments, which may come as JSON in a string, or even twice so."""
    for _ in range(2):
        if isinstance(arguments, str):
            try:
                arguments = json.loads(_DECORATION.sub("", arguments) if "```" in arguments else arguments or "{}")
            except (ValueError, RecursionError):
                break
    if not isinstance(arguments, dict):
        raise MalformedAction("the tool's arguments are not a JSON object")
    return arguments


def _statements(text: str, match: Match) -> Iterator[_Statement]:
    text = _WRAPPED.sub(lambda found: f"\nFinal answer: {found[1] or found[2]}\n", _DECORATION.sub("", text))
    heading: re.Match[str] | None = None
    for piece, is_json in _pieces(text):
        stated = None if is_json else _STATED.match(piece)
        if stated and not stated["answer"].strip():  # "Final answer:", with the answer below it.
            heading = stated
            continue
        answer, closing = _FINAL_AFTER.subn("", stated["answer"] if stated else piece)
        marker, heading = stated or heading, None
        final = bool(closing or (marker and marker["final"]))
        try:
            yield _Statement(match.parse(answer if is_json else answer.strip(" \t.!\"'“”_")), final)
        except MalformedAction:
            if final or (marker and re.search(r"answer|:", marker[0], re.IGNORECASE)):
                yield _Statement(None, final)


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Sentences and JSON objects, in order. An object in the middle of a sentence is only mentioned."""
    decoder, start = json.JSONDecoder(), 0
    for brace in list(re.finditer(r"(?:^|:)\s*(\{)", text, re.MULTILINE))[:200]:
        if brace.start(1) < start:
            continue
        try:
            _, end = decoder.raw_decode(text, brace.start(1))
        except (ValueError, RecursionError):
            continue
        if text[end:].partition("\n")[0].strip(" .\t"):
            continue
        yield from _sentences(text[start : brace.start(1)])
        yield text[brace.start(1) : end], True
        start = end
    yield from _sentences(text[start:])


def _sentences(text: str) -> Iterator[tuple[str, bool]]:
    return ((sentence.strip(), False) for sentence in _SENTENCE_END.split(text) if sentence.strip(" .\t"))
