"""``%%linalg``, ``%linalg`` and ``%devices``."""

from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, line_cell_magic, line_magic, magics_class
from IPython.display import publish_display_data

from ..flags import split
from ..interception.frames import hide_our_frames
from . import completion, explaining
from .arguments import USAGE, options_of
from .cells import RoutedCells
from .note import Note
from .panel import PanelRequests


@magics_class
class LinalgMagics(Magics):
    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self.cells = RoutedCells(shell)
        self.note = Note(self.cells)
        self.panel = PanelRequests(self.cells, self.note)

    @line_cell_magic
    def linalg(self, line: str, cell: str | None = None) -> Any:
        try:
            if cell is not None:
                return self.cells.run_nested(options_of(split(line)), cell)
            match split(line):
                case ["on", *words]:
                    self.cells.turn_on(options_of(words))
                case ["off"]:
                    self.cells.turn_off()
                case _:
                    raise UsageError(
                        f"%linalg takes `on` with a mode and flags, or `off`.\n{USAGE}"
                    )
        except BaseException as error:
            hide_our_frames(error)
            raise

    linalg.__doc__ = f"Run NumPy and SciPy calls in the compute bridge.\n\n{USAGE}"

    @line_magic
    def devices(self, line: str) -> None:
        """Show the GPUs and the host, and who holds their memory. In JupyterLab it stays live."""
        from .devices import devices_bundle

        if split(line):
            raise UsageError("%devices takes no arguments.")
        self.note.update()
        publish_display_data(devices_bundle())


def _loaded(shell: InteractiveShell) -> LinalgMagics | None:
    magics: LinalgMagics | None = shell.magics_manager.registry.get(LinalgMagics.__name__)
    return magics


def load(shell: InteractiveShell) -> None:
    """A second call does nothing."""
    if _loaded(shell) is None:
        magics = LinalgMagics(shell)
        shell.register_magics(magics)
        magics.cells.attach()
        shell.events.register("post_run_cell", magics.note.after_cell)
        shell.Completer.custom_matchers.append(completion.complete)
        explaining.load(shell)


def for_panel() -> PanelRequests:
    """What the browser's silent requests call. It loads the magics where no start-up file has."""
    shell = InteractiveShell.instance()
    load(shell)
    magics = _loaded(shell)
    assert magics is not None
    return magics.panel


def unload(shell: InteractiveShell) -> None:
    explaining.unload(shell)
    if magics := _loaded(shell):
        magics.cells.detach()
        shell.Completer.custom_matchers.remove(completion.complete)
        shell.events.unregister("post_run_cell", magics.note.after_cell)
        magics.note.remove()
        del shell.magics_manager.registry[LinalgMagics.__name__]
        for table in shell.magics_manager.magics.values():
            table.pop("linalg", None)
            table.pop("devices", None)
