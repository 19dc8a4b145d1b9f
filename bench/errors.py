"""Failures that a user can act on. Commands print them as one message, with no traceback."""


class LadderError(Exception):
    """The input was understood, and it fails."""

    exit_code = 1


class UsageError(LadderError):
    """The command was called wrongly."""

    exit_code = 2


class BadFile(LadderError):
    """A file cannot be used. `problem` gives the cause and the fix; `code` names the kind for programs."""

    def __init__(self, path: object, code: str, problem: str) -> None:
        super().__init__(path, code, problem)
        self.path = path
        self.code = code
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.path}: {self.problem}"


class RejectedAction(LadderError):
    """A game refused what a player sent. The game is unchanged, and the player may try again."""


class MalformedAction(RejectedAction):
    """It is not an action of this game at all."""


class IllegalAction(RejectedAction):
    """It is an action of this game, and the rules forbid it now."""
