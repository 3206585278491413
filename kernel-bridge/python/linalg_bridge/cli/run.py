"""``linalg-bridge run``: a script, as Python would run it, but routed."""

import ast
import builtins
import os
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from ..interception import scope as scopes
from ..interception.frames import hide_our_frames
from ..interception.lines import Lines
from ..interception.rewrite import rewrite
from ..options import MODES, Options


def run(options: Options, command: list[str]) -> int:
    """The report goes to standard error, so the script's own output is unchanged."""
    if options.profile:
        print("linalg-bridge: --profile is for a notebook's cells.", file=sys.stderr)
        return 2
    path = os.path.abspath(command[0])
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        hint = f" If it is a mode: the modes are {', '.join(MODES)}." if command[1:] else ""
        print(
            f"linalg-bridge: cannot read {command[0]!r}: {error.strerror}.{hint}", file=sys.stderr
        )
        return 2

    main = sys.modules["__main__"] = ModuleType("__main__")
    loader = SourceFileLoader("__main__", path)
    vars(main).update(__file__=path, __loader__=loader, __builtins__=builtins)
    if sys.version_info < (3, 14):
        vars(main)["__annotations__"] = {}
    if sys.version_info < (3, 15):
        vars(main)["__cached__"] = None
    sys.argv = command
    if not sys.flags.safe_path:
        sys.path[0] = os.path.dirname(os.path.realpath(path))

    scope = scopes.Scope(options, Lines(path))
    scopes.begin(scope)
    try:
        # ast.parse would put its own frame in a syntax error's traceback.
        tree: Any = compile(source, path, "exec", ast.PyCF_ONLY_AST)
        exec(compile(rewrite(tree, vars(main)), path, "exec", dont_inherit=True), vars(main))
    except (Exception, KeyboardInterrupt) as error:
        scopes.end(scope, failed=True)
        hide_our_frames(error)
        sys.excepthook(type(error), error, error.__traceback__)
        return 130 if isinstance(error, KeyboardInterrupt) else 1
    finally:
        scopes.end(scope)
        if not options.quiet:
            print(scope.report, file=sys.stderr)
    return 0
