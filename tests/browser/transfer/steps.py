"""What a person does in the import and export views."""

from pathlib import Path

from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_view(page, name):
    press(page, "Memory options")
    page.get_by_role("menuitem", name=name).click()


def upload(page, content: Path | bytes, name="memories.txt"):
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a file")
    file = (
        content if isinstance(content, Path) else {"name": name, "mimeType": "text/plain", "buffer": content}
    )
    chooser.value.set_files(file)


def paste(page, text):
    page.get_by_role("textbox", name="Or paste them").fill(text)
    press(page, "Preview")


def title(page):
    return page.locator("[data-mm-part=import] .mm-transfer-title")


def expect_step(page, words):
    """The first import in a server also loads the model."""
    expect(title(page)).to_contain_text(words, timeout=30_000)
