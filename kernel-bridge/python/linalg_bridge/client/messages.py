"""A call to the bridge, and its reply."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ..options import Options
from .blas import Package, openblas_of, threads_of

if TYPE_CHECKING:
    from .. import _protocol as protocol


@dataclass(frozen=True)
class Request:
    function: str
    options: Options
    operation: protocol.Operation
    #: Whose OpenBLAS to use.
    package: Package
    is_repeat: bool = False
    #: The bridge may decline it from its integer arrays alone, which come first.
    is_screened: bool = False

    @property
    def key(self) -> tuple[object, ...]:
        """Requests with one key need the same libraries."""
        return self.operation["kind"], self.options.mode, self.options.device

    def message(self, kind: Literal["call", "prepare", "screen"]) -> protocol.KernelRequest:
        options = self.options
        return {
            "type": kind,
            "function": self.function,
            "mode": options.mode,
            "always": options.always,
            "device": options.device,
            "strict": options.strict,
            "blas": openblas_of(self.package),
            "threads": threads_of(self.package),
            "isRepeat": self.is_repeat,
            "operation": self.operation,
        }


@dataclass(frozen=True)
class Outcome:
    """Where a call ran, and why: ``Outcome`` in the protocol."""

    backend: str = "kernel"
    reused: bool = False
    native: float = 0
    stays_in_kernel_below: float = 0
    quote: protocol.Quote | None = None
    solved: protocol.Solved | None = None
    lane: int | None = None
    passed: list[protocol.Passed] = field(default_factory=list)
    reason: str | None = None
    fallback: bool = False
    note: str | None = None
    why: str | None = None
    missing: list[str] = field(default_factory=list)
    resend: bool = False
    raises: str | None = None

    @classmethod
    def of(cls, reply: protocol.Outcome) -> Outcome:
        fields: dict[str, Any] = dict(reply)
        return cls(stays_in_kernel_below=fields.pop("staysInKernelBelow", 0), **fields)
