"""The overview, and "Try a question"."""

from playwright.sync_api import expect

from memory_manager import NewMemory
from memory_manager.agent import Archivist
from tests.browser.harness import (
    assert_accessible,
    assert_no_sideways_scroll,
    row_of,
    sign_in,
    tab_to,
)
from tests.browser.transfer.steps import open_view


def phrase(page, words):
    return page.get_by_role("button", name=words).and_(page.locator(".mm-phrase"))


def spoken(page, part):
    return page.locator(f"[data-mm-part={part}] > [data-mm-live]")


def agent_of(mine, name):
    return mine.store.as_user(mine.user, mine.workspace, agent=name)


def test_by_keyboard_a_phrase_is_corrected_forgotten_brought_back_and_unpinned(visit, mine):
    city = mine.remember("Works from Lisbon", category="About you")
    billing = mine.remember("Kite & Co is billed in GBP", category="Customers", pinned=True)
    mine.remember("Northfield Dental has 25 seats", category="Customers")
    page = visit("/test/panel", width=360)
    open_view(page, "Overview")
    phrases, keys = page.locator(".mm-phrase-text"), page.keyboard
    expect(phrases).to_have_text([city.text, billing.text])

    tab_to(phrase(page, "Lisbon"))
    keys.press("Enter")
    expect(page.get_by_role("menuitem")).to_have_text(["Correct", "Forget", "Pin"])
    assert_accessible(page, "[data-mm-part=overview]")
    keys.press("Escape")
    keys.press("Space")
    expect(page.get_by_role("menuitem", name="Correct")).to_be_focused()
    keys.press("Enter")
    expect(page.get_by_role("textbox", name="Memory text")).to_be_focused()
    keys.press("Control+a")
    keys.insert_text("Works from Porto")
    keys.press("Enter")
    expect(phrase(page, "Porto")).to_be_focused()
    assert mine.get(city.id).text == "Works from Porto"

    for key in ("Enter", "f", "Enter"):
        keys.press(key)
    expect(page.get_by_role("button", name="Undo: Works from Porto")).to_be_focused()
    expect(phrases).to_have_text([billing.text])
    keys.press("Enter")
    expect(phrase(page, "Porto")).to_be_focused()
    expect(spoken(page, "overview")).to_contain_text("Restored: Works from Porto")

    for key in ("ArrowRight", "Enter", "u", "Enter"):
        keys.press(key)
    expect(spoken(page, "overview")).to_contain_text("Unpinned: Kite")
    expect(phrases).to_have_text(["Works from Porto"])
    expect(phrase(page, "Porto")).to_be_focused()
    assert_no_sideways_scroll(page)


def test_each_agent_has_its_own_budget_and_a_fact_can_be_opened_to_the_others(visit, mine):
    mine.remember_many(NewMemory(text=f"Likes blend {n} of tea", category="Preferences") for n in range(4))
    agent_of(mine, "Milky").remember("Has a cat", category="About you", agent_only=True, pinned=True)
    for name, budget in (("Editor", 110), ("Milky", 2_000)):
        Archivist(mine.store, agent=name, budget=budget).prepare(mine, "Hello", conversation=name)
    page, editors = visit("/test/panel"), visit("/test/overview")
    expect(editors.get_by_text("2 more memories do not fit")).to_be_visible()
    expect(editors.get_by_role("combobox")).to_have_count(0)
    open_view(page, "Overview")
    expect(page.locator(".mm-phrase")).to_have_count(5)

    phrase(page, "Has a cat").dblclick()
    page.get_by_role("menuitem", name="Let all agents use it Only Milky").click()
    expect(phrase(editors, "Has a cat")).to_be_visible()
    page.get_by_role("combobox", name="Agent").select_option("Editor")
    expect(page.get_by_text("Editor is told this")).to_be_visible()
    expect(page.locator(".mm-phrase")).to_have_text(editors.locator(".mm-phrase").all_text_contents())
    sign_in(editors, "someone-else")
    expect(editors.get_by_text("Nothing goes with every message yet")).to_be_visible()


def test_a_tried_question_says_why_and_offers_the_remedy(visit, mine):
    seats, old = mine.remember_many(["Northfield has 40 seats", "Northfield had 25 seats last year"])
    mine.delete_many([old.id, mine.remember("Speaks Welsh").id])
    mine.remember("Likes tea", category="Preferences")
    agent_of(mine, "Editor").remember("Northfield wants cheaper seats", agent_only=True)
    agent_of(mine, "Milky").remember("Has a cat")
    page = visit("/test/panel", width=360)
    open_view(page, "Try a question")
    question = page.get_by_role("textbox", name="Question")
    tab_to(question)
    page.keyboard.insert_text("How many seats does Northfield have?")
    page.keyboard.press("Enter")
    expect(spoken(page, "explanation")).to_contain_text("2 memories would be recalled", timeout=30_000)
    expect(question).to_be_focused()
    expect(row_of(page, "Likes tea")).to_contain_text("Not close enough to the question.")
    expect(row_of(page, "Likes tea")).to_contain_text("gets it anyway")
    expect(row_of(page, "last year")).to_contain_text("It was deleted.")
    expect(row_of(page, "Welsh")).to_contain_text("It was deleted. Not close enough to the question.")
    expect(row_of(page, "Welsh").get_by_role("button")).to_have_count(0)
    expect(row_of(page, "cheaper")).to_contain_text("Only Editor can use it.")

    page.get_by_role("combobox", name="Agent").select_option("Milky")
    missed = page.get_by_role("grid", name="Not recalled")
    expect(row_of(missed, "cheaper")).to_contain_text("Only Editor can use it.")
    assert_accessible(page, "[data-mm-part=explanation]")
    assert_no_sideways_scroll(page)
    page.get_by_role("button", name="Let all agents use it").press("Enter")
    expect(row_of(page, "cheaper")).to_be_focused()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("grid", name="3 memories would be recalled")).to_contain_text("last year")
    assert mine.get(seats.id).uses == 0
