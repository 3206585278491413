"""Where this package was installed from, so that a kernel which lacks it can get the same."""

import json
import os
from importlib import metadata
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ..platform import system

_NAME = "jupyterlab-linalg-bridge"


def requirement() -> str | None:
    """For pip, and quoted for a shell. None if no origin was recorded (PEP 610), or it is gone."""
    try:
        origin = json.loads(metadata.distribution(_NAME).read_text("direct_url.json") or "")
        url = origin["url"]
        parts = urlsplit(url)
        if parts.scheme == "file" and not os.path.exists(url2pathname(parts.path)):
            return None
        if source := origin.get("vcs_info"):
            url = f"{source['vcs']}+{url}@{source['commit_id']}"
    except (metadata.PackageNotFoundError, KeyError, ValueError):
        return None
    return system.for_shell(f"{_NAME}@{url}")
