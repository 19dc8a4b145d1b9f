"""From a model's reply, or a solution file's JSON, to a list of steps."""

import json
import re

from bench.errors import MalformedAction
from bench.games.protocol import Action

MOST_STEPS = 5_000
LONGEST_PLAN = 1_000_000
"""In characters. Of a longer reply, only the end is read."""
_DEEPEST = 5
_MOST_BROKEN_LISTS = 100
_THINKING = re.compile(r"[<\[](think|thinking|reasoning)[>\]].*?(?:[<\[]/\1[>\]]|\Z)", re.IGNORECASE | re.DOTALL)
_TAGGED = re.compile(r"<solution>((?:(?!</?solution>).)*+)", re.IGNORECASE | re.DOTALL)
_FENCED = re.compile(r"```\w*+\s*+(?=\[\s*+[{\]])")
_JSON_START = re.compile(r"\s*+(?:```\w*+\s*+)?(?=[\[{])")
_LIST_OF_OBJECTS = re.compile(r"\[\s*+\{")
_STEP_KEY = re.compile(r"\b(?:tool|name|args|arguments)\b")
_DECODER = json.JSONDecoder()


def read_plan(text: str) -> list[Action] | None:
    """The last list in tags or a fence, or else the last bare one; None if there is none. Raises `MalformedAction`."""
    text = _THINKING.sub("", text[-LONGEST_PLAN:]).rpartition("</think>")[2].removeprefix("\ufeff")
    marked = [fence.end() for fence in _FENCED.finditer(text)]
    for tag in _TAGGED.finditer(text):
        if start := _JSON_START.match(text, tag.start(1), tag.end(1)):
            marked.append(start.end())
        elif text.startswith("</", tag.end()) and (inner := _LIST_OF_OBJECTS.search(text, tag.start(1), tag.end(1))):
            marked.append(inner.start())
    at = max(marked) if marked else _last_bare_list(text)
    if at is None:
        return [] if text.strip() == "[]" else None
    try:
        return plan_from_json(_DECODER.raw_decode(text[at:])[0])
    except json.JSONDecodeError as error:
        raise MalformedAction(
            f"the plan is not valid JSON: {error.msg} (its line {error.lineno}, column {error.colno})"
        ) from None
    except (ValueError, RecursionError):
        raise MalformedAction("the plan is nested too deeply, or holds a number that is too long") from None


def _last_bare_list(text: str) -> int | None:
    last, at, broken = None, 0, 0
    while broken < _MOST_BROKEN_LISTS and (found := _LIST_OF_OBJECTS.search(text, at)):
        start = found.start()
        try:
            at = _DECODER.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            at, broken = found.end(), broken + 1
        # A list of zones, in a broken plan or in a remark, is not a later plan.
        if last is None or _STEP_KEY.search(text[start : start + 200].partition("]")[0]):
            last = start
    return last


def plan_from_json(steps: object) -> list[Action]:
    if not isinstance(steps, list):
        raise MalformedAction('the plan must be a JSON list of steps, each {"tool": ..., "args": {...}}')
    if len(steps) > MOST_STEPS:
        raise MalformedAction(f"the plan has {len(steps):,} steps, and may have {MOST_STEPS:,}")
    return [_step(number, step) for number, step in enumerate(steps, start=1)]


def _step(number: int, step: object) -> Action:
    if not isinstance(step, dict) or not isinstance(tool := step.get("tool") or step.get("name"), str):
        raise MalformedAction(f'step {number} must be an object that names its tool: {{"tool": ..., "args": {{...}}}}')
    arguments: object = next((step[key] for key in ("args", "arguments") if step.get(key) is not None), {})
    if not isinstance(arguments, dict):
        raise MalformedAction(f'step {number}: "args" must be an object')
    # Dropping one of these would play index 0, or decline a chain, where a card was meant.
    if misplaced := sorted(step.keys() & {"card", "cards", "index", "indices", "command"}):
        raise MalformedAction(f'step {number}: "{misplaced[0]}" belongs inside "args"')
    if not _is_plain([tool, arguments], _DEEPEST):
        raise MalformedAction(f"step {number} is nested too deeply, or holds a fraction or a broken character")
    return Action(tool, arguments)


def _is_plain(value: object, depth: int) -> bool:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return depth > 0 and all(_is_plain(item, depth - 1) for item in value)
    return not re.search("[\ud800-\udfff]", value) if isinstance(value, str) else not isinstance(value, float)
