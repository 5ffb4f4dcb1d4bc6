"""A page in an ordinary Firefox, over WebDriver BiDi. Playwright drives only its own patched build."""

import asyncio
import json
import subprocess
import time
from contextlib import closing, contextmanager

from tornado.websocket import websocket_connect

ENTER, ESCAPE = "\ue007", "\ue00c"
_PATIENCE = 60


class Page:
    def __init__(self, address):
        async def connect():
            return await websocket_connect(f"{address}/session", max_message_size=2**26)

        self._runner, self.errors = asyncio.Runner(), []
        self._socket = self._runner.run(connect())
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def close(self):
        self.send("browser.close")
        self._runner.close()

    def send(self, method, **params):
        async def exchange():
            await self._socket.write_message(json.dumps({"id": 1, "method": method, "params": params}))
            while (answer := json.loads(await self._socket.read_message()))["type"] == "event":
                if answer["params"]["level"] == "error":
                    self.errors.append(answer["params"]["text"])
            assert answer["type"] == "success", answer
            return answer["result"]

        return self._runner.run(asyncio.wait_for(exchange(), _PATIENCE))

    def open(self, address, width):
        self.send(
            "browsingContext.setViewport", context=self.context, viewport={"width": width, "height": 900}
        )
        for url in ("about:blank", address):
            self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")
        self.wait_for("'ready' in document.body.dataset")

    def value(self, script):
        target, script = {"context": self.context}, f"JSON.stringify(({script}) ?? null)"
        answer = self.send("script.evaluate", expression=script, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def wait_for(self, script):
        deadline = time.monotonic() + _PATIENCE
        while not self.value(script):
            assert time.monotonic() < deadline, script
            time.sleep(0.05)

    def click(self, selector):
        element = f"document.querySelector({selector!r})"
        box = self.value(f"{element}.scrollIntoView({{block: 'center'}}), {element}.getBoundingClientRect()")
        move = {"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", **move}, *presses])

    def type(self, keys):
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


@contextmanager
def firefox_page(program, profile):
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);\n')
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening on" in line)
            with closing(Page(address)) as page:
                yield page
            process.wait(_PATIENCE)
        finally:
            process.kill()
