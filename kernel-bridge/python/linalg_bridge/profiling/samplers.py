"""Sampling one thread's stack at times that do not depend on what it does.

A native call can keep a sampler waiting. The sample is then taken where that call returns, and
stands for all the samples that were due meanwhile.
"""

from __future__ import annotations

import collections
import contextlib
import random
import sys
import threading
import time
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ..interception.frames import is_library, is_ours, is_stand_in
from ..platform import system

#: A long cell needs no more.
_MOST_SAMPLES = 5000
#: A signal that is not answered by then has met native code.
_GRACE_SECONDS = 4e-4


class Place(NamedTuple):
    code: CodeType
    #: The offset of its running instruction.
    instruction: int
    line: int | None
    shared: dict[str, Any]


class Stack(NamedTuple):
    #: The innermost first.
    places: list[Place]
    #: The innermost was at that very instruction, and not only somewhere in its function.
    is_exact: bool
    seconds: float


class Samples:
    """Stacks, each with the time for which it stands."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        # The module's own generator is the user's to seed.
        self._random = random.Random()
        self._start = self._due = time.perf_counter()
        self._seconds: collections.Counter[tuple[Any, ...]] = collections.Counter()
        self._places: dict[tuple[Any, ...], list[Place]] = {}
        self._advance()

    @property
    def until_due(self) -> float:
        return self._due - time.perf_counter()

    def add(self, frame: FrameType | None, is_exact: bool) -> None:
        seconds = self._advance()
        frames = []
        while frame is not None:
            frames.append(frame)
            frame = frame.f_back
        # Hashing a code object would read all of it.
        key = (is_exact, *[(id(each.f_code), each.f_lasti) for each in frames])
        if key not in self._places:
            self._places[key] = [
                Place(each.f_code, each.f_lasti, each.f_lineno, each.f_globals) for each in frames
            ]
        self._seconds[key] += seconds  # type: ignore[assignment]

    def stacks(self, seconds: float) -> list[Stack]:
        """Scaled to add up to the time that was measured."""
        scale = seconds / (self._seconds.total() or 1)
        return [
            Stack(self._places[key], key[0], scale * each) for key, each in self._seconds.items()
        ]

    def _advance(self) -> float:
        """Move to the next time that is due. Uneven steps keep out of a loop's rhythm."""
        now, before = time.perf_counter(), self._due
        step = max(self._interval, (now - self._start) / _MOST_SAMPLES)
        self._due += step * int(max(now - before, 0) / step)
        while self._due <= now:
            self._due += step * self._random.uniform(0.5, 1.5)
        return self._due - before


class _Watching:
    """A thread that looks at the one that made it."""

    def __init__(self, interval: float) -> None:
        self.samples = Samples(interval)
        self._target = threading.get_ident()
        self._is_over = threading.Lock()
        self._is_over.acquire()
        self._thread = threading.Thread(target=self._run, name="linalg-bridge", daemon=True)

    def start(self) -> None:
        # A limit may leave no room for a thread.
        with contextlib.suppress(RuntimeError):
            self._thread.start()

    def stop(self) -> None:
        self._is_over.release()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        raise NotImplementedError


class ThreadSampler(_Watching):
    """It leaves the cell's thread alone, and so suits every cell. What it cannot tell stays vague.

    A thread gets the GIL most easily where another lets go of it, however briefly. Such a sample
    shows only the frames that have been there since an earlier one.
    """

    def __init__(self) -> None:
        super().__init__(0.025)

    def _run(self) -> None:
        while True:
            before = system.thread_waits()
            if self._is_over.acquire(timeout=max(self.samples.until_due, 1e-4)):
                return
            late, now = -self.samples.until_due, system.thread_waits()
            blocked = late - (now.queued_seconds - before.queued_seconds)
            # One block is the sleep. A GIL that is never let go adds one for each interval.
            blocks, intervals = now.blocks - before.blocks, blocked // sys.getswitchinterval()
            self._sample(is_fair=blocks == 1 or (intervals >= 1 and blocks <= intervals + 2))

    def _sample(self, is_fair: bool) -> None:
        frame = kept = sys._current_frames().get(self._target)
        while frame and (is_library(frame.f_code.co_filename) or is_stand_in(frame.f_code)):
            if frame.f_trace is None:
                # It says that the frame was seen, and unlike a reference keeps nothing alive.
                frame.f_trace = _seen
                kept = kept if is_fair else frame.f_back
            frame = frame.f_back
        self.samples.add(kept, is_fair)


def _seen(*event: object) -> None:
    return None


class SignalSampler(_Watching):
    """The cell's own thread takes each sample, so short steps are told apart too.

    While it is in native code and cannot, the other thread does, which sees an operator at work.
    """

    def __init__(self) -> None:
        """Raises `OSError` where there is no such timer, and `ValueError` off the main thread."""
        super().__init__(0.002)
        self._turn = threading.Lock()
        self._timer = system.sampling_timer(self._on_signal)

    def start(self) -> None:
        super().start()
        self._timer.set(self.samples.until_due)

    def stop(self) -> None:
        self._timer.close()
        super().stop()

    def _on_signal(self, frame: FrameType | None) -> None:
        self._sample(frame, 0)
        self._timer.set(self.samples.until_due)

    def _run(self) -> None:
        while not self._is_over.acquire(timeout=max(self.samples.until_due, 0) + _GRACE_SECONDS):
            frame = sys._current_frames().get(self._target)
            # In our own code it may be about to answer the signal.
            if frame and not is_ours(frame.f_code):
                self._sample(frame, _GRACE_SECONDS / 2)
            del frame

    def _sample(self, frame: FrameType | None, late: float) -> None:
        if self._turn.acquire(blocking=False):
            try:
                if self.samples.until_due <= -late:
                    self.samples.add(frame, True)
            finally:
                self._turn.release()


def start(is_detailed: bool) -> ThreadSampler | SignalSampler:
    sampler: ThreadSampler | SignalSampler = ThreadSampler()
    if is_detailed:
        with contextlib.suppress(OSError, ValueError):
            sampler = SignalSampler()
    sampler.start()
    return sampler
