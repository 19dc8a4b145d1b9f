import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from bench.files.cache import cache_folder
from tests.support import SHARED

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Grades go to a temporary cache, which shares only the installed rules core and cards with the user's."""
    installed, folder = cache_folder() / "ygo", tmp_path_factory.mktemp("cache")
    installed.mkdir(parents=True, exist_ok=True)
    try:
        (folder / "ygo").symlink_to(installed, target_is_directory=True)
    except OSError:  # Windows may refuse links.
        shutil.copytree(installed, folder / "ygo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LADDER_CACHE", str(folder))
        yield


@pytest.fixture(autouse=True)
def _no_ambient_ladder(monkeypatch):
    monkeypatch.delenv("LADDER_ROOT", raising=False)


@pytest.fixture(scope="session")
def season():
    """Reversi Bench's first season, which is other people's data and not part of this repository."""
    path = SHARED / "reversi" / "season"
    if not os.path.isdir(path):
        pytest.skip("Reversi Bench's season is not in ../shared/reversi/season")
    return path
