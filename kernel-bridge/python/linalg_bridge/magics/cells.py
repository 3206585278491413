"""Beginning and ending routing with the cells of a shell."""

from __future__ import annotations

import ast
import sys
import threading
import time
from collections.abc import Callable
from types import CodeType
from typing import TYPE_CHECKING, Any

from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
from IPython.display import publish_display_data

from ..client.running import running
from ..flags import split
from ..interception import scope as scopes
from ..interception.frames import outside_frame
from ..interception.lines import Lines
from ..interception.scope import Scope
from ..options import Options
from ..reports.formats import as_bundle
from . import explaining, inlining
from .accounts import Account, Told
from .arguments import options_of
from .held_clear import HeldClear

if TYPE_CHECKING:
    from .. import _protocol as protocol


_CELLS = "get_ipython().magics_manager.registry['LinalgMagics'].cells"
_TURNS_ON = "get_ipython().run_line_magic('linalg', 'on"


class _Cell:
    def __init__(
        self, source: str | None, cell_id: str | None = None, publisher: object = None
    ) -> None:
        #: None for a silent request, which IPython does not announce.
        self.source = source
        self.id = cell_id
        #: Where its outputs go, which ``%%capture`` changes.
        self.publisher = publisher
        self.scope: Scope | None = None
        self.account: Account | None = None
        #: Routed by ``%linalg on``, and not by a magic of its own.
        self.is_ambient = False
        #: A body that a magic or code has handed to ``%%linalg``, which is no cell to IPython.
        self.is_handed = False
        #: The accounts of such bodies, and whether each failed. A body may run many times.
        self.handed: dict[tuple[Options, str], tuple[Account, bool]] = {}
        #: Such a body has had its report, which covers this cell's time.
        self.has_inner_report = False


class _Running(threading.local):
    """The cells that a thread is in, outermost first. Subshells have their own threads."""

    def __init__(self) -> None:
        self.cells: list[_Cell] = []
        #: The options with which the code that is being compiled turns routing on.
        self.turning_on: Options | None = None


