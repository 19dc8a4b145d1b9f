"""A person at the terminal. Prompts go to stderr, so that stdout stays free for `--json`."""

import sys

from bench.errors import MalformedAction
from bench.games.protocol import Action, Match
from bench.games.results import Seat
from bench.players.base import Paused, Resigned


class Human:
    seat = Seat("human", "human")

    def decide(self, match: Match, seed: int, refusal: str | None) -> Action:
        decision = match.pending()
        assert decision
        print(refusal or "\n" + match.describe(decision.seat), file=sys.stderr)
        while True:
            print("Your move (or resign, quit): ", end="", file=sys.stderr, flush=True)
            line = sys.stdin.readline()
            answer = line.strip().lstrip("\ufeff")
            if not line or answer.lower() == "quit":
                raise Paused("the player left")
            if answer.lower() == "resign":
                raise Resigned
            try:
                if answer:
                    return match.parse(answer)
            except MalformedAction as error:
                print(error, file=sys.stderr)
