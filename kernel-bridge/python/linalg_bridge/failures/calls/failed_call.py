"""A failed call, held so that the explainer can ask for its values."""

from __future__ import annotations

import ast
import builtins
import contextlib
import itertools
import os
import pickle
import sys
import weakref
from collections.abc import Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

from ... import adapters, platform
from ...libraries.arrays import adapter_for, adapter_of, maker_of
from ...platform.interface import MemoryFile
from . import copies
from .arguments import Received, is_callee, is_refused, received_by
from .expressions import Expressions
from .labels import labels_for
from .lookup import UNKNOWN, Lookup, module_of
from .matrix_copy import append, copy_matrix, count_non_finite
from .quiet import quietly
from .rest import rest_of
from .site import Site
from .values import is_array

if TYPE_CHECKING:
    from ... import _protocol as protocol

    How = Literal["error", "warning", "silence", "asked", "slow"]

_MOST_INNER = 12
#: What goes wrong with an operand that cannot be read, such as a traced or deleted array.
_UNREADABLE = (AttributeError, MemoryError, OSError, RuntimeError, TypeError, ValueError)


class FailedCall:
    def __init__(self, table: Expressions, root: int, how: How, shared: dict[str, Any]) -> None:
        self._table = table
        self._shared = shared
        self._site: Site | None = None
        self._frozen: dict[int, bytes] | None = None
        self._bound: dict[str, Any] = {}
        self._memory: MemoryFile | None = None
        self.record: protocol.FailedCall = {
            "expressions": table.records,
            "root": root,
            "inner": [],
            "how": how,
            "raised": [],
            "statement": None,
            "within": None,
            "mayHaveChanged": False,
            "names": _names(shared),
        }

    @classmethod
    def at(
        cls, sites: Sequence[Site], how: How, raised: type | None, heard: Received | None = None
    ) -> FailedCall | None:
        """`sites` run outwards. `heard` is a library's call whose frame is not among them."""
        at = next((at for at, site in enumerate(sites) if _is_call(site)), len(sites))
        site = sites[at] if at < len(sites) else None
        beneath = [each for each in sites[:at] if adapter_for(each.module)]
        node = site and site.operation
        shared = next((each.shared for each in sites if each.module == "__main__"), {})
        with quietly():
            table = Expressions(site, shared)
            if (
                raised is TypeError
                and isinstance(node, ast.Call)
                and is_refused(node, table.lookup(node.func))
            ):
                return None
            inner = [heard] if heard else [received_by(each) for each in beneath[:_MOST_INNER]]
            if node:
                root = table.add_operation(node, _arguments(node, table.lookup, sites[:at], heard))
            elif inner:
                root = table.add_received(heard or received_by(beneath[-1]))
            else:
                return None
            call = cls(table, root, how, shared)
            if (assembled := table.add_assembled(root)) is not None:
                call.record["assembled"] = assembled
            call.record["inner"] = [table.add_received(each) for each in inner]
        call.record["raised"] = [base.__name__ for base in raised.__mro__] if raised else []
        if site:
            call._place(site)
        return call

    @classmethod
    def asked(
        cls, operands: Sequence[tuple[ast.expr | None, Any]], site: Site | None, shared: Any
    ) -> FailedCall:
        """A diagnosis on demand, of values with the expressions that gave them."""
        with quietly():
            table = Expressions(site, shared)
            root = table.add_asked(operands)
        call = cls(table, root, "asked", shared)
        if all(node for node, _ in operands) and not (site and not site.is_in_notebook):
            call.record["statement"] = {"before": "", "after": "", "isInLoop": False}
        return call

    def _place(self, site: Site) -> None:
        self._site = site
        self.record["within"] = site.function
        if isinstance(site.operation, ast.AugAssign):
            self.record["updated"] = site.text_of(site.operation.target)
        statement = site.statement()
        names = self._names_read() if statement else set()
        if names <= {*self._shared, *vars(builtins)}:
            self.record["statement"] = statement
            if statement:
                with quietly():
                    statement["rest"] = rest_of(site.path, self._table)
            self._bound = {name: self._shared.get(name) for name in names}

    def _names_read(self) -> set[str]:
        """By the statement, but for those that it binds itself."""
        whole = self._site and self._site.whole_statement
        nodes = [*ast.walk(whole)] if whole else []
        own = {each.arg for each in nodes if isinstance(each, ast.arg)}
        loops = (each.target for each in nodes if isinstance(each, ast.comprehension))
        own |= {each.id for loop in loops for each in ast.walk(loop) if isinstance(each, ast.Name)}
        names = (each for each in nodes if isinstance(each, ast.Name))
        return {each.id for each in names if isinstance(each.ctx, ast.Load)} - own

    def freeze(self) -> None:
        """Keep the values as they are, since the cell will run on."""
        self._frozen = self._pickles()
        values = enumerate(self._table.values)
        if any(is_array(each) and at not in self._frozen for at, each in values):
            self.record["mayHaveChanged"] = True
        # The frames would keep all their variables alive.
        if self._site:
            self._site.frame = None

    def settle(self) -> None:
        """The cell has ended, and the statement can run again only if it would read the same."""
        self.record["names"] = _names(self._shared)
        is_rebound = any(self._shared.get(name) is not each for name, each in self._bound.items())
        with quietly():
            is_edited = any(
                copies.pickled(self._table.values[at], len(kept)) != kept
                for at, kept in (self._frozen or {}).items()
                if self._table.records[at]["text"] and is_array(self._table.values[at])
            )
        has_accumulated = self._site and isinstance(self._site.whole_statement, ast.AugAssign)
        if is_rebound or is_edited or has_accumulated:
            self.record["statement"] = None

    def held(self, token: str | None, is_patient: bool) -> protocol.HeldCall:
        paths = (each for each in sys.path if isinstance(each, str) and os.path.isabs(each))
        variables = {"PYTHONPATH": os.pathsep.join(paths), "CUDA_VISIBLE_DEVICES": ""}
        for adapter in adapters.imported():
            with contextlib.suppress(AttributeError):
                variables |= adapter.trial_variables(sys.modules[adapter.name])
        return {
            "call": self.record,
            "memory": self.memory.handle,
            "python": sys.executable,
            "variables": variables,
            "token": token,
            "isPatient": is_patient,
        }

    @property
    def memory(self) -> MemoryFile:
        """It lasts as long as this does."""
        if self._memory is None:
            self._memory = platform.system.memory_file("linalg-bridge-diagnosis")
            weakref.finalize(self, os.close, self._memory.descriptor)
        return self._memory

    def supply(self, want: protocol.Want) -> protocol.Supply:
        try:
            with quietly():
                return self._supply(want)
        except _UNREADABLE as error:
            if self.record["how"] == "asked" and want["wants"] == "matrix":
                raise
            return {"refusal": str(error)[:200]}

    def _supply(self, want: protocol.Want) -> protocol.Supply:
        if want["wants"] == "non-finite":
            return {"nonFinite": count_non_finite(self._value(want["expression"]))}
        if want["wants"] == "copies":
            pickles = self._pickles() if self._frozen is None else self._frozen
            return {
                "copies": {
                    str(at): (append([each], self.memory.descriptor), len(each))
                    for at, each in pickles.items()
                }
            }
        matrix = self._value(want["matrix"])
        side = None if want["rightSide"] is None else self._value(want["rightSide"])
        labels = labels_for(matrix, [*self._table.values, *[*self._shared.values()]])
        return {"matrix": copy_matrix(matrix, side, want, labels, self.memory.descriptor)}

    def _value(self, at: int) -> Any:
        if self._frozen and at in self._frozen:
            return pickle.loads(self._frozen[at])
        value = self._table.values[at]
        if adapter_of(value).is_lazy and self.record["how"] != "asked":
            raise TypeError("Reading it would compute it.")
        return value

    def _pickles(self) -> dict[int, bytes]:
        pickles, left = {}, copies.MOST_BYTES
        with quietly():
            for at, value in enumerate(self._table.values):
                record = self._table.records[at]
                is_wanted = value is not UNKNOWN and (record["text"] or is_array(value))
                if is_wanted and (found := copies.pickled(value, left)) is not None:
                    pickles[at] = found
                    left -= len(found)
        return pickles


