"""What a person does in the panel, in a line each."""

from playwright.sync_api import Locator, Page, expect


def press(within: Page | Locator, name: str) -> None:
    within.get_by_role("button", name=name).click()


def choose(within: Page | Locator, menu: str, entry: str) -> None:
    press(within, menu)
    within.get_by_role("menuitem", name=entry).click()


def start_editing(within: Page | Locator, fact: str, draft: str) -> Locator:
    press(within, f"Edit: {fact}")
    editor = within.get_by_role("textbox", name="Memory text")
    expect(editor).to_be_focused()
    editor.fill(draft)
    return editor


def texts_of(memories) -> set[str]:
    return {memory.text for memory in memories.browse(limit=1000).items}
