"""Opens tabs, and fails the test if one throws or asks for anything beyond loopback."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from playwright.sync_api import Browser, BrowserContext, Page, Playwright

from tests.browser.harness.servers import RunningApp
from tests.browser.harness.wire import wait_until_hydrated

_LOOPBACK = ("127.0.0.1", "localhost")
_CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def launch_chromium(playwright: Playwright) -> Browser:
    """The Chromium that CHROMIUM names, else one on PATH, else Playwright's own.

    The headless shell opens a tab far more quickly, since it draws no browser window around it.
    """
    program = (
        os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium")
    )
    return playwright.chromium.launch(executable_path=program, args=_CHROMIUM_FLAGS)


def sign_in(page: Page, user: str | None) -> None:
    """Change who is signed in to the test site, as a host's login would. None signs out."""
    page.get_by_label("Test person").fill(user or "")
    page.get_by_role("button", name="Switch person", exact=True).click()


class Visit:
    """The `visit` fixture. Each call opens a route in a new browser context and returns the hydrated page."""

    def __init__(
        self,
        browser: Browser,
        default_app: Callable[[], RunningApp] | None = None,
        person: str = "",
        workspace: str = "",
    ) -> None:
        self.problems: list[str] = []
        self._browser = browser
        self._default_app = default_app
        self._person = person
        self._workspace = workspace
        self._contexts: list[BrowserContext] = []

    def __call__(
        self,
        route: str = "/",
        *,
        user: str | None = "",
        workspace: str | None = None,
        app: RunningApp | None = None,
        width: int = 1280,
        height: int = 900,
        **context_options: Any,
    ) -> Page:
        """`user` defaults to this test's `person`, and None is signed out.

        Other keywords go to Playwright's `new_context`: color_scheme, forced_colors, locale, has_touch...
        """
        url = route if route.startswith("http://") else (app or self._default_app()).url + route
        options = {"locale": "en-GB", "timezone_id": "UTC", "viewport": {"width": width, "height": height}}
        context = self._browser.new_context(**options | context_options)
        self._contexts.append(context)
        context.set_default_timeout(15_000)
        context.add_init_script(path=Path(__file__).with_name("wire.js"))
        context.on("weberror", lambda error: self.problems.append(f"page error: {error.error}"))
        context.on("request", lambda request: self._check_address(request.url))
        cookies = {
            "test_person": self._person if user == "" else user or "",
            "test_workspace": workspace or self._workspace,
        }
        context.add_cookies(
            [
                {"name": name, "value": quote(value, safe=""), "url": _origin(url)}
                for name, value in cookies.items()
            ]
        )
        page = context.new_page()
        page.on("websocket", lambda socket: self._check_address(socket.url))
        page.goto(url)
        wait_until_hydrated(page)
        return page

    def close(self) -> None:
        for context in self._contexts:
            context.close()

    def _check_address(self, url: str) -> None:
        address = urlsplit(url)
        if address.scheme not in ("data", "blob", "about") and address.hostname not in _LOOPBACK:
            self.problems.append(f"request beyond loopback: {url}")


def _origin(url: str) -> str:
    return f"http://{urlsplit(url).netloc}"
