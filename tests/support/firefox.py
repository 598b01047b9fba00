"""Just enough WebDriver BiDi to work a page in the system's own Firefox."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Keeps the browser from calling home.
_PREFERENCES = 'user_pref("network.dns.forceResolve", "127.0.0.1");'
_SCREEN = """const screen = [...document.querySelectorAll(".st-key-screen *")]
    .find(each => each.shadowRoot)?.shadowRoot.querySelector(".screen");"""


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count(1)
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.getTree")["contexts"][0]["context"]
        size = {"width": 1366, "height": 768}
        self._call("browsingContext.setViewport", context=self._context, viewport=size)

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def visit(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def _run(self, source):
        target = {"context": self._context}
        found = self._call("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert found["type"] == "success", found
        return found["result"].get("value")

    def evaluate(self, expression):
        """In it, `screen` is the sentence screen."""
        return json.loads(
            self._run(f"(() => {{ {_SCREEN} return JSON.stringify({expression}) }})()")
        )

    def wait_for(self, expression):
        """Until the screen is ready for a key, and the expression holds."""
        self._run(f"""new Promise(function look(resolve) {{
            {_SCREEN}
            if (screen?.ariaBusy === "false" && {expression}) resolve();
            else requestAnimationFrame(() => look(resolve));
        }})""")

    def _act(self, kind, *actions):
        sources = [{"type": kind, "id": kind, "actions": actions}]
        self._call("input.performActions", context=self._context, actions=sources)

    def press(self, key):
        self._act("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    def click(self, text):
        box = self.evaluate(f"""[...screen.querySelectorAll("button")]
            .find(each => each.firstChild.textContent == {json.dumps(text)})
            .getBoundingClientRect()""")
        move = {"type": "pointerMove", "x": int(box["x"] + 5), "y": int(box["y"] + 5)}
        self._act(
            "pointer", move, *({"type": t, "button": 0} for t in ("pointerDown", "pointerUp"))
        )


@contextmanager
def firefox(profile):
    (profile / "user.js").write_text(_PREFERENCES)
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    ) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            with connect(f"{address}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
