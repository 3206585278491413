"""Running a caught call: in the bridge if it should and can, else as the original."""

from __future__ import annotations

import contextlib
import contextvars
import dataclasses
import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy as np

from ..client.blas import Package
from ..client.messages import Outcome, Request
from ..client.repeats import is_repeat
from ..client.running import running
from ..client.session import session
from ..errors import BridgeError, FallbackError, RunOriginal, require
from ..options import Options
from ..policy import NO_THRESHOLD, is_forced, threshold
from ..reports import routed_time
from ..reports.report import SMALL, THIN, Comparison, Report
from ..signals import heeding
from . import scope as scopes
from .comparison import compare, copies
from .frames import call_from, hide_our_frames
from .plans import sites
from .scope import Scope

if TYPE_CHECKING:
    from .. import _protocol as protocol


@dataclass(frozen=True)
class Job:
    """A call, translated for the bridge."""

    operation: protocol.Operation
    #: Gives what the original would return from the filled outputs, or raises `RunOriginal`.
    finish: Callable[[], Any]
    #: Whose OpenBLAS to use.
    package: Package = "numpy"
    #: The operation with its matrix, for a worker that has lost its factors.
    complete: Callable[[], protocol.Operation] | None = None
    #: Given whether the matrix is a repeat: the bridge's answer to a like call, if it still holds.
    standing: Callable[[bool], Outcome | None] | None = None
    is_screened: bool = False
    #: Hears the outcome, the result and the original's seconds if it ran. Gives what to return.
    settle: Callable[[Outcome, Any, float | None], Any] | None = None


def smallest_dimension(array: Any, *others: Any, **options: Any) -> int:
    size: int = min(array.shape[-2:])
    return size


def why_small(array: Any = None, *others: Any, **options: Any) -> str:
    is_matrix = type(array) is np.ndarray and array.ndim > 1
    return THIN if is_matrix and max(array.shape[-2:]) >= threshold("product").small else SMALL


@dataclass(frozen=True)
class Route:
    """How to run one function in the bridge. `plan` and `size` take its arguments."""

    #: The public name, for the report.
    function: str
    #: The kind of operation, which selects the thresholds.
    kind: protocol.Kind
    #: Raises `RunOriginal` for a call whose behaviour the bridge cannot keep.
    plan: Callable[..., Job]
    size: Callable[..., float] = smallest_dimension
    #: Other public functions of the same module that lead here.
    siblings: tuple[str, ...] = ()
    #: False for a later step of a call that was counted already.
    counts: bool = True
    #: True if the original never warns and its first argument is a stack of square matrices.
    #: Its small calls then take a shortcut.
    is_plain: bool = False
    #: True if a call can be slow though its size is small.
    has_unknown_cost: bool = False
    #: Takes the arguments of a call whose size is small, and says why it is.
    why_small: Callable[..., str] = why_small

    def name_from(self, caller: FrameType | None) -> str:
        module, _, name = self.function.rpartition(".")
        package = module.partition(".")[0] + "."
        while caller and str(caller.f_globals.get("__name__")).startswith(package):
            if caller.f_code.co_name in self.siblings:
                name = caller.f_code.co_name
            caller = caller.f_back
        return f"{module}.{name}"


#: What odd arguments, or a lack of memory, descriptors or threads, raise on the way to the bridge.
_HANDOVER_ERRORS = (
    AttributeError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)

#: What the bridge may ask for in place of the original, which could end the kernel.
_REFUSALS = {"MemoryError": MemoryError, "ValueError": ValueError}

#: Of a call that was interrupted before the bridge had said who ran it.
ON_ITS_WAY = Outcome("bridge")
_AS_ASKED = Outcome(why="Mode `kernel` runs the original.")
_LOADING = "The bridge was still loading what this call needs."
_NO_GPU_YET = "In mode auto only a GPU could gain here, and none had been looked for yet."

_is_unrouted = contextvars.ContextVar("is_unrouted", default=False)


@contextlib.contextmanager
def unrouted() -> Iterator[None]:
    """Let this thread's calls through, for an original that is made of public functions."""
    token = _is_unrouted.set(True)
    try:
        yield
    finally:
        _is_unrouted.reset(token)


def intercept(route: Route, original: Callable[..., Any]) -> Callable[..., Any]:
    """A stand-in for `original`. It is inert while nothing is routed."""
    plain_below = threshold(route.kind).small if route.is_plain else 0

    def routed(*args: Any, **kwargs: Any) -> Any:
        try:
            scope = scopes.current
            if scope is None or _is_unrouted.get():
                return call_from(sys._getframe(1), original, args, kwargs)
            if plain_below and args[0].shape[-1] < plain_below and not scope.options.always:
                scope.report.small[route.function] += 1
                result = original(*args, **kwargs)
                if listener := scopes.on_kernel_answer:
                    listener(route.function, args, result)
                return result
            return dispatch(scope, route, sys._getframe(1), original, args, kwargs)
        except BaseException as error:
            hide_our_frames(error)
            raise

    return routed


