"""All that depends on the operating system. The rest of the package uses only `system`."""

import os
import sys

from .interface import System


def _this_system() -> System:
    """`kernel-bridge/src/platform/current.ts` makes the same choice."""
    if sys.platform == "linux" and os.environ.get("LINALG_BRIDGE_PLATFORM") != "posix":
        from .linux import Linux

        return Linux()
    if sys.platform == "win32":
        from .windows import Windows

        return Windows()
    if os.name == "posix":
        from .posix import Posix

        return Posix()
    return System()


system = _this_system()
