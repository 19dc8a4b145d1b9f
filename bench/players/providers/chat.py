"""Chat Completions requests, as each provider that copies them wants them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from bench.games.protocol import JsonObject
from bench.players.providers.chat_reply import read_chat
from bench.players.providers.efforts import output_cap, wire_effort
from bench.players.providers.openai_family import bearer, cache_key, is_empty_account, schema_format
from bench.players.providers.wire import Brief, Dialect, Reply, Request, Target, ToolCall


def _plain_effort(effort: str) -> JsonObject:
    return {"reasoning_effort": effort}


def _deepseek_effort(effort: str) -> JsonObject:
    if effort == "none":
        return {"thinking": {"type": "disabled"}}
    return {"thinking": {"type": "enabled"}, "reasoning_effort": effort}


def _alibaba_effort(effort: str) -> JsonObject:
    return {"enable_thinking": False} if effort == "none" else {"enable_thinking": True, "reasoning_effort": effort}


def _self_hosted_effort(effort: str) -> JsonObject:
    """Ollama reads `reasoning_effort`. llama.cpp and vLLM pass the rest to the model's template."""
    off = {"enable_thinking": False, "thinking": False}
    template = off if effort == "none" else {"enable_thinking": True, "reasoning_effort": effort}
    return {"reasoning_effort": effort, "chat_template_kwargs": template}


@dataclass(frozen=True)
class _Habits:
    effort: Callable[[str], JsonObject] = _plain_effort
    cap_field: str | None = "max_tokens"
    has_schemas: bool = True
    cache_key_field: str | None = None
    cache_key_header: str | None = None


_HABITS = {
    "openai": _Habits(cap_field="max_completion_tokens", cache_key_field="prompt_cache_key"),
    "azopenai": _Habits(cap_field="max_completion_tokens"),
    "deepseek": _Habits(_deepseek_effort, has_schemas=False),
    "xai": _Habits(cache_key_header="x-grok-conv-id"),
    "openrouter": _Habits(lambda effort: {"reasoning": {"effort": effort}}),
    "local": _Habits(_self_hosted_effort),
    "vllm": _Habits(_self_hosted_effort),
    "bailian": _Habits(_alibaba_effort, has_schemas=False),
    "dashscope": _Habits(_alibaba_effort, has_schemas=False),
    "external": _Habits(),
}
_CAP_TOO_HIGH = re.compile(
    r"max_(completion_)?tokens.{0,80}(too large|range|at most|less than|greater than|exceed)|range of max_tokens"
    r"|\d+ in the (completion|output)|requested \d+ output tokens",
    re.IGNORECASE,
)


class ChatDialect:
    def __init__(self, target: Target, habits: _Habits | None = None) -> None:
        self._target = target
        self._habits = habits or _HABITS[target.provider]
        self._effort = wire_effort(target)

    def user(self, text: str) -> Sequence[JsonObject]:
        return [{"role": "user", "content": text}]

    def tool_results(self, results: Sequence[tuple[ToolCall, str]]) -> Sequence[JsonObject]:
        return [{"role": "tool", "tool_call_id": call.id, "content": text} for call, text in results]

    def request(self, brief: Brief, history: Sequence[JsonObject]) -> Request:
        target, habits, headers = self._target, self._habits, bearer(self._target)
        system: JsonObject = {"role": "system", "content": brief.system}
        body: JsonObject = {
            "model": target.model,
            "messages": [system, *history],
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if habits.cap_field:
            body[habits.cap_field] = output_cap(target, brief.max_output_tokens)
        if self._effort:
            body |= habits.effort(self._effort)
        if brief.tools:
            body["tools"] = [{"type": "function", "function": vars(tool)} for tool in brief.tools]
        if brief.schema and habits.has_schemas:
            body["response_format"] = {"type": "json_schema", "json_schema": schema_format(brief.schema)}
        elif brief.schema:
            body["response_format"] = {"type": "json_object"}
            # This mode is refused unless the prompt has the word.
            if "json" not in brief.system.lower():
                system["content"] += "\n\nReply in JSON."
        if habits.cache_key_field:
            body[habits.cache_key_field] = cache_key(brief)
        if habits.cache_key_header:
            headers[habits.cache_key_header] = cache_key(brief)
        if target.provider == "openrouter":
            # Otherwise it may pick a host that drops the effort, the tools or the schema.
            body["provider"] = {"require_parameters": True}
            if target.model.lstrip("~").startswith("anthropic/"):
                system["content"] = [{"type": "text", "text": brief.system, "cache_control": {"type": "ephemeral"}}]
        return Request(f"{target.base_url}/chat/completions", headers, body)

    def read(self, events: Iterable[JsonObject]) -> Reply:
        return read_chat(events, self._target.provider)

    def is_final(self, status: int, body: str) -> bool:
        return is_empty_account(body)

    def adapted(self, status: int, body: str) -> Dialect | None:
        habits = self._habits
        if status not in (400, 422):
            return None
        if habits.cap_field and _CAP_TOO_HIGH.search(body):
            # The server's own limit is the lower one, so it takes over.
            return ChatDialect(self._target, replace(habits, cap_field=None))
        if habits.effort is _self_hosted_effort and not self._target.thinking and "reasoning_effort" in body:
            # Older vLLM has no "none". The template's switch remains, and every reply is checked for thinking.
            switch = {"chat_template_kwargs": _self_hosted_effort("none")["chat_template_kwargs"]}
            return ChatDialect(self._target, replace(habits, effort=lambda _: switch))
        return None
