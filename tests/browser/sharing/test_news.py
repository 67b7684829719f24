"""Sharing news, on its own and in the panel."""

import re

from playwright.sync_api import expect

from tests.browser.harness import assert_accessible, assert_no_sideways_scroll, settle, tab_to
from tests.browser.sharing.finding import FACT, action, expect_spoken


def test_an_asker_and_an_owner_hear_what_happened_once_and_can_dismiss_it(visit, team):
    team.dev.decline(team.finn.retract(team.fact.id).id)
    asker, owner = visit("/test/news", user="finn"), visit("/test/team-panel", user="dev", width=360)
    news = asker.locator(".mm-news-item")
    expect(news).to_have_text(
        [re.compile(r"^Dev declined your request to retract this today, \d+:\d\dRev")] * 2
    )
    expect(action(owner, "Retract")).to_be_visible()
    expect(owner.locator(".mm-news")).to_have_count(0)

    team.mo.approve(team.finn.claim(team.fact.id).id)

    expect(news).to_contain_text(["Mo approved your claim"] * 2)
    expect(asker.locator("[data-mm-live] > *")).to_have_text([f"Mo approved your claim: {FACT}"])
    expect_spoken(owner, f"Finn claimed your fact, and Mo approved: {FACT}")
    assert_accessible(owner)
    tab_to(action(owner, "Dismiss"))
    owner.keyboard.press("Enter")
    expect(owner.locator(".mm-news")).to_have_count(0)
    expect(owner.get_by_role("row")).to_be_focused()
    expect_spoken(owner, "Dismissed.")

    action(asker, "Dismiss").first.click()
    expect(news).to_contain_text(["Dev declined"] * 2)
    asker.mouse.down(click_count=2)
    asker.mouse.up(click_count=2)
    settle(asker)
    assert len(team.finn.sharing_news()) == 1
    team.finn.transfer(team.fact.id, "dev")
    expect(owner.locator(".mm-news")).to_contain_text("Finn handed this fact to you")
    team.dev.set_audience(team.fact.id, "me")
    expect(news).to_contain_text(["You can no longer read this fact."] * 2)


def test_fifty_take_the_room_of_one_and_a_repeated_enter_dismisses_one(visit, team):
    for _ in range(50):
        team.dev.decline(team.finn.claim(team.fact.id).id)
    page = visit("/test/news", user="finn", width=360, color_scheme="dark")
    alone = page.locator("[data-mm-part=news]")
    items, press = alone.get_by_role("row"), page.keyboard.press
    expect(items).to_have_count(1)
    assert alone.bounding_box()["height"] < 130

    tab_to(alone.get_by_role("button", name="Show all 50"))
    press("Enter")
    expect(items).to_have_count(50)
    assert alone.bounding_box()["height"] < 420
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    tab_to(action(alone, "Dismiss").first)
    press("Enter")
    expect(items).to_have_count(49)
    expect(items.first).to_be_focused()
    press("Enter")
    settle(page)
    assert len(team.finn.sharing_news()) == 49

    tab_to(alone.get_by_role("button", name="Dismiss all"), backwards=True)
    press("Enter")
    expect(alone).to_contain_text("No sharing news")
    expect(alone).to_be_focused()
    expect(page.locator(".mm-news")).to_have_count(0)
