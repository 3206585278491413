"""How a cell, block or script is routed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import _protocol as protocol


MODES = {
    "auto": "whichever is expected to be fastest (the default)",
    "gpu": "the GPU, then the CPU worker, then the kernel",
    "cpu": "the CPU worker, then the kernel",
    "kernel": "the original only, still reported",
}


def require_mode(mode: object) -> None:
    if not isinstance(mode, str) or mode not in MODES:
        raise ValueError(f"There is no mode {mode!r}. The modes are {', '.join(MODES)}.")


@dataclass(frozen=True)
class Options:
    mode: protocol.Mode = "auto"
    always: bool = False
    strict: bool = False
    compare: bool = False
    quiet: bool = False
    device: int | None = None
    profile: bool = False

    def __post_init__(self) -> None:
        require_mode(self.mode)
        if self.device is not None and not (type(self.device) is int and 0 <= self.device < 2**31):
            raise ValueError(f"A device is a number from 0 up, not {self.device!r}.")

    @property
    def weighs_each_call(self) -> bool:
        return self.mode == "auto" and not self.always
