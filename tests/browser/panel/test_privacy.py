"""One person's memory never reaches another: not after a logout, and not through a forged event."""

import pytest
from playwright.sync_api import Page, expect

from tests.browser.harness import add_latency, forge, received, row_of, settle, sign_in
from tests.browser.panel.steps import press, start_editing, texts_of

SECRETS = ("Quillon", "Zephyr", "Marrowby", "Clientele", "private draft", "docket")


@pytest.fixture
def facts(mine):
    """Words that no other page of the test site holds."""
    return {
        "seats": mine.remember("Quillon Dental has 25 seats", category="Clientele"),
        "billing": mine.remember("Zephyr Ltd is billed in GBP", source="docket"),
        "refunds": mine.remember("Refunds go to Ann Marrowby"),
    }


@pytest.fixture
def sam(site_store, mine):
    sam = site_store.as_user(f"{mine.user}-next", mine.workspace)
    sam.remember("Sam works from Lisbon")
    return sam


def leave_traces(page: Page) -> None:
    press(page, "Delete: Refunds")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    start_editing(page, "Zephyr", "A private draft")
    page.get_by_role("searchbox").fill("docket")
    expect(page.get_by_role("button", name="All 1")).to_be_visible()


def assert_no_trace(page: Page) -> None:
    fields = page.evaluate("[...document.querySelectorAll('input, textarea')].map((field) => field.value)")
    everything = " ".join([page.content(), received(page), *fields])
    assert not [secret for secret in SECRETS if secret in everything]
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


def test_signed_out_the_panel_says_so_and_loads_once_someone_signs_in(visit, mine, facts):
    page = visit("/test/panel", user=None)
    expect(page.get_by_text("Sign in to see")).to_be_visible()
    forge(page, "panel_state", "add", text="From nobody", category="", expires_at="")
    sign_in(page, mine.user)
    expect(page.get_by_role("row")).to_have_count(3)


@pytest.mark.parametrize("host_tells_the_panel", [True, False])
def test_after_a_logout_the_next_person_gets_no_rows_draft_search_or_undo(
    host_tells_the_panel, visit, sam, facts
):
    page = visit("/test/panel")
    leave_traces(page)
    received(page, clear=True)
    if host_tells_the_panel:
        press(page, "Log out")
    else:
        sign_in(page, None)
    expect(page.get_by_text("Sign in to see")).to_be_visible()
    assert_no_trace(page)
    sign_in(page, sam.user)
    expect(row_of(page, "Lisbon")).to_be_visible()
    assert_no_trace(page)


def test_a_page_that_was_left_keeps_nothing_to_flash_at_the_next_person(visit, sam, facts):
    page = visit("/test/panel")
    leave_traces(page)
    page.get_by_role("link", name="Elsewhere").click()
    page.get_by_role("link", name="Memory").wait_for()
    sign_in(page, sam.user)
    settle(page)
    received(page, clear=True)
    add_latency(page, 1500)
    page.get_by_role("link", name="Memory").click()
    page.get_by_role("searchbox").wait_for()
    assert_no_trace(page)
    expect(row_of(page, "Lisbon")).to_be_visible()


@pytest.mark.parametrize("route", ["/test/panel", "/test/elsewhere"])
def test_hydration_sends_nothing_of_the_last_person_mounted_or_not(route, visit, site, sam, facts):
    page = visit("/test/panel")
    leave_traces(page)
    page.context.add_cookies([{"name": "test_person", "value": sam.user, "url": site.url}])
    page.goto(site.url + route)
    page.wait_for_function("testWire.received.some((frame) => frame.includes('is_hydrated'))")
    settle(page)
    assert_no_trace(page)


def test_a_draft_sent_just_after_the_person_changed_is_not_saved_for_the_new_one(visit, mine, sam, facts):
    page = visit("/test/panel")
    sign_in(page, mine.user)
    expect(page.get_by_role("row")).to_have_count(3)
    add_latency(page, 1000)
    forge(page, "login", "switch", form={"person": sam.user})
    forge(page, "panel_state", "add", text="A private draft", category="", expires_at="")
    expect(row_of(page, "Lisbon")).to_be_visible()
    assert texts_of(sam) == {"Sam works from Lisbon"}


def test_forged_events_with_someone_elses_ids_change_nothing_and_reveal_nothing(
    visit, site, mine, sam, facts
):
    rival = mine.remember("Quillon Dental has 40 seats")
    mine.recall("Quillon Dental seats", response_id="r1")
    mine.delete(facts["billing"].id)
    before = mine.store.revisions([mine])
    page = visit("/test/replies", user=sam.user)
    press(page, "Learn and stream")
    expect(page.locator("#chips")).to_contain_text("Memory saved")
    logged = len(site.log())

    for memory_id in (facts["seats"].id, facts["billing"].id):
        for handler in ("start_edit", "delete", "undo_delete", "erase", "keep_fading"):
            forge(page, "panel_state", handler, memory_id=memory_id)
        for view in ("history", "usages", "deleted"):
            forge(page, "panel_state", "open_view", view=view, memory_id=memory_id)
        forge(page, "panel_state", "save", memory_id=memory_id, text="Forged")
        forge(page, "panel_state", "edit_details", memory_id=memory_id, changes={"category": "Forged"})
        selection = {"ids": [memory_id], "matching": False, "count": 1}
        for handler in ("delete_many", "restore_many", "erase_many"):
            forge(page, "panel_state", handler, selection=selection)
        forge(page, "panel_state", "pin_many", selection=selection, pinned=True)
        forge(page, "panel_state", "keep_this", keep_id=rival.id, drop_id=memory_id)
        forge(page, "panel_state", "keep_both", first_id=rival.id, second_id=memory_id)
        forge(page, "drawer_state", "set_open", response_id="r1", is_open=True)
        forge(page, "drawer_state", "remove", response_id="r1", item_id=memory_id)
        forge(page, "drawer_state", "delete", memory_id=memory_id, place="r1")
        forge(page, "saved_chip_state", "attach", subjects=[memory_id], reset_key="")
        forge(page, "saved_chip_state", "undo", memory_id=memory_id)
    for nonsense in (None, 7, ["x"], {"user": mine.user}):
        forge(page, "panel_state", "delete", memory_id=nonsense)
        forge(page, "panel_state", "search", query=nonsense)
        forge(page, "panel_state", "choose_scope", scope=nonsense)
        forge(page, "drawer_state", "attach", subjects=nonsense, reset_key=nonsense)
    forge(page, "panel_state", "clear_all", memories={"user": mine.user})
    forge(page, "panel_state", "open_view", view="list", memory_id="")
    forge(page, "panel_state", "add", text="The last event has arrived", category="", expires_at="")
    expect(row_of(page, "last event has arrived")).to_be_visible()

    assert mine.store.revisions([mine]) == before
    assert_no_trace(page)
    assert "Traceback" not in site.log()[logged:]


def test_people_with_lookalike_names_each_see_their_own(visit, site_store, workspace_name):
    names = ("john-doe", "john_doe", "john", "%")
    for number, name in enumerate(names):
        site_store.as_user(name, workspace_name).remember(f"Owned by person{number}")
    page = visit("/test/panel", user=None)
    for number, name in enumerate(names):
        sign_in(page, name)
        expect(row_of(page, f"person{number}")).to_be_visible()
        expect(page.get_by_role("row")).to_have_count(1)
