"""What Orca says in Firefox during the main tasks."""

from collections.abc import Iterator
from contextlib import closing

import pytest

from tests.engines.browsers import firefox
from tests.engines.desktop import Desktop
from tests.engines.orca import ACCESSIBLE, Orca
from tests.engines.tab import Tab

SEATS = "Northfield Dental has 25 seats"
FORTY = "Northfield Dental has 40 seats"
BILLING = "Kite & Co is billed in GBP"
REFUNDS = "Refunds go to Sam Okafor for approval"


@pytest.fixture(scope="module")
def engine() -> Iterator[tuple]:
    with closing(Desktop(**ACCESSIBLE)) as desktop:
        desktop.open()
        orca = Orca(desktop)
        with firefox(desktop) as driver:
            driver.maximize_window()
            yield driver, orca


@pytest.fixture
def orca(engine) -> Orca:
    return engine[1]


@pytest.fixture
def start(tab: Tab, orca: Orca):
    """Opens a page, and puts the focus on the control that is named."""

    def start(control: str, route: str = "/test/panel", ready: str = SEATS) -> None:
        orca.forget()
        tab.open(route, ready)
        orca.notices_page(tab.driver.title)
        tab.run("arguments[0].focus()", tab.control(control))
        orca.says(control)

    return start


@pytest.fixture
def choose(tab: Tab, orca: Orca):
    """Opens the focused menu, and presses the entry that is named."""

    def choose(entry: str, *phrases: str) -> str:
        orca.press("Return", "menu")
        tab.run("arguments[0].focus()", tab.control(entry))
        orca.says(entry)
        return orca.press("Return", *phrases)

    return choose


@pytest.mark.usefixtures("facts")
def test_each_row_is_spoken_once_and_each_action_names_its_fact(start, orca, tab):
    start("More filters")
    assert tab.text(".mm-text").split("\n") == [BILLING, SEATS, REFUNDS]
    assert orca.press("Tab", "3 rows", "Invoice thread").count(BILLING) == 1
    assert orca.press("Down", "today") == f"{SEATS}. Customers , Call notes , today,"
    assert orca.press("Right", f"Edit: {SEATS} push button").count(SEATS) == 1
    orca.press("Return", "Memory text entry", SEATS)
    orca.type(" now")
    orca.press("Return", f"Edit: {SEATS} now", "Saved")
    orca.press("Right", f"Delete: {SEATS}")
    orca.press("Return", f"Undo: {SEATS}", f"Deleted: {SEATS}")
    orca.press("Return", f"Restored: {SEATS}")
    assert SEATS not in orca.press("shift+Tab", "More filters")


@pytest.mark.usefixtures("facts")
def test_a_view_opens_with_its_title(start, choose, orca):
    start(f"Options: {SEATS}")
    choose("Show history", "Back to memories", "History")
    orca.press("Return", f"Edit: {SEATS}")
    start("Memory options")
    for view in ("Import memories", "Try a question", "Past conversations", "Recently deleted"):
        choose(view, f"Back to memories push button. {view}")
        orca.press("Return", "Memory options")


def test_a_dialog_opens_with_its_question_and_the_date_field_is_named(start, choose, orca, mine, facts):
    mine.delete(facts["billing"].id)
    start(f"Options: {SEATS}")
    choose("Category and expiry", "Category and expiry", SEATS)
    orca.press("Tab", "Expires on", "Month")
    start("Memory options")
    choose("Clear all", "Cancel push button", "Clear all 2 memories?", "This deletes every memory")
    assert "This deletes" not in orca.press("Tab", "Clear all push button")
    orca.press("Escape", "Memory options")
    choose("Recently deleted", "Back to memories")
    orca.press("Tab", "Search deleted memories")
    orca.press("Tab", BILLING, "Deleted today")
    orca.press("Right", f"Restore: {BILLING}")
    orca.press("Right", f"Erase: {BILLING}")
    orca.press("Return", "Cancel push button", "Erase this memory for good?", BILLING, "cannot be undone")


@pytest.mark.usefixtures("facts")
def test_a_new_conflict_is_announced_and_so_is_what_was_kept(start, orca, mine):
    start("More filters")
    mine.remember(FORTY)
    orca.says(f"These two disagree: “{SEATS}” and “{FORTY}”")
    orca.press("Tab", "These two disagree", SEATS)
    orca.press("Down", FORTY)
    orca.press("Left", f"Keep this: {FORTY}")
    orca.press("Return", f"Kept: {FORTY}", f"Deleted: {SEATS}")


def test_a_selection_the_overview_and_news_are_spoken(start, choose, orca, tab, site_store, mine, facts):
    for user in (mine.user, "finn"):
        site_store.workspace(mine.workspace).add_member(user, name=user.title())
    start("Memory options")
    choose("Select several", "Select all that are shown")
    tab.run("arguments[0].focus()", tab.control(f"Select: {BILLING}"))
    orca.says(f"Select: {BILLING}")
    assert orca.press("Down", f"Select: {SEATS} check box not checked").count(SEATS) == 1
    orca.press("space", "1 selected")
    orca.press("Escape", "Memory options")
    choose("Overview", "Back to memories push button. Overview")
    assert orca.press("Tab", REFUNDS, "opens menu").count(REFUNDS) == 1
    orca.press("shift+Tab", "Back to memories")
    orca.press("Return", "Memory options")
    finn = site_store.as_user("finn", mine.workspace)
    finn.transfer(finn.remember("Standup is at nine", audience="org").id, mine.user)
    orca.says("Finn handed this fact to you: Standup is at nine")


def test_an_answer_is_spoken_once_with_what_it_relied_on(start, orca, tab):
    start("Message Milky", "/", "Priya Shah")
    assert tab.run("return document.querySelector('[title*=Connection]')") is None
    orca.type("Who approves refunds?")
    orca.press("Return", REFUNDS, "Relied on 1 memory")
    tab.run("arguments[0].focus()", tab.control("Relied on"))
    assert orca.says("collapsed").count(REFUNDS) == 1
    orca.press("Return", "expanded")
    tab.shows(REFUNDS, "article [role=row]")
    orca.press("Tab", "Recalled for this reply", "User , You said so,", fresh=False)
    assert orca.said().count(REFUNDS) == 1
