"""A planned series comes whole, and as its plan gives it; or as a registration, with no game yet."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from bench.errors import BadFile, LadderError
from bench.files.paths import KEPT
from bench.files.tomlio import explain, read_toml
from bench.games.protocol import JsonObject
from bench.games.results import PlayedGame
from bench.hosting.judging.case import Case
from bench.hosting.judging.hooks import rules_of
from bench.hosting.judging.judgement import SubmittedSeries
from bench.hosting.judging.places import Place
from bench.records.history import PLAN_NAME, registered_in_advance
from bench.records.rounds import PlannedGame, Round, read_rounds, round_path

if TYPE_CHECKING:
    from bench.runner.plan import Plan

_RESTORE = "restore the file that `ladder run` wrote"
_FINISH = "run the plan to its end with `ladder run`, and submit the whole series"
_GAMES_NAMED = 5
_EVERYONES = ("local", KEPT)
"""Where games go by default. A plan there would shut out everybody else's."""


def check_series(case: Case) -> list[SubmittedSeries]:
    touched: dict[str, dict[str, Place]] = defaultdict(dict)
    for path, place in case.taken.items():
        if place.series:
            touched[place.folder][path] = place
    found = (_Series(case, files).check() for files in touched.values())
    return [each for each in found if each]


class _Series:
    def __init__(self, case: Case, files: dict[str, Place]) -> None:
        self.case, self.files, self.place = case, files, next(iter(files.values()))
        self.name, self.plan_path = str(self.place.series), f"{self.place.folder}/{PLAN_NAME}"
        self.added = [path for path, place in files.items() if place.kind == "record"]
        self.earlier = case.base_in(self.place, "record")
        self.is_runners = case.maintainer and (
            case.is_runners(self.name) or any(case.verdicts[path].signature for path in self.added)
        )

    def check(self) -> SubmittedSeries | None:
        case, kept = self.case, self.case.base_in(self.place, "plan", "round")
        if not kept and not any(place.kind in ("plan", "round") for place in self.files.values()):
            return None
        is_shared = self.earlier or self.name.casefold() in _EVERYONES
        if is_shared and self.plan_path not in case.base and not case.maintainer:
            self._refuse(self.plan_path, "plan", f"{self.name} is for games with no plan; give yours another `name`")
            return None
        case.change.copy_base(kept, case.merged)
        try:
            plan, rounds = self._read()
            games = self._games(rounds)
            is_registration = len(rounds) == 1 and not self.added and not self.earlier
            self._check_rounds(plan, rounds, games, is_registration)
        except BadFile as error:
            self._refuse(Path(str(error.path)).relative_to(case.merged).as_posix(), "plan", error.problem)
            return None
        if not is_registration:
            self._check_games(plan, games)
            self._check_conditions(plan, rounds, games)
        early = not is_registration and self._was_registered()
        paths = tuple(each.path for each in games)
        return SubmittedSeries(self.name, self.place.game.name, paths, len(self.added), is_registration, early)

    def _refuse(self, path: str, code: str, message: str) -> None:
        """A finding stands on a file of the submission, so that a pull request can show it."""
        if path in self.files:
            self.case.refuse(path, code, message)
        else:
            self.case.refuse(next(iter(self.files)), code, f"{path}: {message}")

    def _read(self) -> tuple["Plan", list[Round]]:
        from bench.runner.plan import Plan

        file = self.case.merged / self.plan_path
        if not file.exists():
            raise BadFile(file, "plan", f"is missing, though the series has rounds; {_RESTORE}")
        plan = read_toml(file, Plan)
        if (plan.name or self.name, plan.game) != (self.name, self.place.game.name):
            raise BadFile(file, "plan", f"is the {plan.game} plan {plan.name}; keep it in the folder that it names")
        if not (rounds := read_rounds(file.parent)) or not rounds[0].games:
            raise BadFile(file, "plan", "comes with no first round; add the round-001.toml that `ladder run` writes")
        return plan, rounds

    def _games(self, rounds: Sequence[Round]) -> list[PlannedGame]:
        self.case.change.copy_base(self.case.base_in(self.place, "signature"), self.case.merged)
        verdicts = self.case.verify([*self.added, *self.earlier])
        return [
            PlannedGame.of(self.place.game, self.name, one, each.league, verdicts)
            for each in rounds
            for one in each.games
        ]

    def _check_rounds(
        self, plan: "Plan", rounds: Sequence[Round], games: Sequence[PlannedGame], is_registration: bool
    ) -> None:
        from bench.hosting.judging.fixtures import OffPlan, games_still_due

        folder = self.case.merged / self.place.folder
        try:
            due = games_still_due(plan, self.place.game, rounds, games)
        except OffPlan as error:
            raise BadFile(round_path(folder, error.number), "plan", f"{error}; {_RESTORE}") from None
        except (ValidationError, LadderError) as error:
            problem = "; ".join(explain(error, (), "")) if isinstance(error, ValidationError) else error
            raise BadFile(folder / PLAN_NAME, "plan", f"cannot be played ({problem}); {_RESTORE}") from None
        if is_registration or self.is_runners:
            return
        if due:
            self._refuse(self.plan_path, "series-short", f"gives another round, of {due:,} games; {_FINISH}")
        elif due is None and plan.format == "adaptive":
            message = "this adaptive series stops before `max_games`, and whether it met its goal cannot be checked"
            self.case.warn(self.plan_path if self.plan_path in self.files else min(self.files), "series-open", message)

    def _check_games(self, plan: "Plan", games: Sequence[PlannedGame]) -> None:
        case, planned = self.case, {each.path: each for each in games}
        for path in self.added:
            if path not in planned:
                case.refuse(path, "unplanned", f"is in no round of the series {self.name}; move it to another folder")
            elif problem := self._departure(plan, planned[path]):
                case.refuse(path, "unplanned", f"{problem}; submit the game that `ladder run` played")
        missing = [each.fixture.name for each in games if each.state == "planned" and each.path not in case.errors]
        if missing and not self.is_runners:
            names = ", ".join(missing[:_GAMES_NAMED]) + (", …" if missing[_GAMES_NAMED:] else "")
            message = f"leaves out {len(missing):,} of its {len(games):,} planned games ({names}); {_FINISH}"
            self._refuse(self.plan_path, "series-gap", message)

    def _departure(self, plan: "Plan", game: PlannedGame) -> str | None:
        if not game.played:
            return None
        if game.state == "not as planned":
            return f"its round has {' against '.join(game.fixture.seats)}, seed {game.fixture.seed}, in one league"
        if (game.played.unranked or "").startswith("marked unranked"):
            return f"is {game.played.unranked}, which leaves a planned game out of the ratings"
        if game.state == "finished" and (problem := _unrating_seat(plan, game.played)):
            return f"{problem}, which leaves a planned game out of the ratings"
        return rules_of(self.place.game.name).departure(self.case.merged / game.path, plan.league, game.fixture.variant)

    def _check_conditions(self, plan: "Plan", rounds: Sequence[Round], games: Sequence[PlannedGame]) -> None:
        """A round has a hash of all its variants, such as each deck's cards. The records must add up to it."""
        from bench.runner.plan import hash_conditions

        if not self.added or any(self.case.errors.get(path) for path in self.files):
            return
        rules, variants = rules_of(self.place.game.name), dict[str, JsonObject]()
        for each in games:
            if each.played and not self._departure(plan, each):
                conditions = rules.conditions_of(self.case.merged / each.path, plan.league)
                if variants.setdefault(each.fixture.variant, conditions) != conditions:
                    message = f"has other conditions than the series' other games of {each.fixture.variant}"
                    self._refuse(each.path, "unplanned", f"{message}; submit the game that `ladder run` played")
        digest = hash_conditions(variants)
        if len(variants) == rules.planned_terms(plan.league)[0] and any(each.conditions != digest for each in rounds):
            message = "its rounds fix other conditions, such as a deck's cards, than its games have"
            self._refuse(self.plan_path, "unplanned", f"{message}; submit the games that `ladder run` played")

    def _was_registered(self) -> bool:
        if self.plan_path not in self.case.base or self.plan_path in self.files:
            return False
        return not self.earlier or bool(registered_in_advance(self.case.change.root, {self.place.folder: self.earlier}))


def _unrating_seat(plan: "Plan", played: PlayedGame) -> str | None:
    """A lost game would drop out if a seat were relabelled as a kind that needs admitting."""
    from bench.players.naming import split_spec

    has_direct = any(split_spec(spec).kind == "direct" for spec in (*plan.seats, *(plan.opponents or ())))
    if not has_direct and any(seat.wiring == "direct-choice" for seat in played.seats):
        return "has a direct-choice seat that its plan has not"
    return None
