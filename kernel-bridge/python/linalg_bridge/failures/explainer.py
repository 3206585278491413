"""Asking the explainer, a program that runs once for each question."""

from __future__ import annotations

import contextlib
import functools
import json
import subprocess
import tempfile
import threading
from typing import TYPE_CHECKING, Any, cast

from .. import node
from ..errors import BridgeError
from ..platform.descriptors import above_standard

if TYPE_CHECKING:
    from .. import _protocol as protocol
    from .calls.failed_call import FailedCall


MIME_TYPE = "application/vnd.linalg-bridge.explanation.v1+json"
#: It keeps its own, far shorter, deadlines. This is for a machine that has stalled.
_LONGEST_SECONDS = 600


def may_explain(text: str) -> bool:
    """A cheap test, so that an unrelated error starts no process."""
    plain = " ".join(text.lower().split())
    return bool(plain) and any(phrase in plain for phrase in _triggers())


def ask(inquiry: protocol.Inquiry, call: FailedCall | None = None) -> protocol.Answer:
    """Raises `BridgeError` when the program cannot run. It may want values of the `call`."""
    with contextlib.ExitStack() as files:
        with above_standard():
            printed = files.enter_context(tempfile.TemporaryFile())
        try:
            with node.running(
                node.command("explainer"),
                *([call.memory.handle] if call else []),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=printed,
            ) as process:
                answer = _converse(process, inquiry, call)
        except OSError as error:
            raise BridgeError("bridge-failed", f"The explainer did not run: {error}.") from None
        if answer is None:
            printed.seek(0)
            said = printed.read().decode(errors="replace")[-1000:].strip()
            raise BridgeError("bridge-failed", f"The explainer failed: {said}")
    return answer


def _converse(
    process: subprocess.Popen[bytes], inquiry: protocol.Inquiry, call: FailedCall | None
) -> protocol.Answer | None:
    assert process.stdin
    assert process.stdout
    message: Any = inquiry
    watchdog = threading.Timer(_LONGEST_SECONDS, process.kill)
    watchdog.start()
    try:
        while True:
            process.stdin.write(json.dumps(message).encode() + b"\n")
            process.stdin.flush()
            line = process.stdout.readline()
            if not line.endswith(b"\n"):
                return None
            reply = json.loads(line)
            if not (call and "wants" in reply):
                return cast("protocol.Answer", reply)
            message = call.supply(reply)
    finally:
        watchdog.cancel()


def record_of(answer: protocol.Answer) -> protocol.Explanation | None:
    record: protocol.Explanation | None = answer.get("bundle", {}).get(MIME_TYPE)
    return record


@functools.cache
def _triggers() -> list[str]:
    try:
        return list(json.loads((node.BUNDLE / "triggers.json").read_bytes()))
    except OSError:
        return []
