"""Drives the controlled test pages: sets props as a parent would, and reads the events that it got."""

import json
import re

from playwright.sync_api import Locator, Page, expect

from tests.browser.harness import forge, settle

SEATS = "Northfield Dental has 25 seats"
EMAIL = "Dana Ortiz prefers email over phone"
CURRENCY = "Kite & Co is billed in GBP"
LENGTH = "You like replies under 120 words"
REFUNDS = "Refunds go to Sam Okafor for approval"
ON_CALL = "Priya Shah is on call for billing bugs"

# An announcement leaves its live region after a few seconds; this copy stays.
_RECORD_ANNOUNCEMENTS = """() => {
    const spoken = Object.assign(document.createElement("div"), { id: "spoken", hidden: true });
    document.documentElement.append(spoken);
    new MutationObserver((changes) => changes
        .filter(({ target }) => target.matches?.("[aria-live=polite]"))
        .forEach(({ addedNodes }) => addedNodes.forEach((node) => spoken.append(node.cloneNode(true))))
    ).observe(document.body, { childList: true, subtree: true });
}"""


def fact(memory_id: str, text: str, **more) -> dict:
    return {"id": memory_id, "text": text, **more}


class Panel:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.keys = page.keyboard
        self.rows = page.get_by_role("row").or_(page.get_by_role("listitem"))
        self.search = page.get_by_role("searchbox")
        self.editor = page.get_by_role("textbox", name="Memory text")
        self.elsewhere = page.get_by_role("textbox", name="Elsewhere")
        self.spoken = page.locator("#spoken > *")
        self._log = page.locator("#log")
        expect(self._log).not_to_have_attribute("data-updates", "0")
        page.evaluate(_RECORD_ANNOUNCEMENTS)

    def give(self, **props) -> None:
        updates = int(self._log.get_attribute("data-updates"))
        forge(self.page, "controlled_parent", "update", changes=props)
        expect(self._log).to_have_attribute("data-updates", str(updates + 1))

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def row(self, text: str) -> Locator:
        return self.rows.filter(has_text=text)

    def texts(self) -> Locator:
        return self.page.locator(".mm-text, .mm-undo-text")

    def choose(self, menu: str, item: str) -> None:
        self.button(menu).click()
        self.page.get_by_role("menuitem", name=item).click()

    def expect_event(self, *event) -> None:
        """The parent's latest event is this one."""
        expect(self._log).to_have_text(re.compile(re.escape(json.dumps(event)) + r"\]$"))

    def events(self, name: str) -> list[list]:
        """The arguments of every such event, once the wire has gone quiet."""
        settle(self.page, 200)
        return [arguments for event, *arguments in json.loads(self._log.text_content()) if event == name]

    def pass_time(self, seconds: float) -> None:
        self.page.clock.run_for(int(seconds * 1000))

    def stop_clock(self) -> None:
        """From now on, time passes only by `pass_time`."""
        self.page.clock.install()
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 2)
