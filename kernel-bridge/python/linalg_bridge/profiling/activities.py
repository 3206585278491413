"""What a sampled stack was doing."""

from __future__ import annotations

import inspect
import itertools
from typing import Literal, NamedTuple

from .. import adapters
from ..interception.frames import is_library, is_ours, is_stand_in
from ..interception.marks import OPERANDS
from ..libraries.arrays import adapter_for
from .instructions import is_just_entered, operand_at
from .samplers import Place, Stack

_PRODUCTS = {
    *("addmm", "bmm", "dot", "linear", "matmul", "mm", "mv", "tensordot"),
    *("matmul_multivector", "matmul_sparse", "matmul_vector"),
}
_PACKAGE = __name__.partition(".")[0]
_CATCHING = (f"{_PACKAGE}.interception.dispatch", f"{_PACKAGE}.interception.plans")
_GUARDS = f"{_PACKAGE}.interception.guards"


class Work(NamedTuple):
    """`Unmoved` in the protocol."""

    kind: Literal["function", "lapack", "blas", "products", "small", "compared"]
    routine: str | None = None
    caller: str | None = None


#: `bridge` waits for it, and `caught` is any other part of a call that we caught.
Activity = Work | Literal["bridge", "caught", "rest"]


def activity_of(stack: Stack, reads_bytecode: bool) -> Activity:
    """Reading the bytecode finds native calls, for about a millisecond."""
    modules = [_module(each) for each in stack.places]
    if any(each.startswith(_CATCHING) for each in modules):
        return "bridge" if f"{_PACKAGE}.client.session" in modules else "caught"
    if f"{_PACKAGE}.failures.wrong_answers" in modules:
        return "rest"
    places = [each for each in stack.places if not is_stand_in(each.code)]
    # What was pending on entering a function was due before it.
    is_new = bool(places) and is_just_entered(places[0])
    places = places[is_new:]
    called = [*itertools.takewhile(lambda each: is_library(each.code.co_filename), places)]
    # A module's own code runs while it is imported.
    if len(called) == len(places) or any(each.code.co_name == "<module>" for each in called):
        return "rest"
    caller = None
    for place in reversed(called):
        if _module(place) == _GUARDS and (work := _named(*_guarded(place))):
            return work._replace(caller=caller)
        if not is_ours(place.code):
            if work := _named(_module(place), place.code.co_qualname):
                return work._replace(caller=caller)
            caller = caller or _public(place.code.co_qualname)
    is_known = stack.is_exact and reads_bytecode and not is_new and not is_ours(places[0].code)
    native = _native(places[0]) if is_known else "rest"
    return native._replace(caller=caller) if isinstance(native, Work) else native


def _module(place: Place) -> str:
    return str(place.shared.get("__name__"))


def _guarded(place: Place) -> tuple[str, str]:
    """The module and name of the function that a guard stands for."""
    module, _, name = place.code.co_qualname.rpartition(".")
    return module, name


def _named(module: str, qualified: str) -> Work | None:
    adapter = adapter_for(module)
    if adapter is None or not adapter.has_arrays:
        return None
    if routine := adapter.routine_named(module, qualified):
        name = _public(routine[1])
        return Work("function", f"{routine[0]}.{name}") if name else None
    return Work("products") if qualified.rpartition(".")[2].strip("_") in _PRODUCTS else None


def _public(qualified: str) -> str | None:
    name = qualified.removesuffix(".__init__").removesuffix(".__call__")
    return None if "<" in name or name.rpartition(".")[2].startswith("_") else name


def _native(place: Place) -> Activity:
    operand = operand_at(place)
    if operand is None:
        return "rest"
    names, value, is_product = operand
    if is_product:
        # Rewritten code counts the small products of these, and runs them itself.
        is_counted = type(value) in OPERANDS and not is_library(place.code.co_filename)
        return "caught" if is_counted else Work("products")
    if not names:
        return "rest"
    if inspect.isroutine(value) or adapter_for(type(value).__module__):
        owner = getattr(value, "__objclass__", value)
        name = getattr(value, "__qualname__", None) or names[-1]
        if work := _named(str(getattr(owner, "__module__", None) or "builtins"), name):
            return work
    for adapter in adapters.imported():
        if found := adapter.native_routine(value, names):
            return Work(*found)
    is_method = value is None and len(names) > 1
    return Work("products") if is_method and names[-1] in _PRODUCTS else "rest"
