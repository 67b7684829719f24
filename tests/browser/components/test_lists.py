"""The keys of a list."""

from playwright.sync_api import expect

from tests.browser.components.parent import CURRENCY, EMAIL, SEATS, Panel, fact


def walk(panel: Panel, *steps: tuple[str, str]) -> None:
    for key, name in steps:
        panel.keys.press(key)
        expect(panel.page.locator(":focus")).to_have_accessible_name(name)


def test_fifty_rows_in_groups_are_one_tab_stop_and_arrows_reach_every_control(open_panel):
    panel = open_panel("/slots")
    rows = [fact(f"n{n}", f"Note {n}", category=f"Topic {n // 20}", source="Call notes") for n in range(50)]
    pair = {"first": fact("a", SEATS), "second": fact("b", EMAIL)}
    panel.give(memories=rows, counts={f"Topic {n}": 20 for n in range(3)}, has_more=True, conflicts=[pair])
    panel.button("Topic 2 20").focus()
    walk(panel, ("Tab", SEATS), ("Tab", "Show more"), ("Shift+Tab", SEATS), ("ArrowUp", SEATS))
    walk(panel, ("ArrowDown", EMAIL), ("ArrowDown", "Keep both"), ("PageDown", "Note 9"))
    walk(panel, ("PageDown", "Note 19"), ("ArrowDown", "Note 20"))
    expect(panel.page.locator(":focus")).to_have_accessible_description("No. n20 , Call notes ,")
    walk(panel, *(("ArrowRight", f"{action}: Note 20") for action in ("Edit", "Delete", "Options")))
    walk(panel, ("ArrowDown", "Note 21"), ("ArrowLeft", "Pin"), ("ArrowLeft", "Options: Note 21"))
    walk(panel, ("Alt+ArrowDown", "Category and expiry"), ("Tab", "Show more"), ("Shift+Tab", "Note 21"))
    walk(panel, ("End", "Note 49"), ("Home", SEATS), ("Shift+Tab", "Topic 2 20"))
    panel.give(labels={"locale": "ar", "direction": "rtl"})
    walk(panel, ("Tab", SEATS), ("ArrowLeft", f"\u2068Edit\u2069: \u2068{SEATS}\u2069"))


def test_an_editor_and_a_hosts_field_keep_their_keys(open_panel):
    panel = open_panel("/fields")
    panel.row(EMAIL).focus()
    walk(panel, ("ArrowLeft", "File email"), ("ArrowLeft", "Note on email"), ("Home", "Note on email"))
    walk(panel, ("ArrowLeft", "Note on email"), ("Tab", "File email"), ("ArrowDown", CURRENCY))
    walk(panel, ("ArrowRight", f"Edit: {CURRENCY}"), ("Enter", "Memory text"), ("ArrowUp", "Memory text"))
    walk(panel, ("Tab", "Cancel"), ("Tab", "Save"), ("Escape", f"Edit: {CURRENCY}"))
