"""What the bridge has decided in advance, saved when it was built."""

from __future__ import annotations

import functools
import json
import os
from typing import Any, Literal, NamedTuple, TypedDict

from .node import BUNDLE, command
from .signals import heeding


class Threshold(NamedTuple):
    """``IThreshold`` in the bridge's ``operations/support/definition.ts``."""

    small: float
    ask_from: float
    wait_from: float


class Backend(NamedTuple):
    """From its manifest, and from the operations that it serves."""

    device: Literal["cpu", "gpu"]
    #: Python expressions, by the library that they need and then by title.
    self_tests: dict[str, dict[str, str]]
    #: The library on which it runs multigrid.
    iterates_on: str | None


class Weighing(TypedDict):
    """From the bridge's ``protocol/cost.ts``."""

    references: dict[str, dict[str, Any]]
    margin: float
    risk: float
    leaseSeconds: float


#: Only an empty call stays.
NO_THRESHOLD = Threshold(1, 1, 1)


@functools.cache
@heeding
def _policy() -> dict[str, Any]:
    try:
        policy: dict[str, Any] = json.loads((BUNDLE / "policy.json").read_bytes())
    except OSError:
        # Every call then asks for the bridge, and reports that it is missing.
        return {"backends": [], "thresholds": {}}
    return policy


@functools.cache
def threshold(kind: str) -> Threshold:
    sizes = _policy()["thresholds"].get(kind)
    if sizes is None:
        return NO_THRESHOLD
    return Threshold(*(sizes[name] or float("inf") for name in ("small", "askFrom", "waitFrom")))


def is_forced(kind: str) -> bool:
    """The user wants multigrid tried on every sparse solve, however small."""
    method = os.environ.get("LINALG_BRIDGE_METHOD", "") if kind == "sparse-solve" else ""
    return method.strip().lower() == "multigrid"


@functools.cache
def backends() -> dict[str, Backend]:
    """By name, in order of preference."""
    return {
        each["name"]: Backend(each["device"], each["selfTests"], each["iteratesOn"])
        for each in _policy()["backends"]
    }


def weighing() -> Weighing:
    """Raises `BridgeError` where the bridge is not built."""
    if "weighing" not in _policy():
        command("bridge")
    rules: Weighing = _policy()["weighing"]
    return rules
