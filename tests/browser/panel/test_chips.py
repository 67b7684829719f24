"""`memory_chips`, with notices that another process writes: this one."""

from playwright.sync_api import expect

from memory_manager import MemoryStore
from memory_manager.service.conversations import notices
from memory_manager.service.runtime.handles import writing
from tests.browser.harness import (
    assert_accessible,
    assert_no_sideways_scroll,
    forge,
    received,
    settle,
    sign_in,
)
from tests.durability.contents import texts

CHIP = ".mm-saved-chip"


def note(memories, kind, memory=None, reply="r1", **details):
    with writing(memories) as step:
        notices.add(step, reply, kind, memory and memory.id, **details)


def test_a_chip_arrives_by_itself_acts_once_and_follows_in_a_second_tab(visit, mine):
    page, other = visit("/test/chips"), visit("/test/chips")
    home = mine.remember("Lives in Leeds")
    mine.edit(home.id, "Lives in Bristol")
    note(mine, "updated", home, was=home.version)
    note(mine, "asked", mine.remember("Plays chess"), "r2")

    expect(page.locator(f"#to-r1 {CHIP}")).to_contain_text("Lives in Leeds New text: Lives in Bristol")
    page.get_by_role("button", name="Undo: Lives in Bristol").dblclick()
    expect(other.locator(f"#to-r1 {CHIP}")).to_have_text("Change undoneLives in Leeds")
    expect(page.locator(f"#to-r1 {CHIP}")).to_be_focused()
    assert mine.get(home.id).version == 3

    expect(other.locator("#to-r2")).to_contain_text("Delete this memory?")
    page.get_by_role("button", name="Keep: Plays chess").click()
    expect(page.locator(f"#to-r2 {CHIP}")).to_have_text("Memory keptPlays chess")
    expect(page.locator(f"#to-r2 {CHIP}")).to_be_focused()
    expect(other.locator(f"#to-r2 {CHIP}")).to_have_text("Memory keptPlays chess")
    page.reload()
    expect(page.locator(f"#to-r2 {CHIP}")).to_have_text("Memory keptPlays chess")

    note(mine, "asked", mine.remember("Rows"), "r2")
    other.get_by_role("button", name="Delete: Rows").click()
    expect(page.locator(f"#to-r2 {CHIP}").last).to_have_text("Memory removedRows")
    assert texts(mine) == ["Lives in Leeds", "Plays chess"]


def test_a_chip_settles_when_its_memory_changes_and_goes_when_it_is_erased(visit, mine):
    tea = mine.remember("Likes tea")
    note(mine, "saved", tea)
    chip = visit("/test/chips").locator(CHIP)
    expect(chip).to_have_text("Memory savedLikes teaUndo")
    mine.edit(tea.id, "Likes green tea")
    expect(chip).to_have_text("Memory savedLikes tea")
    mine.erase(tea.id)
    expect(chip).to_have_count(0)


def test_a_chip_follows_a_restore_made_elsewhere_and_a_reload_announces_no_old_chip(visit, mine):
    tea = mine.remember("Likes tea")
    mine.delete(tea.id)
    note(mine, "removed", tea)
    page = visit("/test/chips")
    spoken = page.locator("[data-mm-live] > *")
    expect(page.locator(CHIP)).to_have_text("Memory removedLikes teaUndo")
    assert spoken.count() == 0
    mine.restore(tea.id)
    expect(page.locator(CHIP)).to_have_text("Memory restoredLikes tea")
    page.keyboard.press("Tab")
    note(mine, "saved", mine.remember("Plays chess"), "r2")
    expect(spoken).to_have_text(["Memory restored", "Memory saved"])


def test_chips_outlast_a_restart(start_app, visit, person, workspace_name):
    app = start_app()
    with MemoryStore(app.db) as store:
        mine = store.as_user(person, workspace_name)
        note(mine, "saved", mine.remember("Likes tea"))
        page = visit("/test/chips", app=app)
        expect(page.locator(CHIP)).to_have_count(1)
        app.server.stop()
        mine.pause()
        note(mine, "paused", reply="r2")
        app.start()
        expect(page.locator(CHIP)).to_have_count(2, timeout=20_000)
        page.get_by_role("button", name="Resume").click()
        page.get_by_role("button", name="Undo: Likes tea").click()
        expect(page.locator(CHIP)).to_contain_text(["Memory removed", "Memory is on again"])
        assert (texts(mine), mine.paused) == ([], False)


def test_the_next_person_neither_sees_nor_presses_them(visit, mine, person):
    note(mine, "saved", mine.remember("Likes tea"))
    page = visit("/test/chips")
    expect(page.locator(CHIP)).to_have_count(1)
    sign_in(page, f"{person}-next")
    expect(page.locator(CHIP)).to_have_count(0)
    settle(page)
    forge(page, "chips_state", "press", notice_id=mine.notices("r1")[0].id)
    settle(page)
    assert texts(mine) == ["Likes tea"]


def test_many_chips_fold_away_and_stay_off_the_wire(visit, mine):
    gone = mine.remember_many([f"Fact number {number:02}" for number in range(30)])
    mine.clear_all()
    for memory in gone:
        note(mine, "removed", memory)
    page = visit("/test/chips", width=360)
    expect(page.locator(CHIP)).to_have_count(5)
    assert "number 29" not in received(page)

    more = page.get_by_role("button", name="25 more changes")
    more.click()
    expect(more).to_have_attribute("aria-expanded", "true")
    page.get_by_role("button", name="Undo: Fact number 29").click()
    expect(page.locator(CHIP).last).to_contain_text("Memory restored")
    assert texts(mine) == ["Fact number 29"]
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    more.click()
    expect(page.locator(CHIP)).to_have_count(5)


def test_two_hundred_replies_load_together_and_are_not_sent_again_unchanged(visit, mine):
    for number, memory in enumerate(mine.remember_many([f"Owns book {n}" for n in range(200)]), 1):
        note(mine, "saved", memory, f"r{number}")
    page = visit("/test/many-chips")
    expect(page.locator(CHIP)).to_have_count(200)
    settle(page)
    assert received(page, clear=True).count("Owns book 199") == 1
    mine.remember("Likes tea")
    settle(page, 1000)
    assert "Owns book" not in received(page)
    page.get_by_role("button", name="Undo: Owns book 199").click()
    expect(page.locator("#to-r200")).to_contain_text("Memory removed")
