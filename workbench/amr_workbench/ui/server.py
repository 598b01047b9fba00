"""Serves the workbench to this machine alone, whatever Streamlit's own configuration says."""

import os
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlencode

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config

from amr_workbench.errors import WorkbenchError
from amr_workbench.jobs.ensemble import ensemble
from amr_workbench.limits import MAX_UPLOAD_BYTES
from amr_workbench.ui import downloads
from amr_workbench.ui.address import Address
from amr_workbench.ui.components import modules
from amr_workbench.workspace.workspace import Workspace

ADDRESS = "127.0.0.1"
OWN_HOSTS = ("localhost", ADDRESS)
_USUAL_PORTS = range(8501, 8600)

_SETTINGS = {
    "server.address": ADDRESS,
    "server.allowedHosts": list(OWN_HOSTS),
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableStaticServing": False,
    "server.enableXsrfProtection": True,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": MAX_UPLOAD_BYTES // 10**6,
    "server.maxMessageSize": MAX_UPLOAD_BYTES // 10**6,
    "server.showEmailPrompt": False,
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    # The CSV button of a table would write users' text as spreadsheet formulas.
    "client.disableDataExport": True,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    # A widget takes its value from the address, whatever its own default.
    "global.disableWidgetStateDuplicationWarning": True,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "runner.postScriptGC": False,
    "theme.baseFontSize": 15,
    "theme.light.primaryColor": "#2563c9",
    # Dark enough for white text on it. style.css lightens text in this colour.
    "theme.dark.primaryColor": "#2f6fdb",
}


class OwnHostsOnly:
    """Turns away other host names and other origins before Streamlit sees them.

    Streamlit checks only WebSockets, and meets a strange origin by looking up this machine's
    outside address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            name, _, port = host.lower().partition(":")
            is_own = name in OWN_HOSTS and (port or "0").isdigit()
            if not is_own or headers.get("origin", f"http://{host}") != f"http://{host}":
                is_http = scope["type"] == "http"
                answer = PlainTextResponse("Forbidden", 403) if is_http else WebSocketClose(1008)
        await answer(scope, receive, send)


def serve(
    workspace: Workspace, port: int | None = None, browser: bool = True, corpus: str | None = None
) -> None:
    """Runs until it is interrupted."""
    port = _free_port(port)
    _ignore_the_users_streamlit_settings()
    url = f"http://{ADDRESS}:{port}/"
    if corpus:
        url += "?" + urlencode(Address(corpus=corpus).query(), doseq=True)

    def page() -> None:
        from amr_workbench.ui.app import show

        show(workspace)

    @asynccontextmanager
    async def announce(_: st.App) -> AsyncIterator[None]:
        print(f"The workbench is at {url} (Ctrl-C stops it)", flush=True)
        threading.Thread(target=_get_ready, args=(url if browser else None,), daemon=True).start()
        yield

    app = st.App(
        page,
        lifespan=announce,
        routes=[modules.route(), downloads.route(workspace)],
        middleware=[Middleware(OwnHostsOnly)],
    )
    with suppress(KeyboardInterrupt):
        app.run(config=_SETTINGS | {"server.port": port})


def _ignore_the_users_streamlit_settings() -> None:
    """They are meant for other apps. Some fetch from the web, and some break the pages."""
    for name in [name for name in os.environ if name.upper().startswith("STREAMLIT_")]:
        del os.environ[name]
    # Streamlit does not document this function, so a later version may read its files otherwise.
    if not hasattr(config, "get_config_files"):
        raise WorkbenchError(f"Streamlit {st.__version__} is not supported; install version 1.69")
    config.get_config_files = lambda file_name: []


def _get_ready(url: str | None) -> None:
    """Loads the solver while the browser starts."""
    if url:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    ensemble(["(a / b :c (d / e))", "(a / b)"])


def _free_port(wanted: int | None) -> int:
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        with suppress(OSError, OverflowError), socket.create_server((ADDRESS, port)) as probe:
            return int(probe.getsockname()[1])
    raise WorkbenchError(f"port {port} is not free; choose another with --port")
