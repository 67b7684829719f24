from playwright.sync_api import expect

from tests.browser.harness import assert_accessible, assert_no_sideways_scroll, settle
from tests.browser.sharing.finding import ledger, queue


def test_the_demo_shows_four_facts_and_switches_between_sample_people(visit):
    page = visit("/team", width=360)
    switch, badges = page.get_by_role("region", name="Demo only"), ledger(page).locator(".mm-badge")
    team, org = "Team Launch · 6 readers", "Wide audience: Org · 214 readers"
    expect(badges).to_have_text([team, org, "Me · 1 reader (you)", team], timeout=30_000)
    expect(ledger(page).locator(".mm-share-header > span")).to_have_text("3 facts")
    expect(page.locator("[data-mm-part=news]")).to_have_text("No sharing news")
    page.get_by_role("radio", name="Org").check()
    page.get_by_role("button", name="Show all 214").click()
    expect(page.get_by_role("list", name="214 readers").get_by_role("listitem")).to_have_count(214)
    lines = "(all) => all.map((one) => one.getClientRects().length)"
    assert set(page.locator(".mm-readers li bdi, .mm-readers li span").evaluate_all(lines)) == {1}
    assert_accessible(page)
    assert_no_sideways_scroll(page)

    switch.get_by_role("button", name="Lena").click()
    expect(badges).to_have_text([org])
    expect(page.get_by_role("radio", name="Me")).to_be_checked()
    switch.get_by_role("button", name="Leave the workspace").click()
    expect(badges).to_have_count(0)
    switch.get_by_role("button", name="Mo moderator").click()
    expect(queue(page)).to_contain_text("This fact needs a new owner")
    switch.get_by_role("button", name="Lena").click()
    switch.get_by_role("button", name="Rejoin the workspace").click()
    expect(badges).to_have_text([org])

    page.get_by_role("button", name="Remember", exact=True).click()
    expect(page.locator(".mm-teach")).to_contain_text("Remembered")
    settle(page)
    page.reload()
    expect(page.locator(".mm-teach")).to_contain_text("Press questions go to Lena first.")
    expect(switch.get_by_role("button", name="Lena")).to_have_attribute("aria-pressed", "true")
