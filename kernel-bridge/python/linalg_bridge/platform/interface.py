"""What the package needs of an operating system."""

import contextlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NamedTuple, Protocol

from ..errors import BridgeError

#: Touching new pages costs more than copying into them, so this much stays between calls.
KEPT_MEMORY_BYTES = 256 * 2**20
#: How much of the end of a kernel's stderr is kept.
KEPT_STDERR_BYTES = 2**14
#: Longer than a program waits for its own children.
ENDING_SECONDS = 2

#: What a child opens shared memory by: a descriptor that it inherits, or else a name.
Handle = int | str
#: A bridge's command, given its shared memory and the descriptor of its lane, if it has one.
Command = Callable[[Handle, int | None], list[str]]


class MemoryFile(NamedTuple):
    descriptor: int
    handle: Handle


class SharedMemory(Protocol):
    """Holds the arrays of one call at a time."""

    def reserve(self, size: int, used: int | None = None) -> memoryview:
        """`used` is how much of it will be written now, if not all."""

    def trim(self) -> None:
        """Give back all beyond `KEPT_MEMORY_BYTES`."""

    def release(self) -> None:
        """Give back every page, and the address space."""


class Lane(Protocol):
    """A second channel, which the bridge hands to its CPU worker."""

    def write(self, data: bytes) -> None:
        """A few bytes always fit."""

    def read(self, seconds: float) -> bytes:
        """What comes within so long."""


class BridgeProcess(Protocol):
    """A child that shares memory and a channel with us, and that ends when we do."""

    @property
    def process(self) -> subprocess.Popen[bytes]: ...

    @property
    def memory(self) -> SharedMemory: ...

    @property
    def lane(self) -> Lane | None: ...

    def write(self, data: bytes) -> int:
        """The bytes sent. Raises `BlockingIOError`, or `ConnectionError` if it has gone."""

    def read(self) -> bytes:
        """What has come, or nothing if it has gone."""

    def is_ready(self, to_write: bool, seconds: float) -> bool:
        """Wait for at most so long until the channel can be written, or else read."""

    def is_stopped(self) -> bool: ...

    def kill(self) -> None:
        """With its workers."""

    def reap(self) -> int:
        """Give it a moment to end, and leave no zombie of it or its workers. Returns its code."""

    def printed(self) -> bytes: ...

    def close(self) -> None:
        """Let go of the channel and the memory."""


class StderrTap(Protocol):
    """Passes what native code writes to stderr on to a cell."""

    def take(self) -> str:
        """Forward what is waiting. Returns the end of what has come since the last call."""

    def close(self) -> None: ...


class HeldPipe(Protocol):
    """A named pipe, or a file in its place, whose unread bytes outlive its writer."""

    def drain(self) -> bytes: ...

    def close(self) -> None: ...


class Waits(NamedTuple):
    #: How often it has blocked.
    blocks: int
    #: For how long it could have run, and had no core.
    queued_seconds: float


class Timer(Protocol):
    def set(self, seconds: float) -> None:
        """Go off once, after so long."""

    def close(self) -> None: ...


class System:
    """A system on which no bridge runs. Each that we support overrides what it can do."""

    runs_bridge = False
    #: Whether it has `tap_stderr` and `hold_pipe`.
    keeps_stderr = False
    #: The folders of an environment's programs, within its prefix.
    program_folders: tuple[str, ...] = ("bin",)
    #: The variable that says where shared libraries are.
    library_path = "LD_LIBRARY_PATH"
    #: The keys that end what is typed into a terminal.
    end_of_input = "Ctrl-D"

    def unsupported(self) -> BridgeError:
        return BridgeError(
            "platform-unsupported",
            "The bridge runs only on Linux, macOS, FreeBSD, OpenBSD, and Windows on x86-64.",
        )

    def start_bridge(self, command: Command, variables: dict[str, str]) -> BridgeProcess:
        """Raises `OSError`."""
        raise self.unsupported()

    def child_options(self, *inherited: Handle, is_detached: bool = False) -> dict[str, Any]:
        """For `subprocess`. An interrupt that is meant for us does not reach a detached child."""
        return {}

    def find_program(self, name: str, folders: str) -> str | None:
        """`folders` is a list like the PATH."""
        return shutil.which(name, path=folders)

    def for_shell(self, argument: str) -> str:
        """As a user would type it."""
        return shlex.quote(argument)

    def after_fork(self, callback: Callable[[], None]) -> None:
        """Have each forked child call it."""

    @contextlib.contextmanager
    def keeping_signal_action(self, number: int) -> Iterator[None]:
        """Setting a Python handler resets a signal's flags, and any native handler over it."""
        yield

    def signal_name(self, return_code: int) -> str | None:
        """Of the signal or the system's exception that ended a process, if one did."""
        return None

    def thread_waits(self) -> Waits:
        """Of this thread so far, or always none. It keeps the GIL."""
        return Waits(0, 0)

    def sampling_timer(self, callback: Callable[[FrameType | None], None]) -> Timer:
        """It has the main thread call back with its frame. Raises `OSError` or `ValueError`."""
        raise OSError("This system has no timer for a thread.")

    def memory_kills(self) -> int:
        """How many processes the system has killed for memory so far."""
        return 0

    def memory_file(self, name: str) -> MemoryFile:
        """A new file that goes with its last descriptor."""
        raise self.unsupported()

    def open_handle(self, handle: str) -> int:
        """In a child: a descriptor of the memory file whose handle was its argument."""
        return int(handle)

    def open_file(self, path: str, flags: int) -> int:
        """As `os.open`, for bytes. A new file is private, and an open one can be removed."""
        return os.open(path, flags, 0o600)

    def replace_file(self, draft: str, path: str) -> None:
        os.replace(draft, path)

    def c_library(self) -> Any:
        """Through ctypes."""
        raise self.unsupported()

    def private_folder(self, runtime_dir: str) -> str:
        """This user's own folder there. Raises `OSError` if it is not private, as in /tmp."""
        raise OSError("This system has no user ids.")

    def tap_stderr(self, stream: Any, pipe: str | None, file: str | None) -> StderrTap:
        """With a held pipe and a file, whatever was written is in one of them after a crash."""
        raise self.unsupported()

    def hold_pipe(self, path: str) -> HeldPipe:
        raise self.unsupported()

    def is_abandoned(self, pipe: str) -> bool:
        """Whether the process that held it has gone."""
        return False

    def loaded_cuda_driver(self) -> Any:
        """Through ctypes. Raises `OSError` unless this process has loaded it already."""
        raise OSError("The CUDA driver is not looked for on this system.")
