"""Finds a memory's row, as a screen reader would."""

from playwright.sync_api import Locator, Page


def row_of(within: Page | Locator, text: str) -> Locator:
    return within.get_by_role("listitem").filter(has_text=text).last
