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

from ..interception.frames import is_library, is_stand_in
from ..platform import system

#: A long cell needs no more.
_MOST_SAMPLES = 5000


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


class ThreadSampler:
    """It leaves the cell's thread alone, and so suits every cell. What it cannot tell stays vague.

    A thread gets the GIL most easily where another lets go of it, however briefly. Such a sample
    shows only the frames that have been there since an earlier one.
    """

    def __init__(self) -> None:
        self.samples = Samples(0.02)
        self._target = threading.get_ident()
        self._is_over = threading.Lock()
        self._is_over.acquire()
        self._thread = threading.Thread(target=self._run, name="linalg-bridge", daemon=True)
        # A limit may leave no room for a thread.
        with contextlib.suppress(RuntimeError):
            self._thread.start()

    def stop(self) -> None:
        self._is_over.release()
        if self._thread.is_alive():
            self._thread.join()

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


class SignalSampler:
    """The cell's own thread takes each sample, so short steps are told apart too."""

    def __init__(self) -> None:
        """Raises `OSError` where there is no such timer, and `ValueError` off the main thread."""
        self.samples = Samples(0.002)
        self._timer = system.sampling_timer(self._sample)
        self._timer.set(self.samples.until_due)

    def stop(self) -> None:
        self._timer.close()

    def _sample(self, frame: FrameType | None) -> None:
        self.samples.add(frame, True)
        self._timer.set(self.samples.until_due)


def start(is_detailed: bool) -> ThreadSampler | SignalSampler:
    if is_detailed:
        with contextlib.suppress(OSError, ValueError):
            return SignalSampler()
    return ThreadSampler()
