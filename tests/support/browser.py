"""A real workbench server, and real Chromium to look at it."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
open_local = build_opener(ProxyHandler({})).open


@contextmanager
def serving(
    database, command="ui", port=0, started=None, module="amr_workbench", **process_options
):
    """Yields the address of a server, by default on a free port. `started` gets its process."""
    arguments = [command, "--db", database, "--port", port, "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", module, *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        **process_options,
    ) as server:
        if started is not None:
            started.append(server)
        try:
            url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            for _ in range(100):
                with suppress(OSError), open_local(f"{url}/_stcore/health"):
                    break
                time.sleep(0.1)
            yield url
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(15)
            except subprocess.TimeoutExpired:
                server.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


def settle(page):
    """Waits until Streamlit has finished the runs that the last action set off."""
    for _ in range(2):
        page.wait_for_timeout(300)
        page.wait_for_selector('[data-test-script-state="notRunning"]', timeout=90_000)
