"""Events that the page never offered, sent to this test's own server."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import forge, received
from tests.browser.sharing.finding import FACT, ledger


def all_that_is_stored(team):
    return team.dev.store.revisions([team.dev]), list(team.dev.dossiers()), team.mo.requests()


@pytest.mark.parametrize(("user", "is_reader"), [("finn", True), ("lena", False), ("olga", False)])
def test_each_forged_verb_is_refused_and_changes_nothing(visit, team, user, is_reader):
    retracted = team.dev.remember("The kickoff is in July", audience="team")
    team.dev.retract(retracted.id)
    fact, request = {"memory_id": team.fact.id}, {"request_id": team.eli.claim(team.fact.id).id}
    verbs = {
        "transfer": {**fact, "to": user, "keep_source": True},
        "change_scope": {**fact, "audience": "org", "team": "", "keep_source": True},
        "retract": fact,
        "restore": {"memory_id": retracted.id},
        "approve": {**request, "keep_source": True},
        "decline": request,
        "withdraw": request,
        **({} if is_reader else {"claim": fact, "request_retract": fact}),
    }
    before = all_that_is_stored(team)
    page = visit("/test/ledger", user=user)
    expect(ledger(page)).to_contain_text(FACT if is_reader else "Nothing shared yet")
    refusal = ledger(page).locator(".mm-notice")

    for verb, payload in verbs.items():
        forge(page, "ledger_state", verb, **payload)
        known_to_exist = is_reader and payload.get("memory_id") == team.fact.id
        expect(refusal, verb).to_contain_text("not allowed" if known_to_exist else "no longer there")
        refusal.get_by_role("button", name="Dismiss").click()
        expect(refusal).to_have_count(0)

    assert "kickoff" not in received(page)
    assert is_reader or "Revenue" not in received(page)
    page.goto(page.url.replace("ledger", "team-panel"))
    expect(page.get_by_text(FACT if is_reader else "Nothing remembered yet")).to_be_visible()
    refusal = page.locator(".mm-notice")

    for verb, payload in {"start_edit": fact, "save": {**fact, "text": "Forged"}, "cancel_edit": {}}.items():
        forge(page, "panel_state", verb, **payload)
    forge(page, "panel_state", "dismiss_error")
    for verb in ("delete", "erase", "retract"):
        expect(refusal).to_have_count(0)
        forge(page, "panel_state", verb, **fact)
        expect(refusal, verb).to_contain_text("not allowed" if is_reader else "no longer there")
        refusal.get_by_role("button", name="Dismiss").click()

    assert all_that_is_stored(team) == before


def test_a_forged_audience_in_the_chip_is_refused(visit, team):
    page = visit("/test/teach", user="lena")
    expect(page.get_by_role("radio")).to_have_count(4)
    choice = {"audience": "team", "team": "design", "keep_source": True}

    forge(page, "teach_chip", "remember", proposal_id="beta", fact={"text": "Forged"}, **choice)

    expect(page.locator(".mm-notice")).to_have_text("You are not allowed to do that.")
    assert (team.lena.browse().total, team.dev.browse().total) == (0, 1)
