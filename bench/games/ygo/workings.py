"""How a player came to a decision: its words, its other tool calls, and the tokens and time that they took."""

from dataclasses import asdict, dataclass, field

from bench.games.protocol import JsonObject
from bench.games.spending import ModelCall, total_usage


@dataclass
class Workings:
    """Gathers them until the decision is made."""

    texts: list[str] = field(default_factory=list)
    reasonings: list[str] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    calls: list[JsonObject] = field(default_factory=list)
    spent: list[ModelCall] = field(default_factory=list)

    def say(self, text: str, reasoning: str, seconds: float | None) -> None:
        self.texts += [text] if text else []
        self.reasonings += [reasoning] if reasoning else []
        self.seconds += [] if seconds is None else [seconds]

    def look_up(self, name: str, arguments: JsonObject | None) -> None:
        self.calls.append({"name": name, "arguments": arguments})

    def refuse(self, name: str, arguments: JsonObject | None, error: str) -> None:
        """The name is empty for a reply that held no call."""
        self.calls.append({"name": name, "arguments": arguments, "error": error})

    def take(self) -> JsonObject:
        """The keys that they add to a frame's decision. The next decision starts with none."""
        shown: JsonObject = {
            "seconds": sum(self.seconds) if self.seconds else None,
            "text": "\n\n".join(self.texts),
            "reasoning": "\n\n".join(self.reasonings),
        }
        if self.calls:
            shown["calls"] = self.calls
        if self.spent:
            shown["usage"] = {key: value for key, value in asdict(total_usage(self.spent)).items() if value is not None}
        self.texts, self.reasonings, self.seconds, self.calls, self.spent = [], [], [], [], []
        return shown
