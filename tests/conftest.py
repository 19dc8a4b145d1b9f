import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import SHARED

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
