"""The demo with no model: a returning visitor, the Memory page and the operator's page."""

import re

import pytest
from playwright.sync_api import expect

from memory_manager.agent import Archivist
from tests.agent.chatting import visit as converse
from tests.browser.harness import (
    assert_accessible,
    assert_no_sideways_scroll,
    forge,
    received,
    row_of,
    settle,
)
from tests.browser.harness.servers import RunningApp


@pytest.fixture(scope="module")
def demo(built_site, tmp_path_factory):
    app = RunningApp(built_site, tmp_path_factory.mktemp("demo"))
    yield app
    app.close()
    assert "Traceback" not in app.log()


def say(page, message):
    answers = page.get_by_role("log").get_by_role("article")
    before = answers.count()
    page.get_by_label("Message Milky").fill(message)
    page.get_by_role("button", name="Send").click()
    expect(answers.nth(before)).to_have_attribute("aria-busy", "false")
    return answers.nth(before)


def test_a_visitor_returns_in_a_new_tab_to_an_empty_chat_and_their_facts(demo, visit):
    page = visit("/", app=demo)
    expect(say(page, "I'm interested in machine learning roles")).to_contain_text("Memory saved")
    page.reload()
    expect(page.get_by_role("log")).to_contain_text("machine learning roles")
    assert "machine learning" not in page.evaluate("JSON.stringify(localStorage)")

    tab = page.context.new_page()
    page.close()
    tab.goto(demo.url)
    expect(row_of(tab, "machine learning roles")).to_contain_text("Milky")
    expect(tab.get_by_role("log")).to_be_empty()
    expect(say(tab, "Which machine learning roles suit me?")).to_contain_text("“I'm interested in machine")
    say(tab, "Do you offer European shipping?")
    tab.get_by_role("button", name="New chat").click()
    expect(tab.get_by_role("log")).to_be_empty()
    expect(row_of(tab, "Visitor asked about European shipping")).to_be_visible()
    expect(say(tab, "Forget that I'm interested in machine learning roles")).to_contain_text("forgotten")
    expect(row_of(tab.get_by_role("complementary"), "interested in machine")).to_have_count(0)


def test_the_memory_page_shows_every_scope_and_filters_by_scope_and_agent(demo, visit):
    page = visit("/memory", app=demo, width=360)
    expect(row_of(page, "25 seats")).to_be_visible()
    page.get_by_role("button", name="sample novelist").click()
    rows = page.locator("[data-mm-part]").get_by_role("row")
    expect(rows).to_have_count(7)
    expect(row_of(page, "redemption")).to_contain_text("Fading")
    assert_accessible(page)
    assert_no_sideways_scroll(page)

    page.get_by_role("combobox", name="Scope").select_option("conversation")
    expect(rows).to_have_count(2)
    expect(row_of(page, "Ria reaches the Spire")).to_contain_text("Working Note", ignore_case=True)
    page.get_by_role("combobox", name="Scope").select_option(index=0)
    page.get_by_role("combobox").last.select_option("Editor")
    expect(rows).to_contain_text(["redemption"])
    expect(rows).to_have_count(1)
    page.get_by_role("combobox").last.select_option(index=0)

    started = (
        page.get_by_role("listitem").filter(has_text="World geography").locator(":scope > div > p > time")
    )
    expect(started.last).to_have_text(re.compile(r"\d{4}.+\d:\d\d:\d\d"))
    page.get_by_role("button", name=f"Archive: World geography, {started.last.text_content()}").click()
    expect(rows).to_have_count(5)
    page.get_by_role("button", name="Show archived").click()
    page.get_by_role("button", name="Unarchive: World geography").click()
    expect(row_of(page, "Ria reaches the Spire")).to_be_visible()


def test_the_operator_reads_living_memory_and_resets_it_by_keyboard(demo, visit):
    page = visit("/operator", app=demo)
    card = page.locator("[data-mm-part=living-memory]")
    expect(card).to_contain_text("Nothing here yet")
    page.get_by_role("button", name="Hold ten sample conversations").click()
    expect(card).to_contain_text("european shipping (4 visitors)")
    expect(card).to_contain_text("From 10 conversations · Updated today")
    expect(card).not_to_contain_text("Ghent", ignore_case=True)
    card.get_by_role("button", name="Reset").press("Enter")
    expect(page.get_by_role("alertdialog").get_by_role("button", name="Cancel")).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(card).to_contain_text("Nothing here yet")
    expect(page.get_by_text("Living memory was reset")).to_be_attached()
    assert card.evaluate("card => card.contains(document.activeElement)")


def test_only_a_moderator_can_read_or_reset_living_memory(visit, site_store, person, workspace_name):
    archivist = Archivist(site_store, agent="Milky")
    for number in range(10):
        converse(archivist, f"{person}-{number}", "Do you offer European shipping?", workspace=workspace_name)
    page = visit("/test/living")
    expect(page.get_by_text("Only a moderator can see living memory.")).to_be_visible()
    forge(page, "living_state_current", "reset_reflection")
    expect(page.get_by_role("main")).to_contain_text("You are not allowed to do that.")
    settle(page)
    assert "shipping" not in received(page)
    site_store.workspace(workspace_name).add_member(person, moderator=True)
    expect(page.get_by_role("main")).to_contain_text("european shipping")
