"""A program that tries fixes on pickled operands, in the memory file that its argument names.

It is a process of its own so that it can be stopped, or crash, and so that it has none of the
user's functions, random state or GPU.
"""

from __future__ import annotations

import ast
import faulthandler
import json
import math
import mmap
import os
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ...libraries.arrays import library_of, on_host, shape_of
from ...platform import system

if TYPE_CHECKING:
    from ... import _protocol as protocol

#: In case whoever would stop it has gone.
_LONGEST_SECONDS = 600


def main() -> None:
    faulthandler.dump_traceback_later(_LONGEST_SECONDS, exit=True)
    descriptor = system.open_handle(sys.argv[1])
    # Libraries print too.
    with os.fdopen(os.dup(1), "w") as answers, open(descriptor, "rb") as file:
        os.dup2(2, 1)
        places = json.loads(sys.stdin.buffer.readline())
        # The kernel shares the descriptor's position, so it must not be moved.
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

        def load(at: int) -> Any:
            offset, length = places[str(at)]
            return pickle.loads(memory[offset : offset + length])

        for line in sys.stdin.buffer:
            for progress in _run(json.loads(line), load):
                print(json.dumps(progress), file=answers, flush=True)


def _run(trial: protocol.Trial, load: Callable[[int], Any]) -> Iterator[protocol.TrialProgress]:
    try:
        scope = {f"_{at}": load(at) for at in trial["values"]}
        exec("\n".join(trial["imports"]), scope)
    except Exception:
        yield {"type": "unloadable"}
        return
    yield {"type": "loaded"}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            seconds = _timed(trial["code"], scope)
            arrays = list(_arrays_in(scope["result"]))
            figures = [float(each) for each in scope.get("figures", [])]
        except Exception:
            yield {"type": "raised"}
            return
    shape = shape_of(scope["result"])
    yield {
        "type": "ran",
        "warnings": sorted({each.category.__name__ for each in caught}),
        "isFinite": all(np.isfinite(each).all() for each in arrays) if arrays else None,
        "shape": [side or 0 for side in shape] if shape else None,
        "figures": [each if math.isfinite(each) else None for each in figures],
        "seconds": seconds,
    }


def _timed(code: str, scope: dict[str, Any]) -> float:
    """Run it all. Returns the time until there was a result."""
    start, seconds = time.perf_counter(), 0.0
    for statement in ast.parse(code).body:
        exec(compile(ast.Module([statement], []), "<trial>", "exec"), scope)
        if "result" in scope and not seconds:
            seconds = time.perf_counter() - start
    return seconds


def _arrays_in(result: Any) -> Iterator[Any]:
    if isinstance(result, tuple):
        for each in result:
            yield from _arrays_in(each)
    elif library_of(result):
        array = on_host(result)
        array = array if isinstance(array, np.ndarray) else array.data
        if array.dtype.kind in "biufc":
            yield array


if __name__ == "__main__":
    main()
