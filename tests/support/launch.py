"""Starting the real app, and a real browser."""

import os
import queue
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
PLAYGROUND = [sys.executable, "-c", "from playground.cli import main; main()"]
VENDOR_VARIABLES = re.compile(r"OPENAI_|ANTHROPIC_|STREAMLIT_|.*_proxy$", re.IGNORECASE)

_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


class App:
    def __init__(self, home, environment=None, command=(*PLAYGROUND, "--port=0", "--no-browser"), cwd=None):
        inherited = {name: value for name, value in os.environ.items() if not VENDOR_VARIABLES.match(name)}
        isolated = {"PLAYGROUND_HOME": str(home), "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        self.process = subprocess.Popen(
            command,
            env=inherited | isolated | (environment or {}),
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.output = []
        links = queue.Queue()
        threading.Thread(target=self._listen, args=(links,), daemon=True).start()
        self.link = links.get(timeout=60)
        assert self.link, "".join(self.output)
        self.url = self.link.partition("/?")[0]
        self.port = int(self.url.rpartition(":")[2])

    def _listen(self, links):
        for line in self.process.stdout:
            self.output.append(line)
            if link := re.search(r"http://\S+token=\S+", line):
                links.put(link[0])
        links.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=15):
    deadline = time.monotonic() + seconds
    while True:
        if result := condition():
            return result
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)


def launch_browser(playwright):
    """Use a Chromium or Chrome that is present, or else install one."""

    def present():
        return next(filter(None, map(shutil.which, (*_BROWSERS, playwright.chromium.executable_path))), None)

    if not present():
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        if is_root and shutil.which("apt-get"):  # the system's package brings the libraries that a bare machine lacks
            subprocess.run(["apt-get", "update", "-qq"], check=False)
            subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=False)
    if not present():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return playwright.chromium.launch(executable_path=present())
