"""`ladder.toml`: what a maintainer decides about a ladder."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, field_validator

from bench.files.tomlio import read_toml

CONFIG_NAME = "ladder.toml"
Fit = Literal["all", "trusted"]

STARTER_CONFIG = """\
title = "Ladder Bench"
tagline = "Does more thinking make a stronger player?"

# Where people find this ladder's records.
# source = "https://github.com/OWNER/REPOSITORY"

# Where the site is published. Share pictures need it.
# url = "https://OWNER.github.io/REPOSITORY/"

# Which ratings lead: "all" records, or "trusted" ones (advised once strangers submit).
headline = "all"

# Series whose games count as trusted, such as "s1".
vouched = []

# Direct-choice seats that are ranked, by their full name.
admitted = []

# Other names of a seat. Its games are pooled under the name on the left.
[aliases]
# "model · high" = ["vendor/model · high"]

# Dollars for a million tokens, where the built-in table has no price or the wrong one.
# [prices."local:my-model"]
# input = 0
# output = 0

# An agent program of your own, to play as agent:mine:MODEL.
# [agents.mine]
# command = ["my-agent", "--model", "{model}", "{prompt}"]
"""


class Price(BaseModel):
    """Dollars for a million tokens. Cached input costs as much as other input unless it is given."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None
    cache_creation: NonNegativeFloat | None = None


class AgentProgram(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    command: list[str] | None = Field(default=None, min_length=1)
    """Run with no shell. `{model}`, `{effort}` and `{prompt}` are filled in. A built-in program needs none."""
    output: str | None = None
    """Whose output it has, for counting tokens: a built-in program's name."""
    stall_minutes: PositiveFloat = 15
    env: list[str] = []
    """More variables to pass on to it."""


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str = "Ladder Bench"
    tagline: str = "Does more thinking make a stronger player?"
    source: str | None = Field(default=None, pattern=r"^https?://\S+$")
    url: str | None = Field(default=None, pattern=r"^https?://[^\s?#]+$")
    """Of the site's top, ending in a slash."""
    headline: Fit = "all"
    vouched: list[str] = []
    admitted: list[str] = []
    aliases: dict[str, list[str]] = {}
    prices: dict[str, Price] = {}
    """By `provider:model`, or by the model alone."""
    agents: dict[str, AgentProgram] = {}

    @field_validator("headline", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("url")
    @classmethod
    def _as_a_folder(cls, url: str | None) -> str | None:
        return url and url.removesuffix("index.html").rstrip("/") + "/"

    @field_validator("aliases")
    @classmethod
    def _one_owner_each(cls, aliases: dict[str, list[str]]) -> dict[str, list[str]]:
        owners = {name: name for name in aliases}
        for name, others in aliases.items():
            for other in others:
                if owners.setdefault(other, name) != name:
                    raise ValueError(f"{other!r} stands for both {owners[other]!r} and {name!r}; keep one")
        return aliases

    def main_name(self, seat_name: str) -> str:
        return next((name for name, others in self.aliases.items() if seat_name in others), seat_name)


def load_config(root: Path) -> Config:
    """A folder with no `ladder.toml`, such as a Reversi Bench checkout, gets the defaults."""
    path = root / CONFIG_NAME
    if not path.exists():
        return Config()
    return read_toml(path, Config)
