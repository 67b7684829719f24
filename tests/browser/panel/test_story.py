"""The main job, in the demo: a wrong answer is traced to its memory and fixed."""

import pytest
from playwright.sync_api import Locator, Page, expect

from memory_manager import MemoryStore
from tests.browser.harness import assert_accessible, assert_no_sideways_scroll, row_of, tab_to

QUESTION = "How many seats does Northfield Dental have?"


def panel_of(page: Page) -> Locator:
    return page.get_by_role("complementary", name="Settings")


def answers(page: Page) -> Locator:
    return page.get_by_role("log").get_by_role("article")


class ByPointer:
    def __init__(self, page: Page):
        self.page = page

    def press(self, control: Locator) -> None:
        control.click()

    def replace_text(self, field: Locator, text: str, *, submit: Locator) -> None:
        field.click()
        field.fill(text)
        submit.click()


class ByKeyboard(ByPointer):
    def press(self, control: Locator) -> None:
        tab_to(control)
        self.page.keyboard.press("Enter")

    def replace_text(self, field: Locator, text: str, *, submit: Locator) -> None:
        tab_to(field)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")


def ask(person: ByPointer, message: str) -> Locator:
    page = person.page
    before = answers(page).count()
    person.replace_text(
        page.get_by_label("Message Milky"), message, submit=page.get_by_role("button", name="Send")
    )
    expect(answers(page)).to_have_count(before + 1)
    expect(answers(page).nth(before)).to_have_attribute("aria-busy", "false")
    return answers(page).nth(before)


@pytest.mark.parametrize("way", [ByPointer, ByKeyboard])
def test_a_wrong_answer_is_traced_fixed_deleted_and_undone_and_outlasts_a_restart(way, start_app, visit):
    app = start_app()
    page = visit("/", app=app)
    person, panel = way(page), panel_of(page)
    expect(page.get_by_text("No model is configured")).to_be_visible()
    expect(panel.get_by_role("row")).to_have_count(6)
    expect(row_of(panel, "Priya Shah")).to_contain_text("expires")
    assert panel.bounding_box()["width"] == 360

    first = ask(person, QUESTION)
    expect(first).to_contain_text("From memory: “Northfield Dental has 25 seats”")

    person.press(panel.get_by_role("button", name="Edit: Northfield"))
    editor = panel.get_by_role("textbox", name="Memory text")
    expect(editor).to_be_focused()
    person.replace_text(
        editor, "Northfield Dental has 40 seats", submit=panel.get_by_role("button", name="Save")
    )
    expect(row_of(panel, "40 seats")).to_contain_text("Earlier answers used the old value")
    second = ask(person, QUESTION)
    expect(second).to_contain_text("40 seats")
    expect(second).not_to_contain_text("25")

    person.press(panel.get_by_role("button", name="Delete: Northfield"))
    undo = panel.get_by_role("button", name="Undo")
    expect(undo).to_be_focused()
    third = ask(person, QUESTION)
    expect(third).to_contain_text("I don't know")
    expect(third).not_to_contain_text("Relied on")
    person.press(undo)
    expect(row_of(panel, "40 seats")).to_be_visible()

    app.restart()
    with MemoryStore(app.db) as store:
        store.as_user("leo").remember("Written while the tab was reconnecting")
    expect(row_of(panel, "while the tab was reconnecting")).to_be_visible()
    page.reload()
    expect(panel.get_by_role("row")).to_have_count(7)
    expect(row_of(panel, "40 seats")).to_contain_text("Earlier answers used the old value")
    expect(ask(person, QUESTION)).to_contain_text("40 seats")
    person.press(first.get_by_role("button", name="Relied on"))
    expect(row_of(first, "has 25 seats")).to_contain_text("Now: “Northfield Dental has 40 seats”")
    expect(row_of(first, "priced it for 25 seats")).to_contain_text("No longer recalled")
    assert "Traceback" not in app.log()


def test_the_chat_teaches_hedges_regenerates_and_opens_the_answer_that_used_a_memory(start_app, visit):
    page = visit("/", app=start_app())
    person, panel = ByPointer(page), panel_of(page)
    panel.get_by_role("button", name="Used yesterday in renewal prep").click()
    expect(answers(page).first).to_be_focused()
    expect(answers(page).first.locator(".mm-said")).to_contain_text(["Which renewals", "25 seats"])
    expect(answers(page).first).to_contain_text("From memory: “Northfield Dental has 25 seats”")

    taught = ask(person, "Remember that Kite & Co is billed in EUR")
    expect(taught).to_contain_text("Memory saved")
    expect(panel.get_by_role("grid", name="These two disagree")).to_contain_text("GBP")
    hedged = ask(person, "Which currency is Kite & Co billed in?")
    expect(hedged).to_contain_text("disagree")

    hedged.get_by_role("button", name="Relied on").click()
    hedged.get_by_role("button", name="Remove from this reply: Kite & Co is billed in GBP").click()
    hedged.get_by_role("button", name="Regenerate").dblclick()
    expect(answers(page).last.get_by_role("button", name="Relied on 1 memory")).to_be_visible()
    expect(answers(page).last).to_contain_text("EUR")
    expect(answers(page).last).not_to_contain_text("GBP")
    expect(row_of(panel, "GBP")).to_be_visible()
    answers(page).last.get_by_role("button", name="Relied on").click()
    expect(answers(page).last.get_by_role("row").first).to_contain_text("Used twice")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_contain_class(scheme)
        assert_accessible(page)

    taught.get_by_role("button", name="Undo").click()
    expect(taught).to_contain_text("Memory removed")
    expect(panel.get_by_role("row")).to_have_count(6)
    expect(ask(person, "Remember that Kite & Co is billed in EUR")).not_to_contain_text("Memory saved")
    expect(panel.get_by_role("row")).to_have_count(6)


def test_on_a_phone_the_chat_and_the_panel_take_turns(visit):
    page = visit("/", width=320, height=640, has_touch=True, is_mobile=True)
    expect(page.get_by_label("Message Milky")).to_be_in_viewport()
    assert_no_sideways_scroll(page)
    page.get_by_role("button", name="Side panel").tap()
    expect(row_of(page, "25 seats")).to_be_in_viewport()
    assert_no_sideways_scroll(page)
    assert_accessible(page)
    page.get_by_role("button", name="Used yesterday in renewal prep").tap()
    expect(answers(page).first).to_be_in_viewport()
    expect(answers(page).first).to_be_focused()


def test_on_a_phone_no_switch_shares_a_name_with_a_page_and_the_composers_hint_fits(visit):
    page = visit("/", width=360, has_touch=True, is_mobile=True)
    switches = page.get_by_role("group", name="Show").get_by_role("button").all_inner_texts()
    assert len(switches) == 2
    assert not set(switches) & set(page.get_by_role("navigation").get_by_role("link").all_inner_texts())
    composer = page.get_by_label("Message Milky")
    composer.fill(composer.get_attribute("placeholder"))
    assert composer.evaluate("(field) => field.scrollWidth <= field.clientWidth")
