import pytest

from bench.records.history import registered_in_advance
from tests.support import git

GAMES = {"matches/s2": ["matches/s2/g001.json"]}


@pytest.mark.parametrize(
    ("commits", "registered"),
    [
        ([(0, "plan.toml"), (60, "g001.json")], True),
        ([(0, "plan.toml g001.json")], False),
        ([(0, "plan.toml"), (1, "g001.json")], False),
        ([(0, "g001.json"), (60, "plan.toml")], False),
        ([(0, "plan.toml"), (60, "g001.json"), (120, "plan.toml")], False),
    ],
)
def test_a_series_is_registered_if_its_plan_came_first_and_stayed(tmp_path, monkeypatch, commits, registered):
    git(tmp_path, "init", "-b", "main")
    (tmp_path / "matches/s2").mkdir(parents=True)
    for second, names in commits:
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{1_790_000_000 + second} +0000")
        for name in names.split():
            (tmp_path / "matches/s2" / name).write_text(str(second))
        git(tmp_path, "add", ".")
        git(tmp_path, "commit", "-m", "More")
    assert bool(registered_in_advance(tmp_path, GAMES)) == registered


def test_commits_that_were_merged_together_are_not_in_advance(tmp_path, monkeypatch):
    git(tmp_path, "init", "-b", "main")
    git(tmp_path, "commit", "--allow-empty", "-m", "Start")
    git(tmp_path, "switch", "-c", "side")
    (tmp_path / "matches/s2").mkdir(parents=True)
    for second, name in enumerate(("plan.toml", "g001.json")):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{1_790_000_000 + 600 * second} +0000")
        (tmp_path / "matches/s2" / name).touch()
        git(tmp_path, "add", ".")
        git(tmp_path, "commit", "-m", name)
    git(tmp_path, "switch", "main")
    git(tmp_path, "merge", "--no-ff", "-m", "Merge", "side")
    assert registered_in_advance(tmp_path, GAMES) == set()
