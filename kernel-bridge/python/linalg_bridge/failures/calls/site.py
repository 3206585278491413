"""A place in running code, and the expression and statement that stand there."""

from __future__ import annotations

import ast
import dis
import functools
import itertools
import linecache
from collections.abc import Iterator, Mapping
from types import CodeType, FrameType, SimpleNamespace, TracebackType
from typing import TYPE_CHECKING, Any

from ...interception.frames import is_library, is_stand_in

if TYPE_CHECKING:
    from ... import _protocol as protocol

Operation = ast.Call | ast.BinOp | ast.AugAssign
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_OWN_FRAMES = ("listcomp", "setcomp", "dictcomp", "genexpr")
_SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)


class Site:
    def __init__(self, frame: FrameType, instruction: int) -> None:
        self.code = frame.f_code
        self.shared = frame.f_globals
        #: It can be dropped once the variables have been read.
        self.frame: FrameType | None = frame
        self._instruction = max(instruction, 0)

    @classmethod
    def of_past(
        cls, code: CodeType, instruction: int, shared: dict[str, Any], lines: list[str] | None
    ) -> Site:
        """Of a frame that has ended. `lines` are for code whose source nobody has kept."""
        ended: Any = SimpleNamespace(f_code=code, f_globals=shared)
        site = cls(ended, instruction)
        site.frame = None
        if lines:
            site._lines = lines
        return site

    @property
    def is_users(self) -> bool:
        return not is_library(self.code.co_filename)

    @property
    def module(self) -> str:
        return str(self.shared.get("__name__"))

    @property
    def is_in_function(self) -> bool:
        return self.code.co_name != "<module>"

    @property
    def function(self) -> str | None:
        """Its name, if the user gave it one."""
        is_named = self.code.co_name.isidentifier() and self.code.co_filename != "<magic-timeit>"
        return self.code.co_name if is_named else None

    @property
    def is_in_notebook(self) -> bool:
        """Whether its names are those that a new cell has."""
        return self.module == "__main__" and not self.is_in_function

    @property
    def line(self) -> str:
        number = self._position[0]
        return "".join(self._lines[number - 1 : number]).strip() if number else ""

    @property
    def operation(self) -> Operation | None:
        node = self.path[-1] if self.path else None
        return node if isinstance(node, Operation) else None

    @property
    def is_in_try(self) -> bool:
        """Whether a handler or a ``finally`` may have run since."""
        return any(
            isinstance(node, ast.Try | ast.TryStar) and (part in node.body or node.finalbody)
            for part, node in itertools.pairwise(self._own_path)
        )

    @property
    def is_raise(self) -> bool:
        return dis.opname[self.code.co_code[self._instruction]] == "RAISE_VARARGS"

    def variables(self) -> Mapping[str, Any]:
        """What each name means here. One that cannot be told is left out."""
        code = self.code
        hidden = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        # From Python 3.12 a comprehension has no frame, and its variables end with it.
        for node in self._own_path:
            if isinstance(node, _COMPREHENSIONS) and code.co_name[1:-1] not in _OWN_FRAMES:
                targets = (each for loop in node.generators for each in ast.walk(loop.target))
                hidden |= {each.id for each in targets if isinstance(each, ast.Name)}
        own = dict(self.frame.f_locals) if self.frame else {}
        known = {name: value for name, value in self.shared.items() if name not in hidden}
        if not self.is_in_function:
            own = {name: value for name, value in own.items() if name not in hidden}
        return known | own

    def text_of(self, node: ast.expr) -> str:
        text = ast.get_source_segment(self._source, node)
        is_plain = text and "\n" not in text and not isinstance(node, ast.NamedExpr)
        return text if text and is_plain else ast.unparse(node)

    @property
    def whole_statement(self) -> ast.stmt | None:
        return next((node for node in self.path[::-1] if isinstance(node, ast.stmt)), None)

    def statement(self) -> protocol.Statement | None:
        """The text around the operation, if a new cell could run it."""
        whole, node = self.whole_statement, self.operation
        if (
            not isinstance(whole, _SIMPLE)
            or node is None
            or not self.is_in_notebook
            or any(isinstance(each, _COMPREHENSIONS) for each in self.path)
        ):
            return None
        is_in_loop = any(isinstance(each, ast.For | ast.While) for each in self.path)
        if isinstance(node, ast.AugAssign):
            # Assigning to a part of an array would convert the result back.
            if isinstance(node.target, ast.Subscript):
                return None
            return {
                "before": f"{self.text_of(node.target)} = ",
                "after": "",
                "isInLoop": is_in_loop,
            }
        start, end = (whole.lineno, whole.col_offset), (whole.end_lineno, whole.end_col_offset)
        return {
            "before": self._between(start, (node.lineno, node.col_offset)),
            "after": self._between((node.end_lineno, node.end_col_offset), end),
            "isInLoop": is_in_loop,
        }

    @functools.cached_property
    def path(self) -> list[ast.AST]:
        """The nodes from the module down to the one that was running, if that is found."""
        line, end_line, column, end_column = self._position
        try:
            waiting: list[list[ast.AST]] = [[ast.parse(self._source)]]
        except (SyntaxError, ValueError, RecursionError):
            return []
        found: list[ast.AST] = []
        while waiting and line is not None and column is not None:
            path = waiting.pop()
            node = path[-1]
            if isinstance(node, ast.expr | ast.stmt):
                if not node.lineno <= line <= (node.end_lineno or 0):
                    continue
                # A method call's position may begin at the method's name, but ends with the call.
                ends_alike = (node.end_lineno, node.end_col_offset) == (end_line, end_column)
                if ends_alike and (node.lineno, node.col_offset) <= (line, column):
                    found = path
            waiting += [[*path, child] for child in ast.iter_child_nodes(node)]
        return found

    @property
    def _own_path(self) -> list[ast.AST]:
        """The part that is within the function."""
        scopes = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
        return [*itertools.takewhile(lambda node: not isinstance(node, scopes), self.path[::-1])]

    @functools.cached_property
    def _position(self) -> tuple[int | None, ...]:
        positions = itertools.islice(self.code.co_positions(), self._instruction // 2, None)
        return next(positions, (None,) * 4)

    @functools.cached_property
    def _lines(self) -> list[str]:
        return linecache.getlines(self.code.co_filename) or self._timed_lines()

    @property
    def _source(self) -> str:
        return "".join(self._lines)

    def _timed_lines(self) -> list[str]:
        """``%time`` and ``%timeit`` compile code whose source only their own frames have."""
        for site in sites_above(self.frame):
            if site.frame and site.module == "IPython.core.magics.execution":
                held = site.frame.f_locals
                if any(self.code is each for each in _within(held.get("code"), held.get("code_2"))):
                    source = held.get("expr") or held.get("cell") or held.get("stmt") or ""
                    return str(source).splitlines(keepends=True)
        return []

    def _between(self, start: tuple[Any, Any], end: tuple[Any, Any]) -> str:
        span = ast.Pass(lineno=start[0], col_offset=start[1])
        span.end_lineno, span.end_col_offset = end
        return ast.get_source_segment(self._source, span) or ""


def _within(*constants: object) -> Iterator[CodeType]:
    for each in constants:
        if isinstance(each, CodeType):
            yield each
            yield from _within(*each.co_consts)


def sites_of(traceback: TracebackType | None) -> list[Site]:
    """The innermost first."""
    sites = []
    while traceback is not None:
        sites.append(Site(traceback.tb_frame, traceback.tb_lasti))
        traceback = traceback.tb_next
    return sites[::-1]


def sites_above(frame: FrameType | None) -> list[Site]:
    """The running stack, the innermost first."""
    sites = []
    while frame is not None:
        # The stand-in for a caller has that one's file, and none of its code.
        if not is_stand_in(frame.f_code):
            sites.append(Site(frame, frame.f_lasti))
        frame = frame.f_back
    return sites
