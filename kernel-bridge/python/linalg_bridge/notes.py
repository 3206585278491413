"""The small files that kernels and servers leave each other, in a private folder."""

import contextlib
import json
import os

from .platform import system


def write(runtime_dir: str, name: str, record: object) -> None:
    """No reader sees half of it. Where it cannot be written, the panel only knows less."""
    with contextlib.suppress(OSError):
        path = path_of(runtime_dir, name)
        descriptor = os.open(f"{path}.new", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with open(descriptor, "w") as draft:
            draft.write(json.dumps(record))
        system.replace_file(f"{path}.new", path)


def read(runtime_dir: str, name: str) -> object:
    """None if there is no such note."""
    with contextlib.suppress(OSError, ValueError), open(path_of(runtime_dir, name)) as note:
        return json.load(note)
    return None


def remove(runtime_dir: str, name: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path_of(runtime_dir, name))


def of_mode(kernel_id: str) -> str:
    """The name under which a kernel keeps the panel's mode for its restarts."""
    return f"{kernel_id}.mode"


def path_of(runtime_dir: str, name: str) -> str:
    return os.path.join(system.private_folder(runtime_dir), name)
