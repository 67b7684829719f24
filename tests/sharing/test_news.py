"""People learn how their requests ended, and what others did to their facts."""

from types import SimpleNamespace

import pytest

from memory_manager import NotAllowed

FACT = "Renewals close on Fridays"


@pytest.fixture
def team(store):
    for user in ("owner", "asker", "third", "mod"):
        store.workspace().add_member(user, name=user.title(), teams=["sales"], moderator=user == "mod")
    people = {user: store.as_user(user) for user in ("owner", "asker", "third", "mod")}
    return SimpleNamespace(**people, id=people["owner"].remember(FACT, audience="team").id)


def news(person):
    return [(one.kind, one.request, one.actor_name, one.text) for one in person.sharing_news()]


@pytest.mark.parametrize("request_kind", ["retract", "claim"])
@pytest.mark.parametrize(("decision", "kind"), [("approve", "approved"), ("decline", "declined")])
def test_the_asker_learns_who_decided_and_when(team, clock, request_kind, decision, kind):
    request = getattr(team.asker, request_kind)(team.id)
    clock.advance(hours=2)
    getattr(team.mod, decision)(request.id)
    assert news(team.asker) == [(kind, request_kind, "Mod", FACT)]
    assert team.asker.sharing_news()[0].at == clock()
    done = {"retract": "retracted", "claim": "claimed"}[request_kind]
    assert news(team.owner) == ([(done, None, "Mod", FACT)] if decision == "approve" else [])
    assert news(team.mod) == news(team.third) == []


def test_a_claim_is_called_one_and_a_handover_is_not(team):
    team.mod.approve(team.asker.claim(team.id).id)
    assert team.owner.sharing_news()[0].owner_name == "Asker"
    team.asker.transfer(team.id, "third")
    assert news(team.third) == [("handed_over", None, "Asker", FACT)]
    assert [entry.claimed for entry in team.third.history(team.id)] == [False, True, False]


@pytest.mark.parametrize(
    ("act", "retraction", "claim"),
    [
        (lambda t: t.owner.delete(t.id), ("approved", FACT), ("lapsed", None)),
        (lambda t: t.owner.clear_all(), ("approved", FACT), ("lapsed", None)),
        (lambda t: t.owner.set_audience(t.id, "me"), ("lapsed", None), ("lapsed", None)),
    ],
)
def test_a_request_that_is_overtaken_does_not_just_vanish(team, act, retraction, claim):
    team.asker.retract(team.id)
    team.third.claim(team.id)
    act(team)
    assert [(kind, text) for kind, _, _, text in news(team.asker) + news(team.third)] == [retraction, claim]


def test_handing_it_to_whoever_asked_is_one_piece_of_news(team):
    team.asker.claim(team.id)
    team.owner.transfer(team.id, "asker")
    assert news(team.asker) == [("approved", "claim", "Owner", FACT)]


def test_news_is_dismissed_by_its_reader_alone(store, team):
    team.asker.withdraw(team.asker.claim(team.id).id)
    team.owner.decline(team.asker.claim(team.id).id)
    [one] = team.asker.sharing_news()
    team.third.dismiss_news([one.id])
    with pytest.raises(NotAllowed):
        store.as_user("asker", agent="milky").sharing_news()
    assert team.asker.sharing_news() == [one]
    team.asker.dismiss_news([one.id])
    assert team.asker.sharing_news() == []


def test_erasure_and_leaving_reach_the_news(store, team):
    team.mod.decline(team.asker.claim(team.id).id)
    store.erase_user("mod")
    store.workspace().remove_member("asker")
    assert news(team.asker) == [("declined", "claim", None, None)]
    team.owner.erase(team.id)
    assert news(team.asker) == []
