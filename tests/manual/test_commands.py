import tomllib

from bench.cli.entry import REFEREE_VERBS
from docs.make_commands import PAGE, REMAKE, reference
from tests.support import REPOSITORY


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), f"docs/commands.md is out of date: run `{REMAKE}`, and commit it"


def test_it_has_every_installed_program_and_each_verb_of_the_referee():
    programs = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    wanted = [*(f"`{program}" for program in programs), *(f"    ladder reversi {verb} " for verb in REFEREE_VERBS)]
    page = reference()
    assert [each for each in wanted if each not in page] == []
