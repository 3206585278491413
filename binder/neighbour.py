"""Another user of the simulated GPU. It takes nearly all the memory, as some frameworks do."""

import ctypes
import os
import subprocess
import sys

#: Room for one more context, and for no handle beside it.
LEFT_MIB = 140


class Neighbour:
    """A process that holds the memory until `leave()`, the next neighbour or this kernel's end."""

    _latest: "Neighbour | None" = None

    def __init__(self) -> None:
        if "SIMULATED_GPU_STATE" not in os.environ:
            raise RuntimeError("This needs the simulated GPU: use `npm start`, with a C compiler.")
        if Neighbour._latest:
            Neighbour._latest.leave()
        Neighbour._latest = self
        self._process = subprocess.Popen(
            [sys.executable, __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        if not (self._process.stdout and self._process.stdout.readline()):
            raise RuntimeError("The GPU is already taken. Restart the kernel to free it.")

    def leave(self) -> None:
        if self._process.returncode is None:
            self._process.communicate()


def hold() -> None:
    cuda = ctypes.CDLL("libcuda.so.1")
    context, address, free, total = (ctypes.c_uint64() for _ in range(4))
    failed = (
        cuda.cuInit(0)
        or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
        or cuda.cuCtxSetCurrent(context)
        or cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
        or cuda.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(free.value - LEFT_MIB * 2**20))
    )
    if not failed:
        print("holding", flush=True)
        sys.stdin.read()
        cuda.cuMemFree_v2(address)


# A kernel's descendants count as its notebook, so the holder is an orphan.
if __name__ == "__main__" and os.fork() == 0:
    hold()
