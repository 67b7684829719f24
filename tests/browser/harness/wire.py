"""Watch, delay and forge what crosses a page's socket (see wire.js)."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page

_HYDRATED = """() => testWire.received.some((frame) => /"is_hydrated[a-z_]*": ?true/.test(frame))"""


def wait_until_hydrated(page: Page) -> None:
    page.wait_for_function(_HYDRATED, timeout=30_000)


def add_latency(page: Page, round_trip_ms: int) -> None:
    """Delay every frame from now on, by half of `round_trip_ms` in each direction."""
    page.evaluate("(delay) => { testWire.delay = delay }", round_trip_ms / 2)


@contextmanager
def losing(page: Page, text: str) -> Iterator[None]:
    """Drop the server's next frame that holds `text`, and wait for that on leaving."""
    page.evaluate("(text) => { testWire.lose = text }", text)
    yield
    page.wait_for_function("!testWire.lose")


def received(page: Page, *, clear: bool = False) -> str:
    """Everything that the server has sent since the page loaded, or since the last `clear`."""
    frames = page.evaluate("(clear) => clear ? testWire.received.splice(0) : testWire.received", clear)
    return "\n".join(frames)


def settle(page: Page, quiet_ms: int = 400) -> None:
    """Wait until the socket has been silent for a while, before asserting that something did not happen."""
    page.evaluate("() => { testWire.lastFrameAt = performance.now() }")
    page.wait_for_function("(quiet) => performance.now() - testWire.lastFrameAt > quiet", arg=quiet_ms)


def forge(page: Page, state: str, handler: str, /, **payload: object) -> None:
    """Send an event that the page never offered.

    `state` is any part of the name of a state that the page has already sent an event to.
    """
    sent = "\n".join(page.evaluate("testWire.sent"))
    names = {name for name in re.findall(r'"name":"([\w.]+)\.\w+"', sent) if state in name.rpartition(".")[2]}
    assert len(names) == 1, f"{state!r} should match one state that the page has used, not {names}"
    path = page.evaluate("location.pathname")
    event = {
        "name": f"{names.pop()}.{handler}",
        "payload": payload,
        "router_data": {"pathname": path, "asPath": path, "query": {}},
    }
    page.evaluate("(frame) => testWire.socket.send(frame)", f"42/_event,{json.dumps(['event', event])}")
