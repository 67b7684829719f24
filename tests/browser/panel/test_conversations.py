"""Past conversations: quotes under a reply, the panel's view of them, and where a "Used…" link leads."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import Page, expect

from memory_manager import HashedEmbedder, Hit, MemoryStore
from memory_manager.agent import Archivist
from tests.browser.harness import (
    assert_accessible,
    assert_no_sideways_scroll,
    row_of,
    settle,
    sign_in,
    tab_to,
)
from tests.browser.panel.steps import choose, press, texts_of

IDEAS = "Any ideas for the onboarding pilot?"
LANTERN = "Start the onboarding pilot with one clinic, as Project Lantern."
LEAD = "Who could run it?"
TRAINS = "Which trains go to Ghent?"


@pytest.fixture
def chat(site, mine):
    """`chat(conversation, response_id, question, answer)` holds a turn on 3 March 2021."""
    with MemoryStore(site.db, clock=lambda: datetime(2021, 3, 3, 12, tzinfo=UTC)) as store:
        archivist = Archivist(store, agent="Milky", past_conversations=True)
        person = store.as_user(mine.user, mine.workspace)

        def hold(conversation: str, response_id: str, question: str, answer: str) -> None:
            context = archivist.prepare(person, question, conversation=conversation, response_id=response_id)
            archivist.observe(context, answer, wait=True)
            person.update_conversation(conversation, name=conversation)

        yield hold


@pytest.fixture
def chatted(chat):
    chat("Onboarding", "ideas", IDEAS, LANTERN)
    chat("Onboarding", "lead", LEAD, "Dana would be my choice.")
    chat("Travel", "trains", TRAINS, "The ones from Brussels.")


def kept(memories) -> list[str]:
    return [turn.response_id for turn in memories.past_turns().items]


def open_past(page: Page) -> Page:
    choose(page, "Memory options", "Past conversations")
    expect(page.get_by_role("switch")).to_be_visible()
    return page


def is_sound(page: Page) -> None:
    assert_accessible(page)
    assert_no_sideways_scroll(page)


@pytest.mark.usefixtures("chatted")
def test_a_quote_says_who_spoke_and_is_saved_forgotten_brought_back_and_removed(visit, mine, chat):
    chat("Later", "r1", "What did we say about the onboarding pilot?", "One clinic first.")
    page = visit("/test/replies", width=320)
    reply = page.locator("#reply-r1")
    expect(reply).to_contain_text("said, 3 March 2021: “")
    press(reply, "Relied on")
    expect(row_of(reply, IDEAS)).to_contain_text("You said, 3 March 2021")
    expect(row_of(reply, LANTERN)).to_contain_text("Milky said, 3 March 2021")
    expect(reply.get_by_role("button", name="Edit")).to_have_count(0)
    is_sound(page)

    mine.pause()
    press(reply, f"Save as a memory: {LANTERN}")
    expect(reply.locator(".mm-notice")).to_contain_text("Memory is paused")
    mine.resume()
    reply.get_by_role("button", name=f"Save as a memory: {LANTERN}").dblclick()
    expect(row_of(reply, LANTERN)).to_contain_text("Saved as a memory")
    expect(row_of(page.locator("#panel"), LANTERN)).to_contain_text("Milky said so")
    assert texts_of(mine) == {LANTERN}

    reply.get_by_role("button", name=f"Forget: {IDEAS}").dblclick()
    expect(reply.get_by_role("button", name=f"Undo: {IDEAS}")).to_be_focused()
    expect(row_of(reply, LANTERN)).to_contain_text("No longer recalled")
    assert mine.past_turn("ideas").question is None
    page.keyboard.press("Enter")
    press(reply, f"Remove from this reply: {IDEAS}")
    expect(row_of(reply, IDEAS)).to_contain_text("Removed from this reply")
    expect(row_of(reply, IDEAS)).to_contain_text("You said")
    assert mine.removed_from_reply("r1") == [mine.past_turn("ideas").question.id]


@pytest.mark.usefixtures("chatted")
def test_turns_are_searched_read_deleted_and_brought_back_by_keyboard(visit, mine):
    page = open_past(visit("/test/panel", width=320))
    turns = page.get_by_role("gridcell")

    def enter(name: str, **way) -> None:
        tab_to(page.get_by_role("button", name=name), **way)
        page.keyboard.press("Enter")

    expect(turns).to_contain_text([TRAINS, LEAD, IDEAS])
    is_sound(page)
    tab_to(page.get_by_role("searchbox"))
    page.keyboard.type("lantern")
    expect(turns.locator("mark")).to_have_text(["Lantern"])
    expect(page.get_by_text("1 turn", exact=True)).to_be_attached()
    enter("Read: Onboarding")
    expect(turns).to_contain_text([IDEAS, LEAD])
    expect(page.get_by_role("button", name="All conversations")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Read: Onboarding")).to_be_focused()

    enter(f"Delete turn: {LEAD}")
    expect(page.get_by_role("button", name=f"Undo: {LEAD}")).to_be_focused()
    assert kept(mine) == ["trains", "ideas"]
    enter("Delete conversation: Onboarding", backwards=True)
    expect(page.get_by_role("alertdialog").get_by_role("button", name="Cancel")).to_be_focused()
    is_sound(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Undo: Onboarding")).to_be_focused()
    assert kept(mine) == ["trains"]
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Read: Onboarding")).to_be_focused()
    assert kept(mine) == ["trains", "ideas"]


@pytest.mark.usefixtures("chatted")
def test_a_double_click_acts_once_a_second_tab_follows_and_the_next_person_sees_nothing(visit, mine):
    page, other = open_past(visit("/test/panel")), open_past(visit("/test/panel"))
    page.get_by_role("switch").dblclick(delay=100)
    expect(other.get_by_role("switch")).not_to_be_checked()
    page.get_by_role("button", name=f"Delete turn: {LEAD}").dblclick(delay=100)
    expect(other.get_by_role("gridcell")).to_contain_text([TRAINS, IDEAS])
    settle(page)
    assert (kept(mine), mine.keeps_conversations) == (["trains", "ideas"], False)

    press(other, "Deleted")
    press(other, f"Restore: {LEAD}")
    expect(page.get_by_role("gridcell")).to_have_count(3)
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    sign_in(page, "someone-else")
    expect(page.get_by_text("Nothing remembered yet")).to_be_visible()
    expect(page.get_by_text(TRAINS)).to_have_count(0)


@pytest.mark.usefixtures("chatted")
def test_clear_all_says_that_it_reaches_conversations_which_are_then_restored_or_erased(visit, mine):
    page = visit("/test/panel", width=320)
    choose(page, "Memory options", "Export")
    with page.expect_download() as download:
        press(page, "Download")
    assert LANTERN in download.value.path().read_text(encoding="utf-8")
    press(page, "Back to memories")
    choose(page, "Memory options", "Clear all")
    expect(page.get_by_role("alertdialog", name="Clear your past conversations?")).to_be_visible()
    mine.remember("Kite & Co is billed in GBP")
    question = page.get_by_role("alertdialog", name="Clear 1 memory?")
    expect(question).to_contain_text("Your past conversations are deleted too")
    press(question, "Clear all")
    for announcement in ("Cleared 1 memory.", "Past conversations cleared."):
        expect(page.locator("[data-mm-live]").get_by_text(announcement)).to_be_attached()

    press(open_past(page), "Deleted")
    press(page, f"Restore: {IDEAS}")
    expect(page.get_by_role("gridcell")).to_have_count(2)
    is_sound(page)
    choose(page, "Options: Travel", "Restore all of it")
    choose(page, "Options: Onboarding", "Erase all of it")
    press(page.get_by_role("alertdialog"), "Erase")
    expect(page.get_by_text("No deleted conversations")).to_be_visible()
    assert (kept(mine), mine.past_turns(deleted=True).total) == (["trains", "ideas"], 0)


def test_a_used_link_opens_its_answer_here_or_in_a_new_tab_and_says_when_it_is_gone(visit, mine, chat):
    mine.remember("Northfield Dental has 25 seats")
    chat("Renewal", "seats & more", "How many seats does Northfield Dental have?", "Twenty-five.")
    page = visit("/test/panel-linked", width=320)
    link = page.get_by_role("link", name="Used 3 Mar 2021")
    with page.context.expect_page() as opened:
        link.click(modifiers=["ControlOrMeta"])
    link.press("Enter")
    expect(page.get_by_role("button", name="Back to memories")).to_be_focused()
    for tab in (opened.value, page):
        expect(tab.locator(".mm-said")).to_contain_text(["How many seats", "Twenty-five."])
        expect(tab.get_by_text("3 March 2021, 12:00")).to_be_visible()
    opened.value.close()
    is_sound(page)
    mine.delete_turn("seats & more")
    expect(page.get_by_text("has since been deleted")).to_be_visible()
    expect(page.get_by_text("Twenty-five.")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Edit: Northfield")).to_be_focused()


def test_the_demos_memory_page_links_to_an_answer_that_opens_in_a_new_tab(visit):
    page = visit("/memory")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="in renewal prep").click(button="middle")
    expect(opened.value.locator(".mm-said")).to_contain_text(["Which renewals", "priced it for 25 seats"])
    is_sound(opened.value)


def test_a_host_that_keeps_no_conversations_has_no_such_view_and_its_used_link_says_so(visit, site, mine):
    with MemoryStore(f"{site.db}.facts-only", embedder=HashedEmbedder()) as store:
        memories = store.as_user(mine.user, mine.workspace)
        memories.remember("Northfield Dental has 25 seats")
        memories.recall("Northfield Dental seats", response_id="r1", label="renewal prep")
    page = visit("/test/panel-facts-only")
    press(page, "Memory options")
    expect(page.get_by_role("menuitem").first).to_have_text("Recently deleted")
    expect(page.get_by_role("menuitem", name="Past conversations")).to_have_count(0)
    page.get_by_role("menuitem", name="Clear all").click()
    expect(page.get_by_role("alertdialog")).not_to_contain_text("conversations")
    press(page, "Cancel")

    choose(page, "Options: Northfield", "Answers that used it")
    press(page, "Used today in renewal prep")
    expect(page.locator(".mm-answer")).to_contain_text("renewal prepToday, ")
    expect(page.locator(".mm-answer")).to_contain_text("This app does not keep past conversations")
    expect(page.get_by_role("button", name="Relied on 1 memory")).to_be_visible()
    is_sound(page)
    press(page, "Back to the answers")
    expect(row_of(page, "Used today")).to_be_focused()


def test_opening_a_drawer_in_a_chat_keeps_what_it_relied_on_in_view_above_the_folded_background(
    visit, mine, facts
):
    mine.recall("Northfield Dental seats", k=1, response_id="r1")
    background = mine.remember_many(f"Standing fact {name}" for name in "ABCDEFGHIJ")
    mine.record_preloaded("r1", [Hit(memory=memory, score=0) for memory in background])
    page = visit("/test/short-chat", width=360)
    press(page, "Relied on 1 memory")
    expect(page.get_by_role("gridcell")).to_have_count(1)
    expect(page.get_by_role("button", name="Relied on")).to_be_in_viewport(ratio=1)
    expect(row_of(page, "25 seats")).to_be_in_viewport(ratio=1)
    fold = page.get_by_role("button", name="Loaded 10 memories as background")
    fold.click()
    expect(page.get_by_role("gridcell")).to_have_count(11)
    expect(fold).to_be_in_viewport()
    expect(page.get_by_role("gridcell").nth(1)).to_be_in_viewport(ratio=1)
    is_sound(page)
