"""What a running instruction calls, read from the bytecode, since a native call leaves no frame."""

from __future__ import annotations

import dis
import functools
import inspect
from types import CodeType
from typing import Any, NamedTuple

from ..interception.marks import MARKS
from .samplers import Place

_ROOTS = {"LOAD_NAME", "LOAD_GLOBAL"}
_LOCALS = ("LOAD_FAST", "LOAD_DEREF")
_PARTS = {"LOAD_ATTR", "LOAD_METHOD"}


class Operand(NamedTuple):
    """The function that is called, or the left side of a product."""

    #: As written, such as ``["np", "linalg", "solve"]``.
    names: list[str]
    #: None unless the names lead from a global to an object that is stored.
    value: Any
    is_product: bool


def is_just_entered(place: Place) -> bool:
    return dis.opname[place.code.co_code[max(place.instruction, 0)]] == "RESUME"


def operand_at(place: Place) -> Operand | None:
    """None unless the instruction is a call or a product."""
    earlier = [each for each in _instructions(place.code) if each.offset <= place.instruction]
    if not earlier or (span := earlier[-1].positions) is None:
        return None
    # A checkpoint has the position of the product that it follows.
    is_product = any(each.argrepr in ("@", "@=") and each.positions == span for each in earlier)
    if not is_product and "CALL" not in earlier[-1].opname:
        return None
    chain = [
        each
        for each in earlier
        if each.positions
        and each.positions != span
        and each.positions[::2] == span[::2]
        and each.argval not in tuple(MARKS)
        and (each.opname in _ROOTS | _PARTS or each.opname.startswith(_LOCALS))
    ]
    names = [str(each.argval) for each in chain]
    value = place.shared.get(names[0]) if chain and chain[0].opname in _ROOTS else None
    for name in names[1:]:
        value = None if value is None else inspect.getattr_static(value, name, None)
    return Operand(names, value, is_product)


@functools.lru_cache(maxsize=64)
def _instructions(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))
