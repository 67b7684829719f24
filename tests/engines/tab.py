"""One browser tab. Every look at the page waits for what it expects."""

from urllib.parse import quote

from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from tests.engines.desktop import until

_NAME_OF = """const nameOf = (element) => (
    element.getAttribute("aria-labelledby")
        ?.replace(/\\S+/g, (id) => document.getElementById(id).textContent)
    ?? element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).textContent).trim();"""

_FIND = f"""{_NAME_OF}
    const within = document.querySelector("[role=menu], dialog[open]") ?? document;
    const found = [...within.querySelectorAll("button, input, select, textarea, [role=button]")]
        .filter((control) => control.getClientRects().length && nameOf(control).startsWith(arguments[0]));
    return found.find((control) => nameOf(control) === arguments[0]) ?? found[0];"""


class Tab:
    def __init__(self, driver: WebDriver, url: str, person: str, workspace: str) -> None:
        self.driver = driver
        self._url, self._person, self._workspace = url, person, workspace

    def open(self, route: str, ready: str, *, user: str = "") -> "Tab":
        """`ready` is a text that the page shows once its data has arrived."""
        self.driver.get(f"{self._url}/favicon.svg")
        self.run("sessionStorage.clear()")
        for name, value in {"test_person": user or self._person, "test_workspace": self._workspace}.items():
            self.driver.add_cookie({"name": name, "value": quote(value)})
        self.driver.get(self._url + route)
        self.shows(ready)
        return self

    def run(self, script: str, *arguments: object):
        return self.driver.execute_script(script, *arguments)

    def text(self, selector: str = "body") -> str:
        """Without what is only announced."""
        return self.run(
            """return [...document.querySelectorAll(arguments[0])].map((element) => {
                const copy = element.cloneNode(true);
                copy.querySelectorAll("[aria-live=polite], script, style").forEach((part) => part.remove());
                return copy.textContent;
            }).join("\\n")""",
            selector,
        )

    def shows(self, words: str, selector: str = "body") -> None:
        until(lambda: words in self.text(selector), lambda: f"No {words!r} in {self.text(selector)!r}")

    def lacks(self, words: str, selector: str = "body") -> None:
        until(lambda: words not in self.text(selector), lambda: f"{words!r} stayed in {selector}")

    def control(self, name: str) -> WebElement:
        """The one so named, else the first whose name starts so. An open menu or dialog hides the rest."""
        return until(lambda: self.run(_FIND, name), lambda: f"No control {name!r} in {self.text()!r}")

    def click(self, *names: str) -> None:
        for name in names:
            until(lambda name=name: self._click(name), lambda name=name: f"{name!r} is covered")

    def keys(self, *keys: str, holding: str = "") -> None:
        chain = ActionChains(self.driver)
        if holding:
            chain.key_down(holding).send_keys(*keys).key_up(holding)
        else:
            chain.send_keys(*keys)
        chain.perform()

    def focus_is_on(self, name: str) -> None:
        def focused() -> str:
            return self.run(f"{_NAME_OF} return nameOf(document.activeElement)")

        until(lambda: focused().startswith(name), lambda: f"Focus is on {focused()[:200]!r}, not {name!r}")

    def style_of(self, element: WebElement, name: str) -> str:
        return self.run("return getComputedStyle(arguments[0])[arguments[1]]", element, name)

    def _click(self, name: str) -> bool:
        """A spot that was just clicked is shielded for a moment against a double click."""
        reachable = """arguments[0].scrollIntoView({ block: "center" });
            const { x, y, width, height } = arguments[0].getClientRects()[0];
            return arguments[0].contains(document.elementFromPoint(x + width / 2, y + height / 2));"""
        try:
            control = self.control(name)
            if not self.run(reachable, control):
                return False
            control.click()
        except StaleElementReferenceException:
            return False
        return True
