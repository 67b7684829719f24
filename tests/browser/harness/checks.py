"""Checks that any page should pass."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Locator, Page

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

_FINISH_TRANSITIONS = """() => document.getAnimations()
    .filter((animation) => animation instanceof CSSTransition)
    .forEach((animation) => animation.finish())"""

_TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll("body *")]
    .filter((element) => element === document.documentElement
        || ["auto", "scroll"].includes(getComputedStyle(element).overflowX))
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => `${element.tagName}.${element.className} holds ${element.scrollWidth}px`)"""


# Tab, but for the arrows within the list that holds the target.
_KEY_TOWARDS = """(target, tab) => {
    const focused = document.activeElement;
    if (focused === target) return null;
    const [from, to] = [focused, target].map((element) => element.closest("[role=row], [data-mm-item]"));
    const listOf = (item) => item.closest("[data-mm-lists]") ?? item.closest("[role=grid], [role=toolbar]");
    if (!from || !to || listOf(from) !== listOf(to) || focused.closest("form, dialog")) return tab;
    if (from === to) return target.closest("form") ? tab : "ArrowRight";
    return from.compareDocumentPosition(to) & Node.DOCUMENT_POSITION_FOLLOWING ? "ArrowDown" : "ArrowUp";
}"""


def assert_accessible(page: Page, selector: str | None = None, *, without: tuple[str, ...] = ()) -> None:
    """axe finds no WCAG 2.2 AA violation in the page, or under `selector`. `without` names rules to skip."""
    page.evaluate(_FINISH_TRANSITIONS)
    options = {
        "runOnly": {"type": "tag", "values": WCAG_22_AA},
        "resultTypes": ["violations"],
        "rules": {rule: {"enabled": False} for rule in without},
    }
    problems = [
        f"{violation['id']}: {node['html'][:200]}\n{node['failureSummary']}"
        for violation in _violations(page, selector, options)
        for node in violation["nodes"]
    ]
    assert not problems, "\n\n".join(problems)


def _violations(page: Page, selector: str | None, options: dict) -> list[dict]:
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(
        "([selector, options]) => axe.run(selector ?? document, options).then((found) => found.violations)",
        [selector, options],
    )


def assert_no_sideways_scroll(page: Page) -> None:
    """Neither the page nor any box in it scrolls sideways."""
    too_wide = page.evaluate(_TOO_WIDE)
    assert not too_wide, too_wide


def tab_to(target: Locator, *, backwards: bool = False, limit: int = 80) -> None:
    """Press Tab, and the arrows in a list, until `target` has the focus."""
    target.wait_for(state="attached")
    for _ in range(limit):
        key = target.evaluate(_KEY_TOWARDS, "Shift+Tab" if backwards else "Tab")
        if key is None:
            return
        target.page.keyboard.press(key)
    raise AssertionError(f"{limit} presses did not reach {target}")
