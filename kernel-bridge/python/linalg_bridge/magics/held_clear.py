"""Keeping our outputs from setting off a cell's last ``clear_output(wait=True)``.

Such a clear waits for the next output. So it can as well be sent just before that, and after ours.
"""

import functools
import threading
from collections.abc import Callable
from typing import Any

_OUR_TYPES = "application/vnd.linalg-bridge."


class HeldClear:
    """Stands in for the `send` of ipykernel's session until the cell has ended."""

    def __init__(self, session: Any) -> None:
        self._session = session
        self._send, self._earlier = session.send, vars(session).get("send")
        self._held: Callable[[], Any] | None = None
        self._is_over = False
        self._lock = threading.RLock()
        session.send = self

    def end(self) -> None:
        """A clear that is held goes with the next message, such as the cell's reply."""
        self._is_over = True
        self._leave()

    def __call__(self, stream: Any, message: Any, *args: Any, **kwargs: Any) -> Any:
        send = functools.partial(self._send, stream, message, *args, **kwargs)
        is_whole = isinstance(message, dict)
        kind = message["header"]["msg_type"] if is_whole else message
        content = message["content"] if is_whole else [*args, kwargs.get("content")][0]
        content = content if isinstance(content, dict) else {}
        if self._held and not _passes(kind, content):
            with self._lock:
                held, self._held = self._held, None
                if held is not None:
                    held()
            self._leave()
        if kind == "clear_output" and content.get("wait") and not self._is_over:
            self._held = send
            return message if is_whole else None
        return send()

    def _leave(self) -> None:
        # The cell may have wrapped it in its turn.
        if self._is_over and not self._held and vars(self._session).get("send") is self:
            del self._session.send
            if self._earlier:
                self._session.send = self._earlier


def _passes(kind: str, content: dict[str, Any]) -> bool:
    data = content.get("data")
    data = data if isinstance(data, dict) else {}
    if kind == "display_data":
        return any(str(each).startswith(_OUR_TYPES) for each in data)
    if kind == "comm_msg":
        # With this, an Output widget begins or ends taking the cell's outputs.
        return not (isinstance(state := data.get("state"), dict) and "msg_id" in state)
    return kind in ("comm_open", "comm_close", "update_display_data")
