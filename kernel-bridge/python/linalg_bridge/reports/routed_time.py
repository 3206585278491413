"""How long this process has waited for the bridge, in whatever scope and on whatever thread."""

import time

#: Calls that overlap count once.
seconds = 0.0
_counted_until = 0.0


def add(just_taken: float) -> None:
    global seconds, _counted_until
    now = time.perf_counter()
    seconds += min(just_taken, now - _counted_until)
    _counted_until = now
