"""Making the user's relative paths absolute, for programs that run in another folder."""

import os
from collections.abc import Mapping

#: The variables that our programs, or their loader, read paths from.
_LISTS = ("PATH", "LD_LIBRARY_PATH")
_SINGLES = ("MKLROOT", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "XDG_CACHE_HOME", "HOME", "TMPDIR")


def _working_folder() -> list[str]:
    try:
        return [os.getcwd()]
    except FileNotFoundError:
        return []


_FIRST_FOLDER = _working_folder()


def _readings(path: str) -> list[str]:
    """From the working folder, then from the first one, which a `chdir` should not lose."""
    # The loader expands $ORIGIN, and Windows allows quotes.
    if not path or path.startswith(("$", '"')) or os.path.isabs(path):
        return [path]
    folders = dict.fromkeys(_working_folder() + _FIRST_FOLDER)
    return [os.path.join(folder, path) for folder in folders] or [path]


def absolute(path: str) -> str:
    readings = _readings(path)
    return next(filter(os.path.exists, readings), readings[0])


def with_absolute_paths(variables: Mapping[str, str]) -> dict[str, str]:
    changed = dict(variables)
    for name in changed.keys() & _SINGLES:
        changed[name] = absolute(changed[name])
    for name in changed.keys() & _LISTS:
        entries = changed[name].split(os.pathsep)
        changed[name] = os.pathsep.join(each for entry in entries for each in _readings(entry))
    if preloaded := changed.get("LD_PRELOAD"):
        # The loader searches for a bare name.
        entries = preloaded.replace(":", " ").split()
        changed["LD_PRELOAD"] = ":".join(
            absolute(each) if "/" in each else each for each in entries
        )
    return changed
