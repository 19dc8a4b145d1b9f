"""What every test that duels needs first."""

from bench.games.ygo.core import core_status, current_build, install_core
from bench.games.ygo.errors import NotInstalled
from tests.support import missing_tool


def require_core():
    """The build for new duels, installed first if it is missing."""
    try:
        if not core_status()[0]:
            install_core()
        return current_build()
    except NotInstalled as error:
        return missing_tool(str(error))
