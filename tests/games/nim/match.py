"""The rules: take one to three stones from the heap, and whoever takes the last one wins."""

import json
import re
from dataclasses import dataclass, field
from random import Random

from bench.errors import IllegalAction, MalformedAction
from bench.games.defaults import MatchDefaults
from bench.games.protocol import Action, Decision, Tool
from bench.games.results import Outcome

TAKE = Tool(
    "take",
    "Take stones from the heap.",
    {"type": "object", "properties": {"stones": {"type": "integer"}}, "required": ["stones"]},
)


def take(stones):
    return Action(TAKE.name, {"stones": stones})


@dataclass
class NimMatch(MatchDefaults):
    heap: int
    taken: list[int] = field(default_factory=list)
    forfeited: int | None = None

    def legal(self):
        return range(1, min(3, self.heap) + 1)

    def pending(self):
        return None if self.outcome() else Decision(len(self.taken) % 2, len(self.taken) + 1, TAKE.name)

    def view(self, seat):
        return {"heap": self.heap, "taken": list(self.taken)}

    def describe(self, seat):
        return f"The heap has {self.heap}. Take {' or '.join(self.answers())}."

    def tool(self):
        return TAKE

    def answers(self):
        return list(map(str, self.legal()))

    def answer_schema(self):
        return {**TAKE.parameters, "properties": {"stones": {"enum": list(self.legal())}}}

    def parse(self, text):
        if not (found := re.fullmatch(r'\s*(?:\{\s*"stones":\s*)?([0-9]{1,3})\s*\}?\s*', text)):
            raise MalformedAction(f"answer with a number of stones, or with {json.dumps({'stones': 1})}")
        return take(int(found[1]))

    def submit(self, action):
        stones = action.arguments.get("stones")
        if action.tool != TAKE.name or type(stones) is not int:
            raise MalformedAction("call `take` with a number of stones")
        if self.outcome() or stones not in self.legal():
            raise IllegalAction(f"{stones} cannot be taken from {self.heap}")
        self.heap -= stones
        self.taken.append(stones)

    def outcome(self):
        scores = sum(self.taken[::2]), sum(self.taken[1::2])
        if self.forfeited is not None:
            return Outcome(1 - self.forfeited, scores, forfeit=True)
        return None if self.heap else Outcome((len(self.taken) - 1) % 2, scores)


BOTS = {
    "random": lambda match, seed: take(Random(f"{seed} {match.heap}").choice(match.legal())),
    "perfect": lambda match, seed: take(match.heap % 4 or 1),
}
