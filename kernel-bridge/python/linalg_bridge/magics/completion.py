"""What Tab offers after ``%%linalg`` and ``%linalg``."""

from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from ..flags import FLAGS
from ..options import MODES

_NAMES = ("%%linalg", "%linalg")


def attach(shell: InteractiveShell) -> None:
    for name in _NAMES:
        shell.set_hook("complete_command", _complete, str_key=name)


def detach(shell: InteractiveShell) -> None:
    for name in _NAMES:
        shell.strdispatchers["complete_command"].strs.pop(name, None)


def _complete(_: InteractiveShell, event: Any) -> list[str]:
    name, *given = event.text_until_cursor.removesuffix(event.symbol).split() or [""]
    if name == "%linalg" and given[:1] != ["on"]:
        return [] if given else ["on", "off"]
    if name not in _NAMES or given[-1:] == ["--device"]:
        return []
    modes = [] if MODES.keys() & given else [*MODES]
    return [each for each in [*modes, *(flag.split()[0] for flag in FLAGS)] if each not in given]
