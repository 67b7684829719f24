"""A second press, a stale form and the Back button do only what was meant."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from memory_manager import MemoryStore, NewMemory
from tests.browser.harness import assert_accessible, row_of
from tests.browser.panel.steps import choose, press, texts_of


def test_a_second_press_does_not_reach_the_row_that_slides_into_place(visit, mine):
    mine.remember_many(NewMemory(text=f"Plan {key} is {n}", key=key) for key in "AB" for n in (1, 2))
    mine.delete_many(m.id for m in mine.remember_many(["Likes tea", "Owns a kayak", "Plays chess"]))
    page = visit("/test/panel")
    box = page.get_by_role("button", name="Keep this").first.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 9, box["y"] + 9)
        page.wait_for_timeout(220)
    expect(row_of(page, "Deleted.")).to_contain_text("Plan B is 2")
    assert len(mine.conflicts()) == 1

    press(page, "Keep both")
    row = row_of(page, "Plan B is 1")
    expect(page.get_by_role("button", name="Keep this")).to_have_count(0)
    before = row.bounding_box()
    press(page, "Delete: Plan B is 1")
    expect(row).to_contain_text("Deleted.")
    assert row.bounding_box() == before

    choose(page, "Memory options", "Recently deleted")
    page.get_by_role("button", name="Restore: Plays chess").focus()
    page.keyboard.down("Enter")
    expect(page.get_by_role("button", name="Restore: Owns a kayak")).to_be_focused()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    press(page, "Back to memories")
    expect(row_of(page, "Plays chess")).to_be_visible()
    assert "Owns a kayak" not in texts_of(mine)


def test_a_second_press_reaches_nothing_that_a_menu_or_a_dialog_uncovers_or_opens(visit, mine):
    mine.delete_many(m.id for m in mine.remember_many(["Likes tea", "Owns a kayak"]))
    page = visit("/test/panel", width=360)
    page.evaluate("""() => document.addEventListener("click", ({ clientX, clientY }) => setTimeout(() => {
        window.secondPressHits = document.elementFromPoint(clientX, clientY).className;
    }, 50), true)""")

    def assert_covered():
        assert page.wait_for_function("window.secondPressHits").json_value() == "mm-shield"
        page.evaluate("window.secondPressHits = null")

    page.get_by_role("button", name="Memory options").press("Enter")
    page.wait_for_function("window.secondPressHits !== undefined")
    page.evaluate("window.secondPressHits = null")
    page.get_by_role("menuitem", name="Recently deleted").click()
    assert_covered()
    press(page, "Erase all")
    assert_covered()
    press(page.get_by_role("alertdialog"), "Cancel")
    assert_covered()


def test_a_form_saves_just_what_was_typed_and_shows_it(visit, mine):
    next_week = datetime.now(UTC) + timedelta(days=7)
    trial = mine.remember("The trial is running", category="Zoo", expires_at=next_week, source="Call notes")
    mine.remember_many(f"Note w{n}" for n in range(60))
    page = visit("/test/panel")
    press(page, "Add a memory")
    page.get_by_label("New memory").fill("the trial is running")
    category = page.get_by_label("Category", exact=True)
    category.fill("x" * 201)
    expect(category).to_have_accessible_description("Too long. The character limit is 200.")
    category.fill("Sales")
    press(page, "Save")
    expect(page.locator(".mm-notice")).to_contain_text("That was in memory already")
    expect(page.get_by_role("listitem").first).to_contain_text("The trial is running")
    assert (mine.get(trial.id).category, mine.get(trial.id).expires_at) == ("Sales", next_week)

    choose(page, "Options: The trial", "Category and expiry")
    mine.update(trial.id, expires_at=None)
    mine.edit(trial.id, "The trial is over")
    category.fill("Past")
    press(page, "Save")
    expect(row_of(page, "The trial is over")).to_contain_text("PastCall notesEdited by you")
    assert mine.get(trial.id).expires_at is None


def test_deleting_a_shared_fact_says_who_else_loses_it(visit, site_store, mine):
    for user in (mine.user, "sam", "kim"):
        site_store.workspace(mine.workspace).add_member(user)
    mine.remember("Lunch is free", audience="org")
    site_store.as_user(mine.user, mine.workspace, agent="Milky").remember("Likes tea", agent_only=True)
    page = visit("/test/panel")
    choose(page, "Options: Likes tea", "Let all agents use it")
    expect(row_of(page, "Likes tea")).not_to_contain_text("Milky")
    press(page, "Delete: Lunch")
    expect(page.get_by_role("alertdialog")).to_contain_text("2 other people will lose it too")
    press(page.get_by_role("alertdialog"), "Forget")
    expect(page.get_by_role("button", name="Undo: Lunch")).to_be_focused()


def test_a_moderator_is_told_how_long_a_restored_fact_stays(visit, site, site_store, mine):
    directory = site_store.workspace(mine.workspace)
    directory.add_member(mine.user, moderator=True)
    directory.add_member("lee", teams=["sales"])
    last_month = datetime.now(UTC) - timedelta(days=30)
    with MemoryStore(site.db, clock=lambda: last_month) as then:
        then.as_user("lee", mine.workspace).remember("Leads are scored weekly", audience="team")
        then.workspace(mine.workspace).remove_member("lee")
    page = visit("/test/panel")
    choose(page, "Memory options", "Recently deleted")
    expect(row_of(page, "Leads")).to_contain_text("Removed after its owner left")
    expect(row_of(page, "Leads")).not_to_contain_text("will be removed")
    press(page, "Restore: Leads")
    expect(page.locator(".mm-toast")).to_contain_text("Its readers have it back until")


def test_a_note_is_added_in_the_demo_and_back_leaves_each_view_in_turn(visit):
    page = visit("/memory")
    press(page, "A sample novelist’s")
    page.get_by_role("button", name="Add note").first.click()
    page.get_by_label("Title").fill("Next step")
    page.get_by_label("Working note").fill("Count the rebels")
    page.get_by_role("button", name="Save note").dblclick()
    expect(row_of(page, "Count the rebels")).to_contain_text("Working NoteNext step")
    page.get_by_role("button", name="Add note").first.dblclick()
    expect(page.get_by_label("Title")).to_be_visible()
    expect(page.get_by_text("That did not work")).to_have_count(0)
    press(page, "Delete: Count the rebels")
    choose(page, "Memory options", "Recently deleted")
    press(page, "Show history: Count the rebels")
    title = page.locator(".mm-title")
    expect(title).to_have_text("History")
    for shown in ("Recently deleted", "Memory"):
        page.go_back()
        expect(title).to_have_text(shown)
    choose(page, "Memory options", "Recently deleted")
    press(page, "Back to memories")
    expect(title).to_have_text("Memory")
    page.wait_for_function("!history.state.memoryView")
    page.go_back()
    assert "/memory" not in page.url


def test_back_leaves_a_view_on_the_team_page_too(visit):
    page = visit("/team")
    choose(page, "Memory options", "Overview")
    back = page.get_by_role("button", name="Back to memories")
    expect(back).to_be_visible()
    page.go_back()
    expect(back).to_have_count(0)
    assert "/team" in page.url


@pytest.mark.parametrize("route", ["/test/panel", "/test/views"])
def test_settling_one_of_many_pairs_leaves_the_others_where_they_are(visit, mine, route):
    mine.remember_many(NewMemory(text=f"Plan {key} is {n}", key=key) for key in "ABCDEFGH" for n in (1, 2))
    page = visit(route, width=360)
    pairs = page.get_by_role("group", name="These two disagree")
    expect(pairs).to_have_count(8)
    keep = page.get_by_role("button", name="Keep this: Plan G is 1")
    below = pairs.filter(has_text="Plan F is 1")
    keep.hover()
    before = below.bounding_box()["y"]
    keep.click()
    undo = page.get_by_role("button", name="Undo: Plan G is 2")
    expect(undo).to_be_focused()
    assert below.bounding_box()["y"] == pytest.approx(before, abs=2)
    assert_accessible(page)
    undo.press("Enter")
    expect(pairs).to_have_count(8)

    pairs.filter(has_text="Plan G is 1").get_by_role("button", name="Keep both").press("Enter")
    expect(below.locator(".mm-row:focus-within")).to_have_count(1)
