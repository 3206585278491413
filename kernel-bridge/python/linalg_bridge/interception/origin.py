"""Where a call was written, for work that a library does later on its behalf."""

import dataclasses
from typing import Self

from . import scope as scopes
from .frames import outside_frame
from .scope import Scope


@dataclasses.dataclass(frozen=True)
class Origin:
    """Where a call was dispatched or traced. It may run much later, and on any thread."""

    scope: Scope | None = dataclasses.field(repr=False)
    line: int | None

    @classmethod
    def here(cls) -> Self:
        scope = scopes.current
        return cls(scope, scope.lines.at(outside_frame()) if scope else None)

    def now(self) -> tuple[Scope | None, int | None]:
        """The scope to run in and the line to report: a running scope's, or else the origin's."""
        running = scopes.current
        if self.scope is None:
            return running, None
        if running is None:
            options = dataclasses.replace(self.scope.options, strict=False, compare=False)
            return Scope(options, self.scope.lines, self.scope.report), self.line
        return running, self.line if running.lines.filename == self.scope.lines.filename else None
