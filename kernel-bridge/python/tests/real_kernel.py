"""Driving a real ipykernel."""

import ast
import os
import queue
import re
import textwrap
import time
from dataclasses import dataclass, field
from pathlib import Path

from jupyter_client import KernelManager

REPORT = "application/vnd.linalg-bridge.report.v1+json"
CARD = "application/vnd.linalg-bridge.explanation.v1+json"


@dataclass
class Run:
    status: str = ""
    result: str | None = None
    stdout: str = ""
    stderr: str = ""
    traceback: str = ""
    displays: list = field(default_factory=list)
    #: The types of its outputs and clears, in order.
    sequence: list = field(default_factory=list)

    @property
    def reports(self):
        return [bundle[REPORT] for bundle in self.displays if REPORT in bundle]

    @property
    def cards(self):
        return [bundle[CARD] for bundle in self.displays if CARD in bundle]

    @property
    def card(self):
        (card,) = self.cards
        return card

    @property
    def calls(self):
        (report,) = self.reports
        return [(call["function"], call["line"], call["backend"]) for call in report["calls"]]


class KernelDiedError(RuntimeError):
    pass


class Kernel:
    def __init__(self, folder, kernel_id="test", **environment):
        self.manager = KernelManager(connection_file=str(folder / f"kernel-{kernel_id}.json"))
        inherited = {key: value for key, value in os.environ.items() if "PYTEST" not in key}
        own = {"IPYTHONDIR": str(folder), "PYTHONPATH": str(Path(__file__).parent)}
        self.manager.start_kernel(cwd=str(folder), env={**inherited, **own, **environment})
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(timeout=60)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    def run(self, source, on_stdout=None, seconds=120, verbatim=False, **options):
        run = Run()

        def collect(message):
            kind, content = message["msg_type"], message["content"]
            if kind not in ("status", "execute_input"):
                run.sequence.append(kind)
            if kind == "stream":
                setattr(run, content["name"], getattr(run, content["name"]) + content["text"])
                if on_stdout and content["name"] == "stdout":
                    on_stdout(content["text"])
            elif kind == "execute_result":
                run.result = content["data"]["text/plain"]
            elif kind == "display_data":
                run.displays.append(content["data"])
            elif kind == "error":
                run.traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(content["traceback"]))

        deadline = time.monotonic() + seconds
        source = source if verbatim else textwrap.dedent(source).lstrip("\n")
        request = self.client.execute(source, stop_on_error=False, **options)
        for message in self._answers(self.client.get_iopub_msg, request, deadline):
            collect(message)
            if message["content"].get("execution_state") == "idle":
                break
        reply = next(self._answers(self.client.get_shell_msg, request, deadline))
        run.status = reply["content"]["status"]
        return run

    def _answers(self, receive, request, deadline):
        """Unlike `execute_interactive`, this notices a kernel that has died."""
        while time.monotonic() < deadline:
            try:
                message = receive(timeout=1)
            except queue.Empty:
                if not self.manager.is_alive():
                    raise KernelDiedError("The kernel died.") from None
            else:
                if message["parent_header"].get("msg_id") == request:
                    yield message
        raise TimeoutError("The cell did not end in time.")

    def value(self, expression):
        run = self.run(expression)
        assert run.status == "ok", run.traceback
        return ast.literal_eval(run.result)
