"""Turning a ``%%linalg`` cell into an ordinary one.

A magic that ran the cell's body itself would break top-level ``await`` and put
its own frames in tracebacks. So the body takes the place of the magic's call,
under a string that holds the magic's line, and IPython runs it as any cell.
"""

import ast
import re

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from ..flags import split
from ..options import Options
from .arguments import options_of

_MAGIC_CALL = "get_ipython().run_cell_magic('linalg', "
_HEADING = "%%linalg"


def inline(shell: InteractiveShell, lines: list[str]) -> list[str]:
    """Anything wrong is left for the registered magic to report."""
    if not lines or not lines[0].startswith(_MAGIC_CALL):
        return lines
    try:
        line, body = ast.literal_eval("(" + "".join(lines).removeprefix(_MAGIC_CALL))
        options_of(split(line))
        return with_heading(shell, line, body).splitlines(keepends=True) if body else lines
    except (SyntaxError, TypeError, ValueError, UsageError):
        return lines


def with_heading(shell: InteractiveShell, line: str, body: str) -> str:
    """The body as Python, with every line at the number that it has in the cell."""
    blank_lines = body[: len(body) - len(body.lstrip())].count("\n")
    heading = repr(f"{_HEADING} {line}".rstrip())
    source: str = shell.input_transformer_manager.transform_cell(body)
    return heading + "\n" * (1 + blank_lines) + source


def take_heading(tree: ast.Module) -> str | None:
    """Remove the heading from an inlined cell, and return the magic's line."""
    match tree.body:
        case [ast.Expr(ast.Constant(str(text)), lineno=1), *_] if split(text)[:1] == [_HEADING]:
            del tree.body[0]
            return text.removeprefix(_HEADING)
    return None


def options_turned_on(python: str) -> Options | None:
    """Of a line that was ``%linalg on``. Anything wrong is left for the magic to report."""
    found = re.search(r"run_line_magic\('linalg', 'on\b([^']*)'", python)
    try:
        return options_of(split(found[1])) if found else None
    except UsageError:
        return None


def lines_before_body(cell: str) -> int | None:
    """Its magics' headings, with the blank lines that IPython drops. None for no magic."""
    heading = re.match(r"(\s*%%.*\n)+(\s*\n)?", cell)
    return heading[0].count("\n") if heading else None


def lines_before(part: str, cell: str, has_heading: bool) -> int:
    """Before the code that is made of a cell's last part."""
    kept = part.rstrip() if has_heading else part.strip()
    return max(cell.rstrip().count("\n") - kept.count("\n") - has_heading, 0)
