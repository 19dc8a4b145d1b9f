"""The rules core, EDOPro's ocgcore: installing it, and choosing the build that hosts a duel.

Importing this is cheap. wasmtime and cffi load when a duel starts.
"""

from bench.games.ygo.core.builds import build_for, core_status, current_build, install_core
from bench.games.ygo.core.interface import Core, CoreBuild, CoreOptions

__all__ = ["Core", "CoreBuild", "CoreOptions", "build_for", "core_status", "current_build", "install_core"]
