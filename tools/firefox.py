"""Drives the system's Firefox over WebDriver BiDi, since Playwright can only drive a build of its own."""

import base64
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import websocket

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    def __init__(self, socket: websocket.WebSocket) -> None:
        self.socket = socket
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]
        self.call(
            "browsingContext.setViewport", context=self.context, viewport={"width": 1440, "height": 900}
        )

    def call(self, method: str, **params: Any) -> Any:
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv())
        if answer["type"] != "success":
            raise RuntimeError(answer)
        return answer["result"]

    def goto(self, url: str) -> None:
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression: str) -> Any:
        """The value of an expression that gives a number, a string or a boolean."""
        target = {"context": self.context}
        answer = self.call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        if answer["type"] != "success":
            raise RuntimeError(answer["exceptionDetails"]["text"])
        return answer["result"].get("value")

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + 120
        while not self.evaluate(f"Boolean({condition})"):
            if time.monotonic() > deadline:
                raise TimeoutError(condition)
            time.sleep(0.1)

    def act(self, device: str, *actions: dict[str, Any]) -> None:
        """Use the "key" or the "pointer" device."""
        source = {"type": device, "id": device, "actions": actions}
        self.call("input.performActions", context=self.context, actions=[source])

    def screenshot(self, **box: float) -> bytes:
        clip = {"type": "box", **box}
        return base64.b64decode(
            self.call("browsingContext.captureScreenshot", context=self.context, clip=clip)["data"]
        )


@contextmanager
def open_tab() -> Iterator[Tab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [str(PROGRAM), "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        firefox = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            address, deadline = Path(profile, "WebDriverBiDiServer.json"), time.monotonic() + 90
            while not (address.exists() and address.read_text()):
                if firefox.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("Firefox did not start.")
                time.sleep(0.1)
            url = f"ws://127.0.0.1:{json.loads(address.read_text())['ws_port']}/session"
            with closing(websocket.create_connection(url, timeout=120, suppress_origin=True)) as socket:
                yield Tab(socket)
        finally:
            firefox.terminate()
            firefox.wait(60)
