"""A real Jupyter server with a token and a base URL, and a stand-in for a bridge."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import requests
import websocket

TOKEN = "a-token-for-tests"
CREDENTIALS = {"Authorization": f"token {TOKEN}"}
BASE_URL = "/user/someone/"

STATUS = {
    "mode": "auto",
    "devices": [],
    "backends": [{"name": "mkl", "state": "ready", "calls": 3}],
    "handles": [],
    "bridge": {"pid": 1},
    "workers": [],
    "cache": {"budget": 100, "bytes": 0, "entries": []},
    "lastCall": None,
}


def wait_for(find, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "The awaited condition never held."
        time.sleep(0.05)
    return found


class LiveServer:
    def __init__(self, folder, config="", environment=None):
        # Longer than a socket address may be.
        self.runtime_dir = folder / ("runtime-" + "x" * 120)
        self.log = folder / "server.log"
        (folder / "jupyter_server_config.py").write_text(config)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = self.port = probe.getsockname()[1]
        self.address = f"127.0.0.1:{port}{BASE_URL}"
        self.http = requests.Session()
        self.http.trust_env = False
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [
                    *(sys.executable, "-m", "jupyter_server", "--allow-root"),
                    *("--ip=127.0.0.1", f"--port={port}", "--port-retries=0"),
                    f"--IdentityProvider.token={TOKEN}",
                    f"--ServerApp.base_url={BASE_URL}",
                    "--ServerApp.allow_unauthenticated_access=False",
                ],
                cwd=folder,
                env={
                    **os.environ,
                    "JUPYTER_CONFIG_DIR": str(folder),
                    "JUPYTER_DATA_DIR": str(folder / "data"),
                    "JUPYTER_RUNTIME_DIR": str(self.runtime_dir),
                    **(environment or {}),
                },
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        try:
            wait_for(self._is_up)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        # The log announces the server before it listens.
        with contextlib.suppress(requests.ConnectionError):
            return self.request("GET", "api").ok

    def request(self, method, path, headers=CREDENTIALS, **options):
        self.http.cookies.clear()
        url = f"http://{self.address}{path}"
        return self.http.request(
            method, url, headers=headers, timeout=60, allow_redirects=False, **options
        )

    def status(self, headers=CREDENTIALS):
        return self.request("GET", "linalg-bridge/v1/status", headers)

    def events(self, headers=CREDENTIALS, **options):
        url = f"ws://{self.address}linalg-bridge/v1/events"
        # The client's own would ask for options that Wine lacks.
        connected = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        stream = websocket.create_connection(url, header=headers, socket=connected, **options)
        return contextlib.closing(stream)

    def monitors(self):
        """The process ids of this server's monitors."""
        tasks = Path(f"/proc/{self.process.pid}/task")
        children = [pid for task in tasks.iterdir() for pid in _read(task / "children").split()]
        return [int(pid) for pid in children if "monitor.cjs" in command_line(pid)]

    @contextlib.contextmanager
    def bridge(self, kernel_id):
        """Answers one monitor as a bridge does."""
        folder = self.runtime_dir / f"linalg-bridge-{os.geteuid()}"
        folder.mkdir(mode=0o700, exist_ok=True)
        with contextlib.chdir(folder):
            listener = socket.create_server("test.sock", family=socket.AF_UNIX)
        listener.settimeout(60)
        finished = threading.Event()

        def answer():
            with listener, listener.accept()[0] as monitor:
                monitor.sendall(json.dumps({"id": kernel_id, "status": STATUS}).encode() + b"\n")
                finished.wait()

        thread = threading.Thread(target=answer)
        thread.start()
        try:
            yield
        finally:
            (folder / "test.sock").unlink()
            finished.set()
            thread.join()


def next_snapshot(stream, matches=lambda snapshot: True):
    def receive():
        message = json.loads(stream.recv())
        assert message["type"] == "snapshot"
        return message["snapshot"] if matches(message["snapshot"]) else None

    return wait_for(receive)


def command_line(pid):
    """Empty once the process has ended."""
    return _read(Path(f"/proc/{pid}/cmdline"))


def _read(path):
    try:
        return path.read_text()
    except OSError:
        return ""