class RoutedCells(ast.NodeTransformer):
    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._running = _Running()
        self._ambient: Options | None = None
        self._told = Told()
        self._clear: HeldClear | None = None
        #: The rewritten statement that ``%prun`` is about to run.
        self.profiled: CodeType | None = None
        #: None until routing has been turned on.
        self.routing: protocol.Routing | None = None
        self._events: dict[str, Callable[..., None]] = {
            "pre_run_cell": self._on_start,
            "post_run_cell": self._on_finish,
            "post_execute": self._on_any_finish,
        }

    def attach(self) -> None:
        self._shell.input_transformers_post.insert(0, self._inline)
        for event, callback in self._events.items():
            self._shell.events.register(event, callback)

    def detach(self) -> None:
        self._leave(depth=0)
        self._shell.input_transformers_post.remove(self._inline)
        self._watch_trees(False)
        for event, callback in self._events.items():
            self._shell.events.unregister(event, callback)

    def turn_on(self, options: Options) -> None:
        """Route every later cell, and the rest of this one."""
        self.turn_off()
        self._set_ambient(options)
        self._watch_trees(True)
        if self._running.cells and not self._is_routed:
            self._begin(options, self._user_filename(), is_ambient=True)

    def turn_off(self) -> None:
        if self._ambient:
            self._set_ambient(None)
        for cell in self._running.cells:
            if cell.is_ambient:
                self._end(cell)

    def begin(self, line: str | None) -> None:
        """The first statement of a routed cell: with its magic's line, or None if ambient."""
        filename = sys._getframe(1).f_code.co_filename
        if line is not None:
            self._begin(options_of(split(line)), filename, is_ambient=False)
        elif self._ambient and not self._is_routed:
            self._begin(self._ambient, filename, is_ambient=True)

    def run_nested(self, options: Options, body: str) -> Any:
        """Run a body that another magic, or code, has handed to ``%%linalg``."""
        shell, depth = self._shell, len(self._running.cells)
        source = inlining.with_heading(shell, "", body)
        filename = shell.compile.cache(source, shell.execution_count - 1)
        tree: Any = shell.compile.ast_parse(source, filename)
        inlining.take_heading(tree)
        self._running.cells.append(cell := _Cell(body))
        cell.is_handed = True
        self._watch_trees(True)
        try:
            self._begin(options, filename, is_ambient=False)
            tree = shell.transform_ast(tree)
            last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
            namespaces = (shell.user_global_ns, shell.user_ns)
            exec(shell.compile(tree, filename, "exec"), *namespaces)
            if isinstance(last, ast.Expr):
                expression: Any = ast.Expression(last.value)
                return eval(shell.compile(expression, filename, "eval"), *namespaces)
            return None
        except BaseException:
            self._leave(depth, failed=True)
            raise
        finally:
            self._leave(depth)

    def visit(self, tree: ast.AST) -> ast.AST:
        """IPython calls this on the tree of each cell, and of each timed statement."""
        if not isinstance(tree, ast.Module):
            return tree
        line = inlining.take_heading(tree)
        turning_on, self._running.turning_on = self._running.turning_on, None
        options = scopes.current_options() if self._is_routed else turning_on
        is_ambient = self._ambient and self._running.cells and not self._is_routed
        if line is not None or is_ambient:
            options = self._ambient if line is None else options_of(split(line))
            tree.body[:0] = ast.parse(f"{_CELLS}.begin({line!r})").body
        if options is None:
            return tree
        # Most kernels never route a cell, and need not load these.
        from ..interception.checkpoints import add_checkpoints
        from ..interception.marks import MARKS
        from ..interception.rewrite import rewrite

        self._shell.user_ns_hidden.update(MARKS)
        tree = rewrite(tree, self._shell.user_global_ns)
        if options.profile:
            add_checkpoints(tree)
        return tree

    @property
    def _is_routed(self) -> bool:
        return any(cell.scope for cell in self._running.cells)

    def _set_ambient(self, options: Options | None) -> None:
        self._ambient = options
        self.routing = {"mode": options.mode if options else None, "since": 1000 * time.time()}

    def _user_filename(self) -> str | None:
        frame: Any = outside_frame()
        while frame and frame.f_globals is not self._shell.user_global_ns:
            frame = frame.f_back
        return frame.f_code.co_filename if frame else None

    def _inline(self, lines: list[str]) -> list[str]:
        inlined = lines if self._running.cells else inlining.inline(self._shell, lines)
        found = (each for each in inlined if _TURNS_ON in each)
        self._running.turning_on = next(filter(None, map(inlining.options_turned_on, found)), None)
        if inlined is not lines or self._running.turning_on:
            self._watch_trees(True)
        if self._running.cells and self._is_routed and sys._getframe(2).f_code.co_name == "prun":
            return self._for_prun(lines)
        return inlined

    def _for_prun(self, lines: list[str]) -> list[str]:
        """It compiles text with no tree, so it is given text that runs ours."""
        shell, source = self._shell, "".join(lines)
        filename = shell.compile.cache(source, shell.execution_count - 1)
        tree = shell.transform_ast(shell.compile.ast_parse(source, filename))
        self.profiled = shell.compile(tree, filename, "exec")
        is_cell = sys._getframe(3).f_locals.get("cell") is not None
        if is_cell and scopes.current and (body := scopes.current.lines.body) is not None:
            scopes.current.lines.add(filename, body)
        return [f"exec({_CELLS}.profiled)\n"]

    def _watch_trees(self, is_needed: bool) -> None:
        """With any transformer, IPython walks every cell recursively, which deep code overflows."""
        transformers = self._shell.ast_transformers
        if is_needed and self not in transformers:
            transformers.append(self)
        elif not is_needed and self in transformers:
            transformers.remove(self)

    def _begin(self, options: Options, filename: str | None, is_ambient: bool) -> None:
        cells = self._running.cells
        if not cells:
            cells.append(_Cell(None))
        cell = cells[-1]
        self._end(cell)
        outer = self._showing(cell)
        earlier = outer.handed.get((options, cell.source or "")) if outer else None
        cell.account = account = earlier[0] if earlier else self._open(options, filename)
        cell.scope = Scope(options, account.lines, account.report)
        cell.is_ambient = is_ambient
        scopes.begin(cell.scope)

    def _showing(self, cell: _Cell) -> _Cell | None:
        """The cell at whose end a handed body gets its report."""
        alike = (each for each in self._running.cells if each.publisher is self._shell.display_pub)
        return next(alike, None) if cell.is_handed else None

    def _open(self, options: Options, filename: str | None) -> Account:
        outermost, cell = self._running.cells[0], self._running.cells[-1]
        whole, own = outermost.source or "", cell.source or ""
        body = inlining.lines_before_body(whole)
        if cell is not outermost and body is None:
            # Code has handed it over, so it has no place in the cell.
            whole = f"%%linalg\n{own}" if cell.is_handed else own
            body = inlining.lines_before_body(whole)
        offset = inlining.lines_before(own, whole, cell.is_handed)
        is_shown = not options.quiet and cell.source is not None
        if threading.current_thread() is threading.main_thread():
            running.set_cell(outermost.id)
            session = getattr(self._shell.display_pub, "session", None)
            if session and not self._clear:
                self._clear = HeldClear(session)
        return Account(options, Lines(filename, (offset, body)), whole, is_shown)

    def _end(self, cell: _Cell, failed: bool = False) -> None:
        scope, account, cell.scope, cell.account = cell.scope, cell.account, None, None
        if scope is None or account is None:
            return
        # Under `%linalg on` most cells have nothing to tell, and stay out of the way.
        has_calls = not cell.is_ambient or bool(scope.report.calls or scope.waits)
        try:
            scopes.end(scope, failed=failed, remember=has_calls)
        finally:
            if outer := self._showing(cell):
                outer.handed[scope.options, cell.source or ""] = account, failed
            else:
                self._close(account, cell, failed, cell.is_ambient)

    def _close(self, account: Account, cell: _Cell, failed: bool, is_ambient: bool) -> None:
        account.stop()
        calls = account.report.calls
        is_expected = not is_ambient and (calls or not failed)
        is_long = account.is_timed and not (is_ambient and cell.has_inner_report)
        is_news = is_expected or is_long or any(not call.is_small for call in calls)
        if is_news and not account.options.quiet and cell.source is not None:
            gives_hints = not failed and explaining.is_on(self._shell)
            publish_display_data(as_bundle(account.record(self._told, gives_hints)))

    def _leave(self, depth: int, failed: bool = False) -> None:
        while len(self._running.cells) > depth:
            cell = self._running.cells.pop()
            for account, has_failed in cell.handed.values():
                self._close(account, cell, has_failed, is_ambient=False)
                for each in (cell, *self._running.cells):
                    each.has_inner_report = True
            self._end(cell, failed)
        if depth == 0 and threading.current_thread() is threading.main_thread():
            self._watch_trees(self._ambient is not None)
            if self._clear:
                self._clear.end()
                self._clear = None
                running.set_cell(None)

    def _on_start(self, info: ExecutionInfo) -> None:
        self._running.cells.append(_Cell(info.raw_cell, info.cell_id, self._shell.display_pub))

    def _on_finish(self, result: ExecutionResult | None) -> None:
        # An empty cell finishes without having started, and a cancelled one has no result.
        for depth, cell in reversed(list(enumerate(self._running.cells))):
            if result is None or result.info is None or cell.source == result.info.raw_cell:
                self._leave(depth, failed=result is None or not result.success)
                return

    def _on_any_finish(self) -> None:
        cells = self._running.cells
        if cells and cells[-1].source is None:
            self._leave(len(cells) - 1)