def dispatch(
    scope: Scope,
    route: Route,
    caller: FrameType,
    original: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    line: int | None = None,
) -> Any:
    """Run one call and report it. `line` is for a call that was written elsewhere."""
    options, report = scope.options, scope.report
    function = route.name_from(caller) if route.siblings else route.function
    try:
        size = route.size(*args, **kwargs)
    except Exception as error:
        if not _is_unsized(type(error), route, args, kwargs):
            raise
        size = 0
    if size < threshold(route.kind).small and not _takes_any(size, options, route):
        report.counted[route.why_small(*args, **kwargs)][function] += route.counts
        result = call_from(caller, original, args, kwargs)
        if listener := scopes.on_kernel_answer:
            listener(function, args, result)
        return result

    spare = copies(args, kwargs) if options.compare else None
    start = time.perf_counter()
    try:
        job, outcome, result = _attempt(options, route, function, size, args, kwargs)
    except KeyboardInterrupt:
        seconds, line = time.perf_counter() - start, line or scope.lines.at(caller)
        record(report, function, line, ON_ITS_WAY, seconds, is_interrupted=True)
        raise
    if options.strict and outcome.fallback and outcome.reason and not outcome.raises:
        raise FallbackError(f"{function} could not run on its first choice. {outcome.reason}")
    comparison: Comparison = None, None
    is_interrupted = False
    try:
        if outcome.raises:
            raise _REFUSALS[outcome.raises](outcome.reason)
        in_kernel = None
        if outcome.backend == "kernel":
            handed_back = time.perf_counter()
            result = running.original(function, False, call_from, caller, original, args, kwargs)
            in_kernel = time.perf_counter() - handed_back
            if route.has_unknown_cost and job is None:
                sites.note_unweighed(size, in_kernel)
            if listener := scopes.on_kernel_answer:
                listener(function, args, result)
        if job and job.settle:
            result = job.settle(outcome, result, in_kernel)
    except KeyboardInterrupt:
        is_interrupted, spare = True, None
        raise
    finally:
        seconds, line = time.perf_counter() - start, line or scope.lines.at(caller)
        try:
            if spare and outcome.backend != "kernel":
                comparison = running.original(function, True, compare, result, original, *spare)
        finally:
            count = int(route.counts)
            record(report, function, line, outcome, seconds, count, comparison, is_interrupted)
    return result


def _takes_any(size: float, options: Options, route: Route) -> bool:
    """Whether the user has asked for the bridge whatever the size."""
    return size >= NO_THRESHOLD.small and (options.always or is_forced(route.kind))


def record(
    report: Report,
    function: str,
    line: int | None,
    outcome: Outcome,
    seconds: float,
    count: int = 1,
    comparison: Comparison = (None, None),
    is_interrupted: bool = False,
) -> None:
    for note in outcome.missing:
        report.add_note(note)
    causes = tuple([each["problem"]["cause"] for each in outcome.passed])
    row = (function, line, outcome.backend, outcome.reason, outcome.note)
    if outcome.backend != "kernel" and scopes.is_filling(report):
        routed_time.add(seconds)
    totals = count, seconds, outcome.reused
    report.tally(row, causes, *totals, comparison, outcome.solved, outcome.why, is_interrupted)


@heeding
def _is_unsized(
    failure: type[Exception], route: Route, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> bool:
    """Odd arguments fail again, unlike a signal. So small calls need not pay for `heeding`."""
    try:
        route.size(*args, **kwargs)
    except Exception as error:
        return type(error) is failure
    return False


@heeding
def _attempt(
    options: Options,
    route: Route,
    function: str,
    size: float,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> tuple[Job | None, Outcome, Any]:
    """Try the bridge. It returns for any failure, so that none becomes another's context."""
    mode, job = options.mode, None
    if mode == "kernel":
        return job, _AS_ASKED, None
    try:
        weighs = options.weighs_each_call and not _takes_any(size, options, route)
        limits = threshold(route.kind) if weighs else NO_THRESHOLD
        is_slow = route.has_unknown_cost and size in sites.slow_sizes
        require(size >= limits.ask_from or is_slow, "Too small for mode auto to consider.")
        job = route.plan(*args, **kwargs)
        repeats = options.weighs_each_call and is_repeat(job.operation)
        request = Request(function, options, job.operation, job.package, repeats, job.is_screened)
        if weighs and (
            known := (job.standing and job.standing(repeats))
            or session.standing_answer(request, size)
        ):
            return job, known, None
        require(
            size >= limits.wait_from or session.is_warm(request),
            _NO_GPU_YET if limits.wait_from == math.inf else _LOADING,
        )
        # numpy.linalg has set floating-point errors to raise, and we are inside it.
        with np.errstate(all="ignore"):
            outcome = session.call(request)
            if outcome.resend and job.complete:
                outcome = session.call(dataclasses.replace(request, operation=job.complete()))
            return job, outcome, None if outcome.backend == "kernel" else job.finish()
    except RunOriginal as refusal:
        return job, Outcome(note=str(refusal)), None
    except BridgeError as error:
        is_absent = mode == "auto" and error.problem["cause"] != "bridge-failed"
        return job, Outcome(reason=str(error), fallback=not is_absent), None
    except _HANDOVER_ERRORS as error:
        reason = f"The call could not be handed over: {error!r}."
        return job, Outcome(reason=reason, fallback=True), None
