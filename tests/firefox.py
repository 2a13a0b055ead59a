"""Use the app in an installed Firefox, which Playwright cannot drive, over WebDriver BiDi."""

import contextlib
import json
import shutil
import subprocess
import time
from itertools import count

from driver import PATIENCE, free_port
from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
BUSY = '[data-test-script-state="running"], [data-test-script-state="rerunRequested"]'


def until(attempt):
    """The first true result."""
    deadline = time.monotonic() + PATIENCE / 1000
    while not (result := attempt()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


@contextlib.contextmanager
def firefox(folder):
    """Its profile and its downloads go in `folder`. It can reach only this machine."""
    (profile := folder / "profile").mkdir()
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "network.proxy.type": 1,  # A proxy that is not there, for all but this machine's addresses.
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": free_port(),
        "network.proxy.socks_remote_dns": True,
        "network.proxy.failover_direct": False,
    }
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(x)});" for key, x in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))
    port = free_port()

    def reach():
        with contextlib.suppress(OSError):
            return connect(f"ws://127.0.0.1:{port}/session", proxy=None)

    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", str(port)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with until(reach) as socket:
            yield Browser(socket)
    finally:
        process.terminate()
        process.wait()


class Browser:
    def __init__(self, socket):
        self.socket, self.ids = socket, count()
        self.call("session.new", capabilities={})

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        reply = json.loads(self.socket.recv(PATIENCE / 1000))
        assert reply["type"] == "success", reply
        return reply["result"]

    def tab(self, url, stranger=False):
        """A stranger's tab shares no storage with the others, as in another browser."""
        user = self.call("browser.createUserContext") if stranger else {}
        tab = Tab(self, self.call("browsingContext.create", type="tab", **user)["context"])
        tab.call("browsingContext.setViewport", viewport={"width": 1280, "height": 900})
        tab.call("browsingContext.navigate", url=url, wait="complete")
        return tab


class Tab:
    def __init__(self, browser, context):
        self.browser, self.context = browser, context

    def call(self, method, **params):
        return self.browser.call(method, context=self.context, **params)

    def evaluate(self, expression):
        target = {"context": self.context}
        return self.browser.call(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )["result"]

    def find(self, selector, text=""):
        """Waits for such an element, on a page that is not running."""
        every = f"[...document.querySelectorAll({json.dumps(selector)})]"
        found = f"{every}.find(x => x.innerText.includes({json.dumps(text)}))"
        expression = f"!document.querySelector({json.dumps(BUSY)}) && {found}"
        return {"sharedId": until(lambda: self.evaluate(expression).get("sharedId"))}

    def sees(self, text):
        self.find("[data-testid=stMain]", text)
        return self

    def click(self, text):
        self.call("browsingContext.activate")
        # A link looks the same without a connection, but does nothing.
        usable = "button:enabled, a:not([inert] *, [aria-hidden=true] *)"
        element = self.find(f"[data-test-connection-state=CONNECTED] :is({usable})", text)
        self.browser.call(
            "script.callFunction",
            functionDeclaration="x => x.click()",
            arguments=[element],
            target={"context": self.context},
            awaitPromise=False,
        )
        return self

    def upload(self, path):
        self.call("input.setFiles", element=self.find("input[type=file]"), files=[str(path)])
        return self

    def reload(self):
        self.call("browsingContext.reload", wait="complete")
        return self
