"""A program that copies its input to its stderr, and keeps the end in its output, a file.

It runs without site packages, and ends with the last writer. Its argument is the bytes to keep.
"""

import contextlib
import fcntl
import os
import select
import sys

_INPUT, _RECORD, _ECHO = 0, 1, 2


def main(kept: int) -> None:
    # As the kernel's child, it would hold up the user's `os.wait()`.
    if os.fork():
        os._exit(0)
    while select.select([_INPUT], [], []) and (data := _read_and_record(kept)):
        with contextlib.suppress(OSError):
            while data:
                select.select([], [_ECHO], [])
                with contextlib.suppress(BlockingIOError):
                    data = data[os.write(_ECHO, data) :]


def _read_and_record(kept: int) -> bytes:
    """Whoever has the lock finds each byte in the pipe or in the file."""
    with contextlib.suppress(OSError):
        fcntl.lockf(_RECORD, fcntl.LOCK_EX)
    data = os.read(_INPUT, 2**16)
    with contextlib.suppress(OSError):
        os.pwrite(_RECORD, (os.pread(_RECORD, kept, 0) + data)[-kept:], 0)
    with contextlib.suppress(OSError):
        fcntl.lockf(_RECORD, fcntl.LOCK_UN)
    return data


if __name__ == "__main__":
    main(int(sys.argv[1]))
