"""What the package knows of an array library, and the list of those that it knows.

An adapter never imports its library: it is only given things that the user's code has made.
"""

import functools
import importlib
import sys
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, Literal

#: Reserved and used bytes on one device.
Pool = tuple[int | None, int | None]
#: Reads the matrix, right-hand side and answer from a caught call's arguments and result.
SolveReader = Callable[[tuple[Any, ...], Any], tuple[Any, Any, Any]]
#: What a watched function returns: an answer, one with an ``info``, or a factor or inverse.
Watch = Literal["direct", "iterative", "factor"]
#: Its kind, and its public name if it has one.
NativeRoutine = tuple[Literal["function", "lapack", "blas"], str | None]

_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Adapter:
    """The defaults suit a library with no hooks and no pool, whose arrays NumPy can read."""

    #: The name by which it is imported.
    name: str
    #: Its other top-level packages.
    companions: tuple[str, ...] = ()
    has_arrays = True
    #: Whether its arrays are always in the host's memory.
    is_on_host = False
    #: Whether its arrays stand for work that is still to do, and so must not be read.
    is_lazy = False
    #: Whether any error of its calls may have a numerical cause, whatever the words.
    is_numerical = False
    #: Whether it loads a BLAS of its own.
    has_blas = False

    #: By the module whose import sets them off: the adapter's modules that have ``patches()``.
    hooks: Mapping[str, tuple[str, ...]] = _NOTHING
    #: The last names of the functions that only rewritten code can catch.
    callees: tuple[str, ...] = ()
    #: Makes each attribute that the library looks for on the marks in rewritten code.
    mark_attributes: Mapping[str, Callable[[], Any]] = _NOTHING

    #: The packages whose versions a card gives, and how its environment variables begin.
    versioned: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    #: By public name, the routed solves whose answers are looked over after a cell.
    solves: Mapping[str, SolveReader] = _NOTHING
    #: By module, the functions that are not routed and whose answers are looked over too.
    watched: Mapping[str, Mapping[str, Watch]] = _NOTHING
    #: Dictionaries in which its objects keep more of their attributes.
    attribute_stores: tuple[str, ...] = ()

    #: By the module that defines some of its linear algebra, the public one.
    linear_algebra: Mapping[str, str] = _NOTHING

    def routine_named(self, module: str, name: str) -> tuple[str, str] | None:
        """The public module and name of a function, if it is linear algebra."""
        homes = (public for own, public in self.linear_algebra.items() if module.startswith(own))
        return next(((each, name) for each in homes), None)

    def native_routine(self, value: Any, names: list[str]) -> NativeRoutine | None:
        """For a native function that tells no module, by its value if known, and as written."""
        return None

    def device_of(self, array: Any) -> str:
        return "cpu" if self.is_on_host else str(array.device)

    def base_of(self, array: Any) -> Any:
        """What a view is of, or None."""
        return None

    def on_host(self, array: Any) -> Any:
        """A NumPy array or a SciPy sparse one, stored as this is. It may share its memory."""
        import numpy as np

        return np.asarray(array)

    def as_floats(self, array: Any) -> Any:
        """For an array that holds Python objects."""
        return self.on_host(array).astype(float)

    def labels_of(self, array: Any) -> tuple[Any, Any] | None:
        """Of the rows and the columns of a table."""
        return None

    def text_columns(self, array: Any) -> Iterable[tuple[Any, Any]]:
        """The label and the values of each column that holds something other than numbers."""
        return ()

    def held_by(self, model: Any) -> Mapping[str, Any]:
        """By their role, the arrays that one of its other objects holds.

        A role that begins with a dot is an attribute, by which the user knows the array.
        """
        return _NOTHING

    def reduce(self, array: Any) -> Any:
        """As for `pickle`, where that alone would not give a copy on the host."""
        return NotImplemented

    def trial_variables(self, library: Any) -> Mapping[str, str]:
        """What makes it compute in another process as in this one, but on the CPU."""
        return _NOTHING

    def to_factor(self, matrix: Any) -> tuple[Any, Any]:
        """For `factorize`: convert a matrix of its own that NumPy cannot, and no other.

        With it goes what the solves need to differentiate by the matrix, or None.
        """
        return matrix, None

    def singular_error(self) -> Exception | None:
        """What `factorize` raises for a singular matrix of its own, in place of SciPy's error."""
        return None

    def factored_solve(self, factored: Any, b: Any, trans: str) -> Any:
        """Solve for a `b` whose kind the result must keep. None for any other.

        A compiler may trace this.
        """
        return None

    def pools(self, library: Any) -> Iterable[Pool]:
        """One for each GPU that it has started. This must start none."""
        return ()

    def release_cache(self, library: Any) -> None:
        """Give back the GPU memory that it keeps unused."""


#: By a library's name, the module that has its ``adapter``.
_modules: dict[str, str] = {}


def register(package: str, names: Iterable[str]) -> None:
    """No adapter is loaded before it is needed, so that a kernel starts no slower for it."""
    _modules.update({name: f"{package}.{name}" for name in names})


def every() -> list[Adapter]:
    return [_load(name) for name in _modules]


def imported() -> list[Adapter]:
    """Those whose libraries this process has imported."""
    return [_load(name) for name in _modules if sys.modules.get(name)]


@functools.cache
def _load(name: str) -> Adapter:
    adapter: Adapter = importlib.import_module(_modules[name]).adapter
    return adapter
