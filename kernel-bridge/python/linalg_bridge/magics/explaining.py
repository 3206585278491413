"""``%explain`` and ``%%explain``."""

import ast
import re
import sys
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.display import publish_display_data

from .. import node
from ..errors import BridgeError
from ..failures.watcher import Watcher

if TYPE_CHECKING:
    from .._protocol import Answer

_NO_CAUSE = "No known cause fits this error."


@magics_class
class ExplainMagics(Magics):
    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.watcher = Watcher(shell)

    @no_var_expand
    @line_cell_magic
    def explain(self, line: str, cell: str | None = None) -> None:
        """Explain a failure: its cause, the evidence and the fix.

        %explain          the last error or warning
        %explain A [b]    a matrix, and its right-hand side; or an exception, or text
        %explain --longer [A [b]]   the same, or the last diagnosis, with more time
        %explain on|off   whether failures get cards
        %%explain         the text that is pasted below
        """
        words = _words(line) if cell is None else [line]
        if cell is None and words in (["on"], ["off"]):
            self.watcher.switch(words == ["on"])
            return
        try:
            answer = self._answer(words, cell)
        except (BridgeError, TypeError, ValueError) as error:
            raise UsageError(str(error)) from None
        if "bundle" in answer:
            publish_display_data(dict(answer["bundle"]))
        else:
            print(answer.get("remark", _NO_CAUSE))

    def needs_browser(self, switch: bool | None = None) -> bool:
        """For JupyterLab: apply its setting, and say whether it must make the cards itself."""
        if switch is not None:
            self.watcher.switch(switch)
        try:
            node.command("explainer")
        except BridgeError:
            return self.watcher.is_on
        return False

    def _answer(self, words: list[str], cell: str | None) -> "Answer":
        from ..failures.inquiries import about_unfinished
        from ..failures.public import answer_for, answer_for_matrix

        if cell is not None:
            return answer_for(" ".join(words) + "\n" + cell)
        is_patient = words[:1] == ["--longer"]
        words = words[is_patient:]
        if is_patient and all(_is_token(word, self._shell.user_ns) for word in words):
            return about_unfinished(words[0] if words else None)
        if not words:
            return self._about_latest()
        if len(words) > 2:
            raise ValueError("%explain takes a matrix's name, and at most one more.")
        values = [self._lookup(word) for word in words]
        first = values[0]
        if isinstance(first, BaseException | str):
            return answer_for(first)
        nodes = (ast.parse(word, mode="eval").body for word in words)
        operands = list(zip(nodes, values, strict=True))
        return answer_for_matrix(operands, self._shell.user_ns, is_patient=is_patient)

    def _about_latest(self) -> "Answer":
        from ..failures.explainer import ask
        from ..failures.inquiries import about_past
        from ..failures.public import answer_for

        error = getattr(sys, "last_value", None)
        # A card has the evidence of its moment, and may be of a warning since the error.
        if self.watcher.latest and self.watcher.latest[1] == id(error):
            return about_past(self.watcher.latest[0])
        if error is None and (death := self.watcher.recorder.last_death):
            return ask({"type": "death", "death": death})
        return {"remark": "There has been no error."} if error is None else answer_for(error)

    def _lookup(self, name: str) -> Any:
        try:
            return self._shell.ev(name)
        except Exception as error:
            raise ValueError(f"%explain cannot read {name!r}: {error}.") from None


def _is_token(word: str, variables: dict[str, Any]) -> bool:
    """Whether it names a diagnosis, as a card's button does."""
    return bool(re.fullmatch("[0-9a-f]{8}", word)) and word not in variables


def _words(line: str) -> list[str]:
    """Split at commas and spaces, but not within brackets or quotes, as in ``K[free][:, free]``."""
    words, depth = [""], 0
    for piece in re.findall(r"""'[^']*'|"[^"]*"|#.*|.""", line):
        depth += (piece in "([{") - (piece in ")]}")
        if depth <= 0 and (piece == "," or piece.isspace()):
            words.append("")
        elif not piece.startswith("#"):
            words[-1] += piece
    return [word for word in words if word]


def _loaded(shell: InteractiveShell) -> ExplainMagics | None:
    magics: ExplainMagics | None = shell.magics_manager.registry.get(ExplainMagics.__name__)
    return magics


def is_on(shell: InteractiveShell) -> bool:
    magics = _loaded(shell)
    return magics is not None and magics.watcher.is_on


def load(shell: InteractiveShell) -> None:
    """A second call does nothing."""
    if _loaded(shell) is None:
        magics = ExplainMagics(shell)
        shell.register_magics(magics)
        magics.watcher.attach()


def unload(shell: InteractiveShell) -> None:
    if magics := _loaded(shell):
        magics.watcher.detach()
        del shell.magics_manager.registry[ExplainMagics.__name__]
        for table in shell.magics_manager.magics.values():
            table.pop("explain", None)
