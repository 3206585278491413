"""Letting ``torch.compile`` and ``torch.export`` read a routed cell as it was written."""

from typing import Any

from ...interception.hooks import Patch
from ...interception.marks import MARKS
from .kernels import keep_from_compiler


def _identity(value: Any) -> Any:
    return value


def patches() -> list[Patch]:
    """Functions outlast their cell, so this is never undone."""
    for mark in MARKS.values():
        vars(mark.func)["_torchdynamo_inline"] = _identity
        keep_from_compiler(mark.func)
    return []
