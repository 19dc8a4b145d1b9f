import shutil

import pytest

from tests.browser import chromium
from tests.support import ladder


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def bot_ladder(tmp_path_factory):
    root = tmp_path_factory.mktemp("bots")
    ladder(root, "init", root)
    done = ladder(root, "reversi", "match", "--black", "greedy", "--white", "random", "--seed", 1, "--id", "g1")
    assert done.returncode == 0, done.stderr
    return root


@pytest.fixture
def root(bot_ladder, tmp_path):
    return shutil.copytree(bot_ladder, tmp_path / "ladder")
