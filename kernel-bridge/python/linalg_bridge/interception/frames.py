"""Finding the user's line, and keeping our own out of tracebacks and warnings."""

import functools
import os
import sys
import sysconfig
from collections.abc import Callable, Mapping
from types import CodeType, FrameType, FunctionType
from typing import Any, TypeVar

T = TypeVar("T")

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STAND_IN = "<routed call>"
# A lambda has all its code on its first line, which is then easy to move.
_CALL = (lambda function, args, kwargs: function(*args, **kwargs)).__code__


def hide_our_frames(error: BaseException) -> None:
    """Follow this with a bare ``raise``, which adds no frame."""
    entry, kept = error.__traceback__, []
    while entry is not None:
        if not is_ours(entry.tb_frame.f_code):
            kept.append(entry)
        entry = entry.tb_next
    following = None
    for entry in reversed(kept):
        entry.tb_next, following = following, entry
    error.__traceback__ = following


def call_from(
    caller: FrameType, function: Callable[..., T], args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> T:
    """Call a function so that its warnings name the caller's line, and obey its filters."""
    code = _stand_in(caller.f_code.co_filename, caller.f_lineno)
    result: T = FunctionType(code, caller.f_globals)(function, args, kwargs)
    return result


def place_of(frame: FrameType | None) -> tuple[str, int | None] | None:
    """The innermost file and line that are the user's."""
    while frame is not None and is_library(frame.f_code.co_filename):
        frame = frame.f_back
    return frame and (frame.f_code.co_filename, frame.f_lineno)


def outside_frame() -> FrameType:
    """The innermost frame that is not ours."""
    frame = sys._getframe(1)
    while frame.f_back is not None and is_ours(frame.f_code):
        frame = frame.f_back
    return frame


@functools.lru_cache(maxsize=1024)
def _stand_in(filename: str, line: int | None) -> CodeType:
    return _CALL.replace(co_filename=filename, co_firstlineno=line or 1, co_name=_STAND_IN)


def is_stand_in(code: CodeType) -> bool:
    return code.co_name == _STAND_IN


def is_ours(code: CodeType) -> bool:
    return is_stand_in(code) or code.co_filename.startswith(_PACKAGE)


@functools.lru_cache(maxsize=1024)
def is_library(filename: str) -> bool:
    folders = (_PACKAGE, sysconfig.get_path("stdlib"), sysconfig.get_path("scripts"), "<frozen")
    return filename.startswith(folders) or f"-packages{os.sep}" in filename
