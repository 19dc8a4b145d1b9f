"""What the known models of OpenAI, xAI and DeepSeek accept. For any other model, the API is the judge."""

import re
from dataclasses import dataclass

from bench.errors import UsageError
from bench.players.providers.wire import Target


@dataclass(frozen=True)
class Family:
    pattern: str
    efforts: str
    """Empty for a model that has no such setting. "none" turns thinking off."""
    thinks: bool = True
    max_output_tokens: int | None = None


_DATED = r"(-\d{4}-\d\d-\d\d)?"
_OPENAI = (
    Family(r"gpt-3\.5.*|gpt-4(-.*)?|gpt-4o-2024-05-13", "", thinks=False, max_output_tokens=4096),
    Family(r"(chat)?gpt-4o.*|gpt-5-chat.*", "", thinks=False, max_output_tokens=16_384),
    Family(r"gpt-4\.1.*", "", thinks=False, max_output_tokens=32_768),
    Family(rf"o[134](-mini|-pro)?{_DATED}", "low medium high"),
    Family(rf"gpt-5(-mini|-nano)?{_DATED}", "minimal low medium high"),
    Family(rf"gpt-5-pro{_DATED}", "high"),
    Family(r"gpt-5\.[123]-chat.*", "medium", max_output_tokens=16_384),
    Family(rf"gpt-5\.[245]-pro{_DATED}", "medium high xhigh"),
    Family(rf"gpt-5\.1{_DATED}", "none low medium high"),
    Family(rf"gpt-5\.[245](-mini|-nano)?{_DATED}", "none low medium high xhigh"),
    Family(rf"gpt-(6(\.[23])?-astra|6\.[12]-sol){_DATED}", "low medium high xhigh max"),
)
_XAI = (
    Family(r"grok-4\.20.*non-reasoning.*", "", thinks=False),
    Family(r"grok-3-mini(-fast)?", "none low high"),
    Family(r"grok-4\.3(-latest)?", "none low medium high"),
    Family(r"grok-4\.5(-latest)?", "low medium high"),
    Family(r"grok-4\.[67]", "low medium high xhigh"),
)
_DEEPSEEK = (
    Family(r"deepseek-(flash|v4.*)", "none low high max"),
    Family(r"deepseek-reasoner", "low high max"),
    Family(r"deepseek-chat", "", thinks=False, max_output_tokens=8192),
)
_FAMILIES = {"openai": _OPENAI, "azopenai": _OPENAI, "xai": _XAI, "x-ai": _XAI, "deepseek": _DEEPSEEK}


def family_of(target: Target) -> Family | None:
    maker, model = target.provider, target.model.lower()
    if maker == "openrouter":
        # It moves an effort that the model lacks to the nearest one, without a word.
        maker, _, model = model.partition(":")[0].partition("/")
    return next((family for family in _FAMILIES.get(maker, ()) if re.fullmatch(family.pattern, model)), None)


def wire_effort(target: Target) -> str | None:
    """The effort to send: "none" for no thinking, None to leave the model as it is."""
    wanted = target.effort if target.thinking else "none"
    family = family_of(target)
    if wanted is None or family is None or wanted in family.efforts.split():
        return wanted
    if not target.thinking:
        if not family.thinks:
            return None
        raise UsageError(f"{target.model} cannot turn thinking off; play it as react, at @{family.efforts.split()[0]}")
    fix = f"use one of {', '.join(family.efforts.split())}" if family.efforts else f"leave out @{wanted}"
    raise UsageError(f"{target.model} has no effort {wanted!r}; {fix}")


def output_cap(target: Target, wanted: int) -> int:
    family = family_of(target)
    return min(wanted, family.max_output_tokens or wanted) if family else wanted
