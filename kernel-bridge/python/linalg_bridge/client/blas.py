"""Which BLAS an array library has loaded."""

from __future__ import annotations

import contextlib
import functools
import importlib
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import threadpoolctl

if TYPE_CHECKING:
    from .. import _protocol as protocol


#: The name of a library that loads a BLAS.
Package = str

#: Threads for the bridge, in place of the limits that this process has.
granted_threads: int | None = None


def openblas_of(package: Package) -> protocol.Blas | None:
    """None if the package uses another library."""
    library = _library_of(package)
    if library is None or library.internal_api != "openblas":
        return None
    return {"path": library.filepath}


def threads_of(package: Package) -> int | None:
    """The present limit on the threads of the package's BLAS, where it has one."""
    if granted_threads:
        return granted_threads
    library = _library_of(package)
    return None if library is None else library.get_num_threads() or None


@functools.cache
def _library_of(package: Package) -> Any:
    importlib.import_module(f"{package}.linalg")
    with warnings.catch_warnings():
        # It warns of OpenMP conflicts, and routing must add no warning to a cell.
        warnings.simplefilter("ignore")
        loaded = threadpoolctl.ThreadpoolController().select(user_api="blas")
    # Another package may have brought MKL, so an OpenBLAS wins.
    libraries = loaded.select(internal_api="openblas").lib_controllers or loaded.lib_controllers
    by_folder = {Path(each.filepath).resolve().parent: each for each in libraries}
    # A wheel keeps its own copy in one of these; other builds share the system's.
    home = Path(importlib.import_module(package).__path__[0]).resolve()
    for folder in (home.with_name(f"{package}.libs"), home / ".dylibs"):
        if known := by_folder.get(folder.resolve()):
            return known
        # threadpoolctl goes by the start of a file's name, which some wheels have changed.
        for path in folder.glob("*openblas*"):
            with contextlib.suppress(OSError):
                return threadpoolctl.OpenBLASController(filepath=str(path))
    wheels = (".libs", ".dylibs")
    return next((each for at, each in by_folder.items() if not at.name.endswith(wheels)), None)


def thread_variables() -> dict[str, str]:
    """What makes the bridge's libraries use the granted threads."""
    names = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
    return dict.fromkeys(names, str(granted_threads)) if granted_threads else {}
