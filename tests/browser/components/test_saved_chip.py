import pytest
from playwright.sync_api import expect

from tests.browser.components.parent import SEATS, Panel
from tests.browser.harness import tab_to

FORTY = "Northfield Dental has 40 seats"
CHANGE = f"Old text: {SEATS} New text: {FORTY}"


@pytest.fixture
def parent(open_panel) -> Panel:
    parent = open_panel("/chip")
    parent.give(text=FORTY, previous=SEATS)
    return parent


@pytest.mark.parametrize(
    ("kind", "before", "button", "event", "after"),
    [
        ("saved", ("Memory saved", FORTY), f"Undo: {FORTY}", "undo", ("Memory removed", FORTY)),
        ("updated", ("Memory updated", CHANGE), f"Undo: {FORTY}", "undo", ("Change undone", SEATS)),
        ("removed", ("Memory removed", SEATS), f"Undo: {SEATS}", "undo", ("Memory restored", SEATS)),
        (
            "deleted_before",
            ("Not saved: you deleted this before", FORTY),
            f"Restore: {FORTY}",
            "accept",
            ("Memory restored", FORTY),
        ),
        (
            "paused",
            ("Not saved: memory is paused", ""),
            "Resume",
            "accept",
            ("Memory is on again. Say it again to save it.", ""),
        ),
        (
            "offered",
            ("This memory is shared. Update it for everyone?", CHANGE),
            f"Update: {FORTY}",
            "accept",
            ("Memory updated", CHANGE),
        ),
        (
            "offered_removal",
            ("This memory is shared. Remove it for everyone?", SEATS),
            f"Remove: {SEATS}",
            "accept",
            ("Memory removed", SEATS),
        ),
        ("asked", ("Delete this memory?", SEATS), f"Delete: {SEATS}", "accept", ("Memory removed", SEATS)),
    ],
)
def test_each_kind_is_pressed_by_keyboard_and_says_what_came_of_it(
    parent, kind, before, button, event, after
):
    chip = parent.page.locator(".mm-saved-chip")
    parent.give(kind=kind, state="settled")
    expect(chip).to_have_text("".join(before))
    expect(chip.get_by_role("button")).to_have_count(0)

    parent.give(state="saved")
    expect(parent.spoken.last).to_have_text(before[0])
    tab_to(parent.button(button))
    parent.keys.press("Enter")
    parent.keys.press("Enter")
    assert parent.events(event) == [["seats"]]
    expect(chip).to_have_text("".join(before) + button.partition(":")[0])

    parent.give(state="undone")
    expect(chip).to_have_text("".join(after))
    expect(chip).to_be_focused()
    expect(parent.spoken.last).to_have_text(after[0])


def test_a_double_click_acts_once_and_a_refused_press_can_be_made_again(parent):
    parent.give(kind="offered")
    parent.button(f"Update: {FORTY}").dblclick()
    assert parent.events("accept") == [["seats"]]
    parent.give(action_error="failed")
    parent.button(f"Update: {FORTY}").click()
    assert parent.events("accept") == [["seats"], ["seats"]]


def test_the_old_text_is_struck_through_and_the_stored_one_opens(parent):
    parent.give(kind="updated")
    expect(parent.page.get_by_role("deletion")).to_have_text(SEATS)
    expect(parent.page.get_by_role("deletion")).to_have_css("text-decoration-line", "line-through")
    parent.button(FORTY).click()
    parent.expect_event("open", "seats")
    parent.give(kind="offered")
    expect(parent.button(FORTY)).to_have_count(0)


def test_a_change_at_the_end_of_a_long_fact_is_not_cut_off(parent):
    start = "Seats are billed monthly at the list price. " * 4
    parent.give(kind="offered", previous=f"{start}Until May", text=f"{start}Until June")
    expect(parent.page.locator(".mm-saved-fact")).to_contain_text(["Until May", "Until June"])


def test_a_chip_that_settles_is_not_announced_again(parent):
    parent.give(kind="updated", state="undone")
    parent.give(state="settled")
    expect(parent.page.locator(".mm-saved-chip")).to_contain_text("Memory updated")
    expect(parent.spoken).to_have_text(["Change undone"])
