"""The bound ledger and request queue."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from memory_manager import MemoryStore, NewMemory
from tests.browser.harness import (
    assert_accessible,
    assert_no_sideways_scroll,
    received,
    settle,
    sign_in,
    tab_to,
)
from tests.browser.sharing.finding import FACT, action, expect_actions, expect_spoken, ledger, queue


def test_the_owner_retracts_and_a_teammates_open_panel_drops_the_row_within_two_seconds(visit, team):
    team.dev.remember("The kickoff is in July", audience="team")
    owner, teammate = visit("/test/ledger", user="dev"), visit("/test/team-panel", user="finn")
    expect(teammate.get_by_text(FACT)).to_be_visible()

    tab_to(action(owner, "Retract"))
    owner.keyboard.press("Enter")
    expect(owner.get_by_role("alertdialog")).to_contain_text("2 other people will lose this fact.")
    expect(owner.get_by_role("button", name="Cancel")).to_be_focused()
    assert_accessible(owner)
    owner.keyboard.press("Tab")
    owner.keyboard.press("Enter")

    expect(teammate.get_by_text(FACT)).to_have_count(0, timeout=2_000)
    expect(action(owner, "Undo")).to_be_focused()
    expect(ledger(owner).get_by_role("listitem").last).to_contain_text("Retracted.")
    expect_spoken(ledger(owner), f"Retracted: {FACT}")
    owner.keyboard.press("Enter")
    expect(teammate.get_by_text(FACT)).to_be_visible()
    expect(ledger(owner).locator(".mm-row").last).to_be_focused()


def test_the_owner_widens_narrows_and_transfers_by_keyboard_on_a_phone(visit, team):
    page = visit("/test/ledger", user="dev", width=360, color_scheme="dark")
    press, dialog = page.keyboard.press, page.get_by_role("dialog")
    expect_actions(ledger(page), "Transfer", "Change scope", "Retract")
    looks = "(all) => all.map((one) => getComputedStyle(one)).map((s) => s.font + s.color + s.background)"
    assert len(set(page.locator(".mm-row-buttons > button").evaluate_all(looks))) == 1

    tab_to(action(page, "Change scope"))
    press("Enter")
    expect(dialog.get_by_role("radio", name="Team design · 3 readers")).to_be_focused()
    press("ArrowRight")
    source = dialog.get_by_role("checkbox", name="Finance sync https://wiki.example/finance")
    tab_to(source)
    press("Space")
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    press("Enter")
    expect(dialog.get_by_role("button", name="Back")).to_be_focused()
    assert team.lena.browse().total == 0
    press("Tab")
    press("Enter")
    expect_spoken(ledger(page), "Scope changed: Org · 5 readers")
    expect(ledger(page).locator(".mm-badge[data-tone=attention]")).to_have_text(
        "Wide audience: Org · 5 readers"
    )
    assert team.lena.get(team.fact.id).source.url is None

    expect(action(page, "Change scope")).to_be_focused()
    press("Enter")
    press("ArrowLeft")
    expect(dialog.locator(".mm-note")).to_have_text("2 people will lose access.")
    press("Enter")
    expect(ledger(page).get_by_text("Team design · 3 readers", exact=True)).to_be_visible()

    tab_to(action(page, "Transfer"), backwards=True)
    press("Enter")
    expect(dialog.get_by_role("option")).to_have_text(["Choose a reader", "Eli", "Finn"])
    assert_accessible(page)
    page.keyboard.type("F")
    tab_to(dialog.get_by_role("button", name="Transfer"))
    press("Enter")
    expect_actions(ledger(page), "Claim", "Ask to retract")
    expect_spoken(ledger(page), "Transferred to Finn.")
    expect(ledger(page).locator(".mm-row")).to_be_focused()


def test_a_reader_asks_and_the_owner_decides(visit, team):
    reader, owner = visit("/test/ledger", user="finn"), visit("/test/ledger", user="dev")
    action(reader, "Ask to retract").click()
    expect(action(reader, "Withdraw request")).to_be_focused()
    expect_spoken(ledger(reader), "Request sent.")
    action(reader, "Claim").click()
    expect_actions(queue(reader), "Withdraw", "Withdraw")

    expect(queue(owner).locator(".mm-row")).to_have_count(2)
    expect(queue(owner).locator("[data-state=retract]")).to_contain_text("2 other people will lose it.")
    action(queue(owner), "Decline: Finn asks to retract this", fact="/rev").click()
    expect(queue(owner).locator(".mm-row")).to_have_count(1)
    expect(queue(owner).locator(".mm-row")).to_be_focused()
    expect_actions(ledger(reader), "Withdraw claim", "Ask to retract")
    action(queue(owner), "Approve").click()
    owner.get_by_role("checkbox", name="Finance sync").uncheck()
    assert_accessible(owner)
    owner.get_by_role("dialog").get_by_role("button", name="Approve").click()

    expect_actions(ledger(reader), "Transfer", "Change scope", "Retract")
    expect(queue(owner)).to_contain_text("Nothing is waiting for you")
    expect(queue(owner)).to_be_focused()
    assert team.finn.get(team.fact.id).source.label == ""


def test_a_leavers_open_tab_empties_and_a_reader_claims_their_fact_at_once(visit, team):
    leaver, reader = visit("/test/ledger", user="dev"), visit("/test/ledger", user="finn")
    action(leaver, "Transfer").click()

    team.directory.remove_member("dev")

    expect(leaver.get_by_text(FACT)).to_have_count(0)
    end = team.finn.get(team.fact.id).retract_at
    expect(ledger(reader)).to_contain_text(f"Owner left · will be removed {end.day} {end:%b}")
    expect(ledger(reader)).to_contain_text("Team design · 2 readers")
    action(reader, "Claim").click()
    expect_spoken(ledger(reader), "You now own this fact.")
    sign_in(reader, "lena")
    expect(ledger(reader)).to_contain_text("Nothing shared yet")


def test_a_moderator_restores_a_pruned_fact_and_adopts_a_leavers_org_fact(visit, team, site):
    everyone = team.dev.remember("North America is NAM", audience="org")
    team.eli.remember("I am interviewing elsewhere")
    with MemoryStore(site.db, clock=lambda: datetime.now(UTC) - timedelta(days=8)) as last_week:
        last_week.workspace(team.directory.name).remove_member("dev")
    page = visit("/test/ledger", user="mo", width=360)

    page.get_by_text("Removed facts that you can restore (1)").click()
    assert_accessible(page)
    action(page, "Restore").click()
    expect_spoken(ledger(page), f"Restored: {FACT}")
    end, result = team.finn.get(team.fact.id).retract_at, page.locator("[data-state=restored]")
    expect_spoken(ledger(page), f"Its readers have it back until {end.day} {end:%b}")
    expect(result).to_contain_text(f"Its readers have it back until {end.day} {end:%b}")
    expect(result).to_contain_text(FACT)
    expect(result).to_be_focused()
    assert_accessible(page)
    action(page, "Adopt", everyone.text).click()

    expect_actions(ledger(page), "Transfer", "Change scope", "Retract")
    assert team.finn.get(team.fact.id).retract_at is not None
    assert "interviewing" not in received(page)


def test_a_double_click_decides_one_request_and_not_the_next_that_slides_under_it(visit, team):
    for memory in (team.fact, team.dev.remember("The kickoff is in July", audience="team")):
        team.finn.retract(memory.id)
    page = visit("/test/ledger", user="dev")

    pressed_at = action(queue(page), "Decline").bounding_box()
    action(queue(page), "Decline").click()
    expect(queue(page).get_by_role("listitem")).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settle(page)

    assert [request.memory.text for request in team.dev.requests()] == ["The kickoff is in July"]
    assert action(queue(page), "Decline", "July").bounding_box() == pressed_at
    expect(queue(page).locator("[data-mm-key]:focus-within")).to_contain_text("July")


def test_a_request_says_who_can_answer_it(visit, team):
    everyone = team.dev.remember("North America is NAM", audience="org")
    team.lena.claim(everyone.id)
    team.mo.retract(everyone.id)
    page = visit("/test/ledger", user="lena")
    notes = page.locator(".mm-row-buttons .mm-note")
    expect(notes).to_have_text(["Waiting for the owner or a moderator"] * 2)

    team.directory.remove_member("dev")
    expect(notes).to_have_text(["Waiting for a moderator"] * 2)

    sign_in(page, "mo")
    expect(notes).to_have_text(["Waiting for you to decide, under Requests"])


def test_search_reaches_past_the_first_page_and_into_removed_facts(visit, team):
    team.eli.remember_many(NewMemory(text=f"Desk {n} is free", audience="team") for n in range(55))
    team.dev.retract(team.dev.remember("Revenue is reported monthly", audience="team").id)
    team.dev.remember("My revenue target is private")
    page = visit("/test/ledger", user="dev", width=360)
    search, count = page.get_by_role("searchbox"), ledger(page).locator(".mm-share-header > span")
    expect(count).to_have_text("56 facts")
    expect(page.get_by_text(FACT)).to_have_count(0)

    search.press_sequentially("reven")
    expect(ledger(page).locator(".mm-text")).to_have_text([FACT, "Revenue is reported monthly"])
    expect(count).to_have_text("1 fact")
    expect_spoken(ledger(page), "2 matches")
    search.press_sequentially("ge")
    expect(ledger(page).locator(".mm-placeholder")).to_contain_text("No shared facts match")
    assert_accessible(page)
    page.get_by_role("button", name="Clear filters").click()
    expect(count).to_have_text("56 facts")
    expect(search).to_be_focused()
