"""Numbering lines as the cell's editor does, whatever magic has compiled them."""

from collections.abc import Iterable, Iterator
from types import CodeType, FrameType

from .frames import is_library

#: A frame's code and line.
Step = tuple[CodeType, int | None]


class Lines:
    """Knows the files that hold one cell's or script's code."""

    def __init__(self, filename: str | None = None, cell: tuple[int, int | None] | None = None):
        """`cell` has the lines before the file's first, and before the body of a cell magic."""
        offset, body = cell or (0, None)
        self._is_cell = cell is not None
        # Names such as <timed exec> serve every cell.
        is_own = filename is not None and not (body is not None and filename.startswith("<timed"))
        self._offsets = {filename: offset} if is_own else {}
        self.filename, self.body = filename, body

    def add(self, filename: str, offset: int) -> None:
        self._offsets[filename] = offset

    def at(self, frame: FrameType | None) -> int | None:
        """The innermost line of the cell or script. For a block, of any code of the user's."""
        if frame and (offset := self._offsets.get(frame.f_code.co_filename)) is not None:
            return frame.f_lineno + offset
        if found := self.find(_steps(frame)):
            return found
        if self._is_cell:
            return None
        return next(
            (line for code, line in _steps(frame) if not is_library(code.co_filename)), None
        )

    def find(self, steps: Iterable[Step]) -> int | None:
        """The line of the innermost step that is in the cell."""
        beneath: list[Step] = []
        for code, line in steps:
            if (offset := self._offsets.get(code.co_filename)) is not None:
                return max(line or 0, 1) + offset
            if not is_library(code.co_filename):
                beneath.append((code, line))
            elif code.co_name == "run_line_magic":
                beneath.clear()
            elif code.co_name == "run_cell_magic" and (found := self._in_body(beneath)):
                return found
        return None

    def _in_body(self, beneath: list[Step]) -> int | None:
        roots = [step for step in beneath if _is_root(step[0])]
        if self.body is None or not roots:
            return None
        code, line = roots[-1]
        if code.co_filename.startswith("<") and not code.co_filename.startswith("<ipython"):
            return max(line or 0, 1) + self.body
        self.add(code.co_filename, self.body)
        return self.find(beneath)


def _is_root(code: CodeType) -> bool:
    return code.co_name == "<module>" or code.co_filename == "<magic-timeit>"


def _steps(frame: FrameType | None) -> Iterator[Step]:
    while frame is not None:
        yield frame.f_code, frame.f_lineno
        frame = frame.f_back
