"""Standing by a GPU library's dense calls, to count them and to have those that fail redone.

Operators are guarded on the array type. Functions must keep their identity, so only
rewritten code guards them.
"""

import functools
import sys
import weakref
from collections.abc import Callable, Iterable, Mapping
from types import BuiltinMethodType, MethodType
from typing import Any

from ..reports.report import NATIVE
from . import marks
from . import scope as scopes
from .frames import call_from, hide_our_frames
from .hooks import Patch
from .redo import Guarded, Library, recover

Function = Callable[..., Any]


def _guard(library: Library, name: str, function: Function, is_reflected: bool = False) -> Function:
    counts, finish = library.counts, library.finish

    def guard(*args: Any, **kwargs: Any) -> Any:
        try:
            try:
                result = call_from(sys._getframe(1), function, args, kwargs)
                if finish:
                    finish(name, result)
            except (MemoryError, RuntimeError, ValueError) as error:
                call = Guarded(name, function, args, kwargs, is_reflected)
                result = recover(library, call, error)
                if result is None:
                    raise
                return result
            scope = scopes.current
            if scope and result is not NotImplemented and counts(args[0] if args else None):
                scope.report.counted[NATIVE][name] += 1
            return result
        except BaseException as error:
            hide_our_frames(error)
            raise

    # A native call leaves no frame, so this one tells the profile what runs.
    guard.__code__ = guard.__code__.replace(co_qualname=name)
    library.adopt(guard)
    return guard


class Guards:
    """They guard what is there when routing begins, since others may replace these too.

    `functions` gives each one's public name, owner and attribute. `methods` of the array type
    are guarded in rewritten code, and its `operators` everywhere; both give the public name.
    """

    def __init__(
        self,
        library: Library,
        functions: Iterable[tuple[str, Any, str]],
        array_type: type,
        operators: Mapping[str, str],
        methods: Mapping[str, str],
    ) -> None:
        self._library, self._functions = library, list(functions)
        self._type, self._operators, self._methods = array_type, operators, methods
        self._is_on = False
        #: By the id of each function seen, which its guard keeps alive.
        self._stand_ins: dict[int, Function] = {}
        #: The operators' guards made so far, which others may have saved and put back since.
        self._made: weakref.WeakSet[Any] = weakref.WeakSet()
        self._product: object = None
        self._guard_of = functools.lru_cache(64)(functools.partial(_guard, library))

    def patches(self) -> list[Patch]:
        marks.CALLEES.append(self._stand_in)
        marks.OPERANDS[self._type] = self._left_operand
        return [Patch(self, "is_on", False, True)]

    @property
    def is_on(self) -> bool:
        return self._is_on

    @is_on.setter
    def is_on(self, value: bool) -> None:
        self._is_on = value
        for name, owner, attribute in self._functions if value else ():
            function = getattr(owner, attribute, None)
            if function is not None and id(function) not in self._stand_ins:
                self._stand_ins[id(function)] = _guard(self._library, name, function)
        for attribute, name in self._operators.items():
            method = getattr(self._type, attribute)
            if value and method not in self._made:
                guard = _guard(self._library, name, method, attribute == "__rmatmul__")
                self._made.add(functools.wraps(method)(guard))
                setattr(self._type, attribute, guard)
            elif not value and method in self._made:
                delattr(self._type, attribute)
                if getattr(self._type, attribute, None) is not method.__wrapped__:
                    setattr(self._type, attribute, method.__wrapped__)
        self._product = getattr(self._type, "__matmul__", None)

    def _stand_in(self, function: Any) -> Function | None:
        found = self._stand_ins.get(id(function))
        if found or type(function) not in (BuiltinMethodType, MethodType):
            return found
        array = function.__self__
        if not isinstance(array, self._type) or function.__name__ not in self._methods:
            return None
        unbound = getattr(type(array), function.__name__)
        # As after ``super()``, where the class's own method is the caller.
        if unbound.__get__(array) != function:
            return None
        return functools.partial(self._guard_of(self._methods[function.__name__], unbound), array)

    def _left_operand(self, array: Any, scope: scopes.Scope) -> Any:
        """Guard again, if the running cell has replaced the operator."""
        if self._is_on and type(array).__matmul__ is not self._product:
            self.is_on = True
        return array
