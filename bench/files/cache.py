"""Where downloads and derived data are kept between runs. All of it can be made again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("LADDER_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("ladder-bench", appauthor=False)
