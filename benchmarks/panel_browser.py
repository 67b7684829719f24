"""Serving a production build and opening it in Chromium, with a record of what crosses its socket."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from memory_manager.demo.hosting.build import Site, build
from memory_manager.demo.hosting.server import Server

_HERE = Path(__file__).parent
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_RECORD_THE_SOCKET = """
window.wire = { sent: [], received: [], Socket: WebSocket };
window.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    wire.options = options;
    this.addEventListener("message", ({ data }) => wire.received.push(data));
  }
  send(frame) {
    wire.sent.push(frame);
    super.send(frame);
  }
};
"""


def server(module: str, **environment: str) -> Server:
    os.environ["PYTHONPATH"] = str(_HERE.parent)
    site = Site(name=f"benchmark_{module}", module=f"benchmarks.{module}", sources=(_HERE,))
    return Server(build(site), environment=environment)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        program = (
            os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium")
        )
        with playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser:
            yield browser


def open_page(browser: Browser, url: str, ready: str) -> Page:
    """A side panel's size. Returns once the page is connected and shows `ready`, a selector."""
    page = browser.new_page(viewport={"width": 360, "height": 900})
    page.set_default_timeout(120_000)
    page.add_init_script(_RECORD_THE_SOCKET)
    page.goto(url)
    page.wait_for_function("""() => wire.received.some((frame) => /"is_hydrated\\w*": ?true/.test(frame))""")
    page.wait_for_selector(ready)
    return page
