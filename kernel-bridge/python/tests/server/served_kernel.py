"""A kernel of a live server, and what that server says of its death."""

import json
import textwrap
from pathlib import Path

from jupyter_client import BlockingKernelClient
from live_server import wait_for

from linalg_bridge.platform import system

QUICK = "c.KernelRestarter.time_to_dead = 0.2\nc.KernelRestarter.restart_limit = 100"


class ServedKernel:
    def __init__(self, server):
        self.server = server
        self.id = server.request("POST", "api/kernels", json={"path": ""}).json()["id"]
        self.folder = Path(system.private_folder(str(server.runtime_dir)))

    def start(self, source, wait=False, silent=False):
        client = BlockingKernelClient()
        client.load_connection_file(self.server.runtime_dir / f"kernel-{self.id}.json")
        # A kernel that is slow to start would miss a heartbeat, and pass for dead.
        client.start_channels(hb=False)
        client.wait_for_ready(60)
        client.execute(textwrap.dedent(source), silent, reply=wait, timeout=60)
        return client

    def run(self, source):
        self.start(source, wait=True).stop_channels()

    def outputs(self, source):
        client, messages = self.start("", wait=True), []
        client.execute_interactive(source, timeout=60, output_hook=messages.append)
        client.stop_channels()
        return [
            each["content"] for each in messages if each["msg_type"] in ("stream", "display_data")
        ]

    def die(self, source):
        with self.server.events() as stream:
            stream.recv()
            client = self.start(source)
            try:
                event = next_death(stream)
            finally:
                client.stop_channels()
        assert event["kernelId"] == self.id
        return event["explanation"]

    def shut_down(self):
        self.server.request("DELETE", f"api/kernels/{self.id}")
        wait_for(lambda: not any(path.exists() for path in self.files))

    @property
    def files(self):
        return [self.folder / f"{self.id}.{each}" for each in ("pipe", "stderr", "stacks")]


def next_death(stream):
    return wait_for(lambda: (event := json.loads(stream.recv()))["type"] == "death" and event)


def told(explanation):
    parts = [f"{each['text']} {each.get('quote', '')}" for each in explanation["evidence"]]
    return " ".join([explanation["summary"], *parts])
