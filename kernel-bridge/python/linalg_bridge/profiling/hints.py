"""Asking the explainer about a slow call for which it may know a much faster rewrite."""

from __future__ import annotations

import ast
import collections
import contextlib
import functools
import json
import re
from typing import TYPE_CHECKING, Any

from .. import node
from ..failures.calls.site import Site
from ..interception.frames import is_library, is_stand_in
from ..interception.lines import Lines
from .instructions import operand_at
from .samplers import Place, Stack

if TYPE_CHECKING:
    from .. import _protocol as protocol

#: A rewrite could save little of a call with less of the cell's time.
_LEAST_SHARE = 0.25


class Hints:
    """One kernel's. Each is given once, and a call that got none is not tried again."""

    def __init__(self) -> None:
        self._given: set[str] = set()
        self._tried: set[tuple[str, str]] = set()

    def about(
        self, stacks: list[Stack], lines: Lines, source: str, mode: protocol.Mode
    ) -> list[protocol.Fix]:
        hints = []
        for place, seconds in _slow_places(stacks):
            operand = operand_at(place)
            if not operand or operand.is_product or not operand.names:
                continue
            name = str(getattr(operand.value, "__name__", operand.names[-1]))
            for rewrite in _rewrites():
                if (
                    rewrite["name"] not in self._given
                    and re.fullmatch(rewrite["callee"], name.removeprefix("linalg_"))
                    and (site := _site_of(place, lines, source, rewrite))
                    and (hint := self._ask(rewrite["name"], site, seconds, mode))
                ):
                    self._given.add(rewrite["name"])
                    hints.append(hint)
        return hints

    def _ask(
        self, rewrite: str, site: Site, seconds: float, mode: protocol.Mode
    ) -> protocol.Fix | None:
        from ..failures.calls.failed_call import FailedCall
        from ..failures.explainer import ask

        call = FailedCall.at([site], "slow", None)
        if call is None:
            return None
        call.record["mayHaveChanged"] = _is_changed_since(site)
        # The same call on operands of the same shapes would fare alike.
        key = rewrite, json.dumps(call.record["expressions"])
        if key in self._tried:
            return None
        self._tried.add(key)
        statement = call.record["statement"]
        ran_once = statement is not None and not statement["isInLoop"]
        inquiry: protocol.SlowInquiry = {
            "type": "slow",
            "rewrite": rewrite,
            "held": call.held(None, False),
            "mode": mode,
            "seconds": seconds if ran_once and not _is_repeated(site) else None,
        }
        return ask(inquiry, call).get("hint")


def _slow_places(stacks: list[Stack]) -> list[tuple[Place, float]]:
    places: dict[tuple[int, int], Place] = {}
    seconds: dict[tuple[int, int], float] = collections.defaultdict(float)
    for stack in stacks:
        users = (
            each
            for each in stack.places
            if not is_library(each.code.co_filename) and not is_stand_in(each.code)
        )
        if place := next(users, None):
            places[key := (id(place.code), place.instruction)] = place
            seconds[key] += stack.seconds
    least = _LEAST_SHARE * sum(each.seconds for each in stacks)
    return [(places[key], each) for key, each in seconds.items() if each >= least]


def _site_of(place: Place, lines: Lines, source: str, rewrite: dict[str, Any]) -> Site | None:
    is_timed = place.code.co_filename.startswith(("<timed", "<magic-timeit"))
    body = source.splitlines(keepends=True)[lines.body :] if is_timed and lines.body else None
    site = Site.of_past(place.code, place.instruction, place.shared, body)
    call = site.operation
    if not isinstance(call, ast.Call) or not re.search(rewrite["cell"], source + ast.unparse(call)):
        return None
    if not rewrite["isInProduct"]:
        return site
    match site.path[-3:-1]:
        case [outer, ast.BinOp(left, ast.MatMult())] if left is call and not _is_product(outer):
            del site.path[-1:]
        case [ast.Call(callee), ast.Attribute(attr="dot") as method] if callee is method:
            del site.path[-2:]
        case [_, ast.Call(ast.Attribute(attr="dot" | "matmul"), [left, _])] if left is call:
            del site.path[-1:]
        case [_, ast.Assign([ast.Name(name)])] if re.search(rf"\b{name}\s*@", source):
            pass
        case parents if not any(map(_is_product, parents)):
            return None
    # In a longer product the call itself stands for it, and gets its hint in words.
    return site


def _is_product(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult)


def _is_repeated(site: Site) -> bool:
    return site.code.co_filename.startswith("<magic-timeit")


def _is_changed_since(site: Site) -> bool:
    """Whether the statement itself, or one after it, assigns to something that it reads."""
    whole = site.whole_statement
    if whole is None:
        return False
    read = {
        each.id
        for each in ast.walk(whole)
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)
    }
    targets = (
        each
        for each in ast.walk(site.path[0])
        if isinstance(each, ast.Name | ast.Attribute | ast.Subscript)
        and not isinstance(each.ctx, ast.Load)
        and each.lineno >= whole.lineno
    )
    owners = map(_owner, targets)
    return not read.isdisjoint(each.id for each in owners if isinstance(each, ast.Name))


def _owner(target: ast.expr) -> ast.expr:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target


@functools.cache
def _rewrites() -> list[dict[str, Any]]:
    with contextlib.suppress(OSError):
        return list(json.loads((node.BUNDLE / "rewrites.json").read_bytes()))
    return []
