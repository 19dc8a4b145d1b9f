"""Why a call gave no reply, whether another try can help, and what the user can do."""

import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from bench.players.providers.patience import asked_wait
from bench.players.providers.wire import Dialect, Target

if TYPE_CHECKING:
    from bench.players.providers.transport import Response

_BAD_KEY = re.compile(r"(incorrect|invalid).api.key|api.key.(not.valid|invalid|expired)", re.IGNORECASE)
_NO_CREDIT = re.compile(r"credit|balance|spend(ing)?.limit|usage.limit|arrearage", re.IGNORECASE)
_OVERFLOW = re.compile(r"context.(size|length|window)|prompt is too long|maximum prompt length", re.IGNORECASE)


@dataclass(frozen=True)
class Failure:
    message: str
    retry: bool
    fix: str = "try again when the provider can answer"
    kind: Literal["unreachable", "timeout", "overflow", "other"] = "other"
    wait: float = 0
    """Seconds that the server asked for."""


def is_passing(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def explain_status(response: "Response", dialect: Dialect, target: Target) -> Failure:
    status, body, headers = response.status, response.text, response.headers
    message = f"HTTP {status}: {_words_in(body)}"
    # With Retry-After, OpenRouter's 402 only means that other calls in flight hold the credit.
    held = status == 402 and "retry-after" in headers
    broke = (status == 402 and not held) or (is_passing(status) and dialect.is_final(status, body))
    advice = {"true": True, "false": False}.get(headers.get("x-should-retry", "").lower())
    if not broke and status != 401 and (is_passing(status) or held if advice is None else advice):
        return Failure(message, retry=True, wait=asked_wait(headers))
    prefix = target.provider.upper()
    fixes = (
        (status == 401 or _BAD_KEY.search(body), f"check {prefix}_API_KEY"),
        (broke or _NO_CREDIT.search(body), "add credit to the account, or raise its limit"),
        (_OVERFLOW.search(body), "use a larger context (llama-server -c 8192 for a duel)"),
        (status == 403, f"check that {prefix}_API_KEY may use this model"),
        (300 <= status < 400, f"a key never follows a redirect, so set {prefix}_BASE_URL to the final address"),
        (status in (404, 405), f"check the model's name and {prefix}_BASE_URL (now {target.base_url})"),
    )
    advised = next((fix for fits, fix in fixes if fits), "check the model's name and effort")
    return Failure(message, False, advised, "overflow" if _OVERFLOW.search(body) else "other")


def _words_in(body: str) -> str:
    try:
        parsed = json.loads(body)
        error = parsed.get("error") or parsed
    except (AttributeError, RecursionError, ValueError):
        return body.strip() or "no explanation"
    return error_words(error)


def error_words(error: object) -> str:
    if not isinstance(error, dict) or not error.get("message"):
        return str(error)
    # OpenRouter's own message is only "Provider returned error".
    metadata = error.get("metadata")
    upstream = metadata.get("raw") if isinstance(metadata, dict) else None
    return f"{error['message']}: {upstream}" if upstream else str(error["message"])
