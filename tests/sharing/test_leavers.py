"""What becomes of a person's access, and of their facts, when they leave."""

from datetime import timedelta

import pytest

from memory_manager import NotFound


def test_a_leaver_loses_shared_facts_at_once_and_keeps_private_ones(acme, fact, store):
    private = acme.dev.remember("I like tea")
    acme.dev.recall("revenue docs", response_id="r1")
    before = store.revisions([acme.dev, acme.finn])

    acme.directory.remove_member("dev")

    assert [memory.id for memory in acme.dev.browse().items] == [private.id]
    assert acme.dev.recalled_for("r1") == []
    assert all(old != new for old, new in zip(before, store.revisions([acme.dev, acme.finn]), strict=True))
    with pytest.raises(NotFound):
        acme.dev.retract(fact.id)


def test_their_team_fact_shows_its_end_date_and_any_reader_can_claim_it(acme, fact, clock):
    acme.directory.remove_member("dev")
    waiting = acme.finn.get(fact.id)
    assert (waiting.owner_name, waiting.retract_at) == ("Dev", clock.now + timedelta(days=7))

    clock.advance(days=7, seconds=-1)
    assert acme.finn.claim(fact.id) is None
    clock.advance(days=30)

    kept = acme.eli.get(fact.id)
    assert (kept.owner, kept.retract_at, kept.owner_left) == ("finn", None, False)
    assert acme.eli.history(fact.id)[0].actor_name == "Dev"


@pytest.mark.parametrize("maintained", [False, True])
def test_unclaimed_it_is_pruned_and_only_a_moderator_restores_it(acme, fact, clock, store, maintained):
    acme.directory.remove_member("dev")
    acme.finn.retract(fact.id)
    clock.advance(days=7)
    if maintained:
        assert store.maintain().pruned == 1
    acme.directory.add_member("dev", teams=["design"])

    assert acme.finn.browse().total == acme.dev.browse().total == 0
    assert [memory.actions for memory in acme.dev.recently_deleted()] == [("erase",)]
    for attempt in (acme.finn.claim, acme.finn.restore):
        with pytest.raises(NotFound):
            attempt(fact.id)

    acme.mo.restore(fact.id)

    assert (acme.finn.get(fact.id).owner_name, acme.mo.requests()) == ("Dev", [])


def test_a_restored_fact_whose_owner_is_still_away_gets_an_owner_or_a_new_window(acme, clock):
    design = acme.dev.remember("Revenue docs live under /rev", audience="team")
    legal = acme.lena.remember("Contracts need two signatures", audience="team")
    acme.directory.add_member("mo", teams=["legal"], moderator=True)
    acme.directory.remove_member("dev")
    acme.directory.remove_member("lena")
    clock.advance(days=8)

    assert acme.mo.restore(legal.id).owner == "mo"
    assert acme.mo.restore(design.id).retract_at == clock.now + timedelta(days=7)


def test_the_window_is_configurable_and_leaving_just_the_team_opens_it(acme, fact, open_store, clock):
    open_store(leaver_window=timedelta(days=2)).workspace("acme").add_member("dev", teams=["legal"])

    assert acme.finn.get(fact.id).retract_at == clock.now + timedelta(days=2)


def test_rejoining_in_the_window_cancels_it(acme, fact, clock):
    everyone = acme.dev.remember("North America is NAM", audience="org")
    acme.directory.remove_member("dev")
    clock.advance(days=6)

    acme.directory.add_member("dev", teams=["design"])
    clock.advance(days=30)

    assert acme.mo.requests() == []
    assert {(m.id, m.owner_left) for m in acme.dev.browse().items} == {(fact.id, False), (everyone.id, False)}


def test_their_org_facts_wait_for_a_moderator_to_adopt_or_retract(acme, clock):
    adopted, dropped = (acme.lena.remember(text, audience="org") for text in ("NAM, not NA", "Use two pens"))
    acme.directory.remove_member("lena")
    clock.advance(days=100)
    assert (acme.dev.browse().total, acme.dev.requests()) == (2, [])
    requests = {request.memory.id: request for request in acme.mo.requests()}

    acme.mo.approve(requests[adopted.id].id)
    acme.mo.decline(requests[dropped.id].id)

    assert [(m.id, m.owner) for m in acme.dev.browse().items] == [(adopted.id, "mo")]


@pytest.mark.parametrize("left_first", [False, True])
def test_erasing_a_person_removes_the_shared_facts_that_they_still_own(acme, fact, store, left_first):
    handed = acme.dev.remember("The kickoff is in July", audience="team")
    acme.dev.transfer(handed.id, "finn")
    acme.eli.claim(fact.id)
    if left_first:
        acme.directory.remove_member("dev")

    store.erase_user("dev")

    assert [(m.id, m.reader_count) for m in acme.eli.browse().items] == [(handed.id, 2)]
    assert acme.mo.requests() == acme.mo.recently_deleted() == []
    assert "dev" not in repr(acme.eli.history(handed.id)).lower()
    acme.directory.add_member("dev")
    assert "dev" in [member.name for member in acme.directory.members()]
