import shutil

import pytest

from bench.records.signatures import SigningKey
from tests.hosting.judging.forks import OLD, Fork


@pytest.fixture(scope="session")
def key():
    return SigningKey.generate()


@pytest.fixture(scope="session")
def _upstream(tmp_path_factory, key):
    fork = Fork(tmp_path_factory.mktemp("upstream"))
    fork.git("init", "--quiet", "--template=", "--initial-branch=work")
    fork.write("ladder.toml", f'vouched = ["official"]\n[[keys]]\nname = "runner"\npublic = "{key.public}"\n')
    fork.write(".gitignore", ".ladder/\n.*.lock\n")
    fork.write("plans/weekly.toml", 'seats = ["random", "greedy"]\n')
    fork.add_game(1, OLD)
    fork.merge()
    return fork.root


@pytest.fixture
def fork(_upstream, tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    return Fork(shutil.copytree(_upstream, tmp_path / "fork"))
