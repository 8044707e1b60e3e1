"""Starting the server and the browser."""

import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from ..api.compiling import warm_up
from ..api.sources import open_data
from ..text import InputError, say
from .app import build_app

USUAL_PORT = 8765
LOOPBACK = "127.0.0.1"


def view(
    data: str | None = None, *, port: int | None = None, browser: bool = True, language: str = "en"
) -> None:
    """Serve the lab until Ctrl-C."""
    app = build_app(open_data(data or "oblique", {}, {}))
    with listen(LOOPBACK, port) as listener:
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(say("run.serving", language, url=url), file=sys.stderr, flush=True)
        threading.Thread(target=warm_up, daemon=True).start()
        if browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(host, 0)
        reason = str(error.strerror).split(" (")[0]
        raise InputError("errors.port", host=host, port=str(port), reason=reason) from None
