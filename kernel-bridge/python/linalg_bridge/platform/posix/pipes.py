"""Named pipes."""

import errno
import fcntl
import os
import sys
import termios


class Fifo:
    def __init__(self, path: str) -> None:
        os.mkfifo(path, 0o600)
        self._descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def drain(self) -> bytes:
        return drain(self._descriptor)

    def close(self) -> None:
        os.close(self._descriptor)


def has_no_reader(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_WRONLY | os.O_NONBLOCK))
    except OSError as error:
        return error.errno == errno.ENXIO
    return False


def unread_bytes(pipe: int) -> int:
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)


def drain(pipe: int) -> bytes:
    """What a non-blocking pipe holds now."""
    try:
        return os.read(pipe, 2**20)
    except BlockingIOError:
        return b""