def is_numerical(sites: Sequence[Site]) -> bool:
    """Whether the error came from a call of a numerical library, native or not."""
    if not sites:
        return False
    site = sites[0]
    if not site.is_users:
        *_, called = itertools.takewhile(lambda each: not each.is_users, sites)
        adapter = adapter_for(called.module)
        return bool(adapter and adapter.is_numerical)
    lookup = Lookup(site.variables())
    with quietly():
        match site.operation:
            case ast.Call(callee):
                adapter = adapter_for(module_of(lookup(callee)))
                return bool(adapter and adapter.is_numerical)
            case ast.BinOp(op=ast.MatMult()):
                return True
            case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
                return any(maker_of(lookup(each)).is_numerical for each in (left, right))
    return False


def _is_call(site: Site) -> bool:
    return site.is_users and site.operation is not None


def _arguments(
    node: ast.AST, lookup: Lookup, beneath: Sequence[Site], heard: Received | None
) -> Received | None:
    if not isinstance(node, ast.Call):
        return None
    function = lookup(node.func)
    if heard:
        is_same = (
            adapter_for(module_of(function)) and getattr(function, "__name__", "") == heard.name
        )
        return heard if is_same else None
    return received_by(beneath[-1]) if beneath and is_callee(beneath[-1], node, function) else None


def _names(shared: dict[str, Any]) -> dict[str, str | None]:
    return {
        name: vars(value).get("__name__") if type(value) is ModuleType else None
        for name, value in [*shared.items()]
        if isinstance(name, str) and not name.startswith("_")
    }
