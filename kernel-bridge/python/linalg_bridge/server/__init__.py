"""The Jupyter server extension: it relays snapshots to browsers, and their actions to bridges."""

import contextlib
import getpass
import os

from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join

from .. import node
from ..errors import BridgeError
from . import origin
from .deaths import Deaths
from .handlers import ActionHandler, EventsHandler, StatusHandler
from .rate import Rate
from .relay import Relay
from .sessions import SessionNote

_ACTION = r"kernels/([\w.-]{1,128})/(release|retry|clear-cache)"


def _load_jupyter_server_extension(server: ServerApp) -> None:
    os.environ[node.SERVER_BIN] = _node_folder()
    page = server.web_app.settings.setdefault("page_config_data", {})
    page["linalgBridgeRequirement"] = origin.requirement() or ""
    page["linalgBridgeIdentity"] = _identity()
    # Bridges listen beside their kernels' connection files.
    runtime_dir = os.path.abspath(
        getattr(server.kernel_manager, "connection_dir", "") or server.runtime_dir
    )
    relay = Relay(runtime_dir, server.log)
    arguments = {"relay": relay}
    deaths = Deaths(server, runtime_dir)
    SessionNote(server, runtime_dir, on_change=relay.resample)
    prefix = url_path_join(server.base_url, "linalg-bridge", "v1")
    server.web_app.add_handlers(
        ".*$",
        [
            (url_path_join(prefix, "status"), StatusHandler, arguments),
            (url_path_join(prefix, "events"), EventsHandler, {**arguments, "deaths": deaths}),
            (url_path_join(prefix, _ACTION), ActionHandler, {**arguments, "rate": Rate()}),
        ],
    )


def _identity() -> dict[str, list[str]]:
    """What "Copy report" must leave out. Paths may spell a home with or without its links."""
    home, names = os.path.normpath(os.path.expanduser("~")), []
    # A container's user may have no name.
    with contextlib.suppress(KeyError, OSError):
        names.append(getpass.getuser())
    return {"homes": [home, os.path.realpath(home)], "names": names}


def _node_folder() -> str:
    """Where a kernel of another environment can find this server's Node."""
    try:
        return os.path.dirname(os.path.abspath(node.command("monitor")[0]))
    except BridgeError:
        return node.own_folders()
