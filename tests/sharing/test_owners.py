"""What only the owner does, and how anyone else asks."""

import pytest

from memory_manager import NotAllowed, NotFound


def test_only_the_owner_changes_a_fact_and_an_outsider_is_not_told_that_it_exists(acme, fact, store):
    attempts = [
        lambda person: person.edit(fact.id, "Changed"),
        lambda person: person.update(fact.id, category="Changed"),
        lambda person: person.delete(fact.id),
        lambda person: person.erase(fact.id),
        lambda person: person.transfer(fact.id, "eli"),
        lambda person: person.set_audience(fact.id, "org"),
        lambda person: person.propose_audience(fact.id, "org"),
    ]
    outsiders = (acme.lena, acme.mo, acme.olga, store.as_user("dev", "globex"))
    for person, refusal in [(acme.finn, NotAllowed), *((outsider, NotFound) for outsider in outsiders)]:
        for attempt in attempts:
            with pytest.raises(refusal) as refused:
                attempt(person)
            assert "Revenue" not in str(refused.value)
        assert person.clear_all() == 0

    assert acme.dev.get(fact.id) == fact


def test_a_transfer_goes_only_to_a_reader_and_history_keeps_the_teacher(acme, fact):
    for stranger in ("lena", "mo", "olga"):
        with pytest.raises(NotAllowed):
            acme.dev.transfer(fact.id, stranger)
    with pytest.raises(NotAllowed):
        acme.milky.transfer(fact.id, "finn")
    with pytest.raises(NotAllowed):
        acme.dev.transfer(acme.dev.remember("I like tea").id, "finn")

    handed = acme.dev.transfer(fact.id, "finn", keep_source=False)

    assert (handed.owner_name, handed.source.url, handed.actions) == (
        "Finn",
        None,
        ("request_retract", "claim"),
    )
    assert "Finance" not in repr([*acme.finn.dossiers(), acme.eli.history(fact.id)])
    assert [(e.action, e.actor, e.owner) for e in acme.eli.history(fact.id)] == [
        ("learned", "dev", "dev"),
        ("transferred", "dev", "finn"),
    ]


@pytest.mark.parametrize("decider", ["dev", "mo"])
def test_the_owner_or_a_moderator_decides_a_claim(acme, fact, decider):
    declined, granted = acme.eli.claim(fact.id), acme.finn.claim(fact.id)
    assert acme.finn.claim(fact.id).id == granted.id
    for person, refusal in ((acme.finn, NotAllowed), (acme.eli, NotFound), (acme.milky, NotFound)):
        with pytest.raises(refusal):
            person.approve(granted.id)
    assert acme.finn.get(fact.id).owner == "dev"

    getattr(acme, decider).decline(declined.id)
    getattr(acme, decider).approve(granted.id)

    assert acme.eli.get(fact.id).owner == "finn"
    assert acme.eli.requests() == acme.finn.requests() == acme.mo.requests() == []


def test_the_owner_retracts_at_once_and_can_take_it_back(acme, fact):
    assert acme.dev.retract(fact.id) is None

    assert acme.finn.browse().total == 0
    assert acme.finn.recently_deleted() == acme.mo.recently_deleted() == []
    acme.dev.restore(fact.id)
    assert acme.finn.get(fact.id).text == fact.text


def test_anyone_elses_retraction_waits_and_a_moderators_decision_is_theirs_to_undo(acme, fact):
    acme.dev.decline(acme.finn.retract(fact.id).id)
    request = acme.finn.retract(fact.id)
    assert [hit.memory.id for hit in acme.eli.recall("revenue docs")] == [fact.id]

    acme.mo.approve(request.id)

    assert acme.eli.recall("revenue docs", min_score=0) == []
    with pytest.raises(NotAllowed):
        acme.dev.restore(fact.id)
    assert acme.mo.restore(fact.id).owner == "dev"


def test_a_request_is_withdrawn_only_by_whoever_made_it(acme, fact, store):
    request = acme.finn.claim(fact.id)
    for other in (acme.dev, acme.mo, store.as_user("finn", "acme", agent="milky")):
        with pytest.raises(NotAllowed):
            other.withdraw(request.id)

    acme.finn.withdraw(request.id)
    acme.milky.withdraw(acme.milky.propose_audience(fact.id, "org").id)

    assert acme.dev.requests() == []


def test_a_request_lapses_when_its_author_loses_the_fact_and_does_not_come_back(acme, fact):
    request = acme.finn.claim(fact.id)

    acme.dev.set_audience(fact.id, "me")
    assert acme.mo.requests() == []
    acme.dev.set_audience(fact.id, "team")

    with pytest.raises(NotFound):
        acme.mo.approve(request.id)


def test_keeping_ones_own_side_of_a_conflict_only_asks_to_retract_a_colleagues(acme):
    theirs = acme.dev.remember("Northfield Dental has 25 seats", audience="team")
    own = acme.finn.remember("Northfield Dental has 40 seats")

    request = acme.finn.keep_this(own.id, theirs.id)

    assert [r.id for r in acme.dev.requests()] == [request.id]
    assert "40" not in acme.dev.requests()[0].memory.text
    assert acme.eli.get(theirs.id).state == "live"


def test_an_owner_is_told_why_they_cannot_transfer_a_private_fact_or_claim_their_own(acme, fact):
    with pytest.raises(NotAllowed, match="share it first"):
        acme.dev.transfer(acme.dev.remember("I like tea").id, "finn")
    with pytest.raises(NotAllowed, match="already owns"):
        acme.dev.claim(fact.id)


def test_a_shared_facts_history_names_people_alike_for_everyone(acme, fact):
    acme.dev.approve(acme.finn.claim(fact.id).id)
    acme.finn.edit(fact.id, "Revenue docs live under /finance")

    for person in (acme.dev, acme.finn, acme.eli):
        assert [entry.actor_name for entry in person.history(fact.id)] == ["Dev", "Dev", "Finn"]


def test_private_deletions_do_not_crowd_out_the_shared_facts_that_can_be_restored(acme, fact, clock):
    acme.mo.approve(acme.finn.retract(fact.id).id)
    clock.advance(days=1)
    private = acme.mo.remember("I like tea")
    acme.mo.delete(private.id)

    listed = {
        shared: [memory.id for memory in acme.mo.recently_deleted(shared=shared)]
        for shared in (None, True, False)
    }

    assert listed == {None: [private.id, fact.id], True: [fact.id], False: [private.id]}
    assert acme.mo.recently_deleted(shared=True, limit=1)[0].id == fact.id
    assert acme.olga.recently_deleted(shared=True) == []
