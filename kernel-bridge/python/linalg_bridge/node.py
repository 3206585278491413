"""Finding Node and the bundled programs that it runs."""

import contextlib
import functools
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import BridgeError
from .platform import system
from .platform.descriptors import above_standard
from .platform.interface import ENDING_SECONDS, Handle
from .platform.paths import absolute, with_absolute_paths

BUNDLE = Path(__file__).with_name("bundle")
#: The server sets this variable, for its kernels, to the folder that holds its own Node.
SERVER_BIN = "LINALG_BRIDGE_SERVER_BIN"
OLDEST_NODE = 20
_GET_NODE = (
    f"Install Node.js {OLDEST_NODE} or later, from nodejs.org or with "
    "`conda install -c conda-forge nodejs`."
)


def command(program: str) -> list[str]:
    """The command that runs a bundled program. Raises `BridgeError` when there is none."""
    if not system.runs_bridge:
        raise system.unsupported()
    script = BUNDLE / f"{program}.cjs"
    if not script.is_file():
        raise BridgeError(
            "bridge-missing",
            "This installation has no built bridge.",
            "Reinstall jupyterlab-linalg-bridge, or run `npm run setup` in its checkout.",
        )
    return [_find_node(), str(script)]


def environment() -> dict[str, str]:
    """This process's environment, less the options that were meant for other Node programs."""
    variables = with_absolute_paths(os.environ)
    variables.pop("NODE_OPTIONS", None)
    return variables


@contextlib.contextmanager
def running(
    arguments: list[str], *inherited: Handle, **options: Any
) -> Iterator[subprocess.Popen[Any]]:
    """A child that is ended and reaped with the block. `subprocess` skips that on an interrupt."""
    options |= system.child_options(*inherited)
    with above_standard():
        process = subprocess.Popen(arguments, env=environment(), **options)
    with process:
        try:
            yield process
        finally:
            try:
                # Unlike a kill, this lets it reap its own children.
                process.terminate()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(ENDING_SECONDS)
            finally:
                process.kill()
                process.wait()


def output_of(arguments: list[str], seconds: float) -> subprocess.CompletedProcess[str]:
    """Raises `OSError` or `subprocess.TimeoutExpired`."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with running(arguments, **pipes, encoding="utf-8", errors="replace") as process:
        printed = process.communicate(timeout=seconds)
    return subprocess.CompletedProcess(arguments, process.returncode, *printed)


def own_folders() -> str:
    """Where this Python's environment would keep its Node, as a list like the PATH."""
    return os.pathsep.join(str(Path(sys.prefix, each)) for each in system.program_folders)


def _find_node() -> str:
    rejected: list[BridgeError] = []
    for path in _candidates():
        try:
            return _checked(path)
        except BridgeError as error:
            rejected.append(error)
    if rejected:
        raise rejected[0]
    raise BridgeError("node-missing", "Node.js was not found.", _GET_NODE)


def _candidates() -> Iterator[str]:
    """Node on the PATH, in this environment, and in the Jupyter server's."""
    on_path = environment().get("PATH", os.defpath)
    for folders in (on_path, own_folders(), os.environ.get(SERVER_BIN, "")):
        if path := system.find_program("node", folders):
            yield absolute(path)


@functools.cache
def _checked(path: str) -> str:
    try:
        printed = output_of([path, "--version"], seconds=10).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BridgeError("node-broken", f"{path} does not run: {error}.", _GET_NODE) from None
    version = re.match(r"v(\d+)\S*", printed)
    if not version:
        raise BridgeError("node-broken", f"{path} does not print a Node.js version.", _GET_NODE)
    if int(version[1]) < OLDEST_NODE:
        raise BridgeError("node-too-old", f"{path} is Node.js {version[0]}.", _GET_NODE)
    return path
