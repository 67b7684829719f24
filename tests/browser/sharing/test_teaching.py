"""The bound teach-time chip, and sharing from the main panel."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.browser.harness import assert_accessible, assert_no_sideways_scroll, row_of
from tests.browser.sharing.finding import FACT, action, expect_actions, expect_spoken, queue


def taught(memories):
    return {m.text: (m.audience, m.source.url) for m in memories.browse().items if m.text != FACT}


def test_the_chip_starts_at_me_shows_who_would_read_and_makes_org_a_second_step(visit, team):
    page = visit("/test/teach", user="dev", width=320)
    reviews, beta = (page.locator("[data-mm-part=teach]").nth(position) for position in range(2))
    expect(reviews.get_by_role("radio", name="Me · 1 reader (you)")).to_be_checked()

    reviews.get_by_role("radio", name="Team design · 3 readers").check()
    expect(reviews.get_by_role("list", name="3 readers").get_by_role("listitem")).to_have_text(
        ["Dev", "Eli", "Finn"]
    )
    expect(reviews.locator(".mm-note[data-tone=attention]")).to_have_count(0)
    reviews.get_by_role("radio", name="Org · 5 readers, a wide audience").check()
    warning = reviews.locator(".mm-note[data-tone=attention]:has(svg)")
    expect(warning).to_have_text("Wide audience: 5 people will be able to read this.")
    expect(beta.get_by_role("radio", name="Me")).to_be_checked()
    reviews.get_by_role("checkbox", name="Planning chat https://chat.example/412").uncheck()
    reviews.get_by_role("button", name="Continue").click()
    confirm = reviews.get_by_role("button", name="Share with 5 readers")
    confirm.dispatch_event("click", {"detail": 2})
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    assert taught(team.dev) == {}
    page.keyboard.press("Escape")
    expect(reviews.get_by_role("radio", name="Org")).to_be_focused()
    page.keyboard.press("Enter")
    confirm.click()
    expect_spoken(reviews, "Remembered: Org · 5 readers")
    expect(reviews.get_by_role("group")).to_be_focused()

    team.dev.pause()
    beta.get_by_role("button", name="Remember").click()
    expect(beta.locator(".mm-notice")).to_contain_text("Memory is paused")
    team.dev.resume()
    beta.get_by_role("button", name="Remember").click()
    expect_spoken(beta, "Remembered: Me")
    assert taught(team.lena) == {"Reviews are on Thursdays": ("org", None)}
    assert taught(team.dev)["The beta has 40 customers"] == ("me", "https://chat.example/412")


def test_someone_outside_the_directory_is_offered_only_me_and_not_now_stores_nothing(visit, mine):
    page = visit("/test/teach")
    expect(page.get_by_role("radio")).to_have_count(2)

    page.get_by_role("button", name="Not now").first.click()

    expect(page.get_by_text("Remember this?")).to_have_count(1)
    assert mine.browse().total == 0


def test_the_panel_offers_only_what_this_person_may_do_and_shares_a_private_fact(visit, team):
    details = {"category": "Job hunt", "expires_at": datetime(2099, 3, 4, 12, tzinfo=UTC), "pinned": True}
    private = team.finn.remember("Standup is in the kitchen", source="My notes", **details)
    page = visit("/test/team-panel", user="finn", width=360)
    expect_actions(row_of(page, FACT), "Claim", "Ask to retract")
    expect(action(page, "(Edit|Delete)")).to_have_count(0)
    action(page, "Options").click()
    expect(page.get_by_role("menuitem")).to_have_text(["Show history", "Show all from this source"])
    page.keyboard.press("Escape")

    action(page, "Options", private.text).click()
    page.get_by_role("menuitem", name="Share").click()
    expect(page.get_by_role("radio", name="Me")).to_be_focused()
    page.get_by_role("radio", name="Team design").check()
    expect(page.get_by_role("checkbox", name="My notes")).to_be_checked()
    expect(page.locator(".mm-disclosed > .mm-badge")).to_have_text(
        ["Your name", "Added today", "expires 4 Mar 2099", "Pinned"]
    )
    page.get_by_role("checkbox", name="Share the category too Job hunt").uncheck()
    expect(page.get_by_role("dialog")).to_contain_text("The fact moves to General")
    assert_accessible(page)
    page.get_by_role("dialog").get_by_role("button", name="Share", exact=True).click()

    expect_actions(row_of(page, private.text), "Transfer", "Change scope", "Retract")
    expect(action(page, "Options", private.text)).to_be_focused()
    assert team.eli.get(private.id).source.label == "My notes"
    assert team.eli.get(private.id).category == "General"
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    action(page, "Retract", private.text).click()
    page.get_by_role("alertdialog").get_by_role("button", name="Retract").click()
    expect(action(page, "Undo", private.text)).to_be_focused()
    assert taught(team.eli) == {}


def test_an_agents_proposal_waits_in_the_panel_until_the_person_has_seen_who_would_read_it(visit, team):
    page = visit("/test/team-panel", user="dev")
    milky = team.dev.store.as_user("dev", team.dev.workspace, agent="Milky")
    proposed = milky.remember(
        "The kickoff is in July", audience="org", source="Dev's diary", category="Job hunt"
    )

    expect(page.get_by_text("1 request needs you")).to_be_visible()
    expect(page.locator(".mm-notice", has_text="needs you")).to_have_attribute("data-tone", "attention")
    page.get_by_role("button", name="Review").click()
    action(queue(page), "Approve: Milky suggests sharing with Org · 5 readers", proposed.text).click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("button", name="Cancel")).to_be_focused()
    expect(dialog.get_by_role("listitem")).to_have_text(["Dev", "Eli", "Finn", "Lena", "Mo"])
    assert taught(team.lena) == {}
    dialog.get_by_role("checkbox", name="Dev's diary").uncheck()
    dialog.get_by_role("checkbox", name="Job hunt").uncheck()
    dialog.get_by_role("button", name="Share with 5 readers").click()

    expect_spoken(queue(page), "Approved.")
    assert team.lena.get(proposed.id).source.label == ""
    assert team.lena.get(proposed.id).category == "General"


def test_the_chip_says_that_a_teammate_has_shared_it_and_a_repeat_drops_what_is_unticked(visit, team):
    theirs = team.eli.remember("Reviews are on Thursdays", audience="team")
    own = team.dev.remember("The beta has 40 customers", audience="team", source="Chat", category="Job hunt")
    page = visit("/test/teach", user="dev", width=360)
    reviews, beta = (page.locator("[data-mm-part=teach]").nth(position) for position in range(2))

    reviews.get_by_role("radio", name="Team design").check()
    reviews.get_by_role("button", name="Remember").click()
    expect_spoken(reviews, "Eli has already shared this with Team design. No second copy was saved.")
    expect(reviews.get_by_role("group", name="Already shared")).to_be_focused()
    assert_accessible(page)
    assert team.finn.browse("Reviews").total == 1
    team.eli.retract(theirs.id)
    expect(reviews).to_contain_text("Remember this?")

    beta.get_by_role("radio", name="Team design").check()
    for part in ("source", "category"):
        beta.get_by_role("checkbox", name=f"Share the {part} too").uncheck()
    beta.get_by_role("button", name="Remember").click()
    expect_spoken(beta, "Remembered: Team design")
    assert (team.finn.get(own.id).source.label, team.finn.get(own.id).category) == ("", "General")
