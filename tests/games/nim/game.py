"""Nim behind the `Game` protocol."""

from itertools import accumulate
from operator import sub

from bench.games.defaults import GameDefaults
from bench.games.protocol import Setup
from bench.games.results import Seat
from tests.games.nim.match import BOTS, TAKE, NimMatch
from tests.games.nim.record import Conditions, Record, check_record, create_table, read_record, resume_table


class Nim(GameDefaults):
    name = "nim"
    title = "Nim"
    sides = ("First", "Second")
    rules = "Take one, two or three stones from the heap in turn. Whoever takes the last stone wins."
    folder = "heaps"
    suffix = ".nim"
    bots = BOTS

    create = staticmethod(create_table)
    resume = staticmethod(resume_table)
    check = staticmethod(check_record)
    json_schema = staticmethod(Record.model_json_schema)

    def agent_prompt(self, match):
        return f"{self.rules} Play through ./referee until the game is over."

    def tools(self):
        return [TAKE]

    def demo_setups(self, progress):
        seats = Seat("perfect", "bot"), Seat("random", "bot")
        return [Setup(Conditions().model_dump(), seed, order) for seed, order in enumerate((seats, seats[::-1]))]

    def variants(self, settings, folder):
        return {"": Conditions.model_validate(settings).model_dump()}

    def league_of(self, conditions):
        return Conditions.model_validate(conditions).league()

    def start(self, conditions, seed):
        return NimMatch(Conditions.model_validate(conditions).heap)

    def stored_setup(self, path):
        record = read_record(path)
        return record.conditions.model_dump(), record.seed, record.seats

    def frames(self, path, grades=()):
        record = read_record(path)
        return {"frames": [{"heap": heap} for heap in accumulate(record.taken, sub, initial=record.conditions.heap)]}

    def public_form(self, path):
        return read_record(path).as_bytes()


GAME = Nim()
