"""Finds a memory's row, as a screen reader would."""

from playwright.sync_api import Locator, Page


def row_of(within: Page | Locator, text: str) -> Locator:
    """A grid's row, or the one entry around an item that stands alone."""
    return within.get_by_role("row").or_(within.get_by_role("listitem")).filter(has_text=text).last
