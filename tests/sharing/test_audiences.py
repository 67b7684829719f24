"""Who reads a fact, and what they learn of its past."""

import pytest

from memory_manager import InvalidInput, NotAllowed, NotFound, Source


def texts(memories):
    return [memory.text for memory in memories.browse().items]


def test_a_fact_is_private_unless_shared_and_a_moderator_never_sees_it(acme):
    private = acme.dev.remember("I am interviewing elsewhere")
    proposed = acme.milky.remember("Dev dislikes the new logo", audience="org")
    acme.dev.delete(acme.dev.remember("My review went badly").id)

    assert (private.audience, private.reader_count) == ("me", 1)
    assert texts(acme.mo) == acme.mo.requests() == acme.mo.recently_deleted() == []
    for memory in (private, proposed):
        for reach in (acme.mo.get, acme.mo.history, acme.mo.retract, acme.mo.claim, acme.mo.restore):
            with pytest.raises(NotFound):
                reach(memory.id)


def test_reader_counts_and_names_follow_the_directory(acme, fact):
    everyone = acme.lena.remember("North America is NAM", audience="org")
    assert (fact.reader_count, everyone.reader_count) == (3, 5)

    acme.directory.add_member("gus", teams=["design"])
    acme.directory.add_member("dev", name="Devika", teams=["design"])
    acme.directory.remove_member("mo")

    assert {m.owner_name: m.reader_count for m in acme.finn.browse().items} == {"Devika": 4, "Lena": 5}
    assert [member.name for member in acme.finn.readers(fact.id)] == ["Devika", "Eli", "Finn", "gus"]


def test_only_a_member_shares_and_only_with_a_team_of_theirs(acme):
    for person, choice in [
        (acme.olga, {"audience": "org"}),
        (acme.mo, {"audience": "team"}),
        (acme.dev, {"audience": "team", "team": "legal"}),
    ]:
        private = person.remember("Lunch is at noon")
        with pytest.raises(NotAllowed):
            person.remember("Tea is at four", **choice)
        with pytest.raises(NotAllowed):
            person.set_audience(private.id, **choice)
    with pytest.raises(InvalidInput, match="several teams"):
        acme.eli.remember("Tea is at four", audience="team")
    with pytest.raises(InvalidInput, match="account"):
        acme.dev.set_audience(acme.dev.remember("I live in Leeds", scope="account").id, "org")
    assert texts(acme.eli) == []


def test_an_agent_proposes_a_wider_audience_and_the_person_chooses(acme, fact):
    memory = acme.milky.remember("The kickoff is in July", audience="team", source="Dev's diary")
    with pytest.raises(NotAllowed):
        acme.milky.set_audience(fact.id, "org")
    [proposal] = acme.dev.requests()
    with pytest.raises(NotAllowed):
        acme.milky.approve(proposal.id)
    assert (memory.audience, proposal.kind, proposal.agent, proposal.team) == (
        "me",
        "widen",
        "milky",
        "design",
    )
    assert texts(acme.finn) == [fact.text]

    acme.dev.approve(proposal.id, keep_source=False)

    assert acme.finn.get(memory.id).source.label == ""
    acme.dev.decline(acme.milky.propose_audience(fact.id, "org").id)
    assert texts(acme.lena) == acme.dev.requests() == []


def test_narrowing_takes_effect_on_the_next_read_everywhere(acme, open_store):
    shared = acme.dev.remember("Northfield Dental has 25 seats", audience="org", category="Customers")
    own = acme.lena.remember("Northfield Dental has 40 seats")
    lena = open_store().as_user("lena", "acme")
    assert len(lena.recall("Northfield seats", response_id="r1")) == 2
    assert len(lena.conflicts()) == 1

    acme.dev.set_audience(shared.id, "team")

    page = lena.browse("northfield")
    assert (page.total, page.counts, page.related, page.conflicts) == (1, {"General": 1}, [], [])
    for hits in (lena.recall("Northfield seats", min_score=0), lena.recalled_for("r1")):
        assert [(hit.memory.id, hit.disputed) for hit in hits] == [(own.id, False)]
    assert lena.conflicts() == []
    assert [dossier.memory.id for dossier in lena.dossiers()] == [own.id]
    for read in (lena.get, lena.history, lena.usages, lena.readers):
        with pytest.raises(NotFound):
            read(shared.id)


def test_widening_and_transfer_show_nothing_of_the_private_past(acme, clock):
    source = Source(label="Chat with HR", url="https://hr.example/dev")
    memory = acme.dev.remember("Kickoff slipped because I was ill", source=source)
    acme.dev.recall("kickoff", response_id="sick-note", label="sick note")
    acme.dev.edit(memory.id, "Kickoff is in July")
    acme.dev.set_audience(memory.id, "team", keep_source=False)
    assert acme.finn.get(memory.id).edited_at is None

    acme.dev.transfer(memory.id, "finn")

    [dossier] = acme.finn.dossiers()
    seen = dossier.model_dump_json() + repr(acme.eli.history(memory.id))
    assert not [secret for secret in ("was ill", "HR", "hr.example", "sick") if secret in seen]
    assert (dossier.history[0].action, dossier.history[0].actor_name) == ("learned", "Dev")
    assert acme.dev.history(memory.id)[0].source.label == "Chat with HR"


def test_a_spell_in_private_leaves_no_text_or_time_in_a_readers_history(acme, fact, clock):
    acme.dev.set_audience(fact.id, "me")
    clock.advance(days=1)
    acme.dev.edit(fact.id, "Revenue docs are a mess")
    acme.dev.edit(fact.id, "Revenue docs live under /finance")
    clock.advance(days=1)
    acme.dev.set_audience(fact.id, "team")

    history = acme.finn.history(fact.id)

    assert [(entry.text, entry.replaced_at) for entry in history] == [
        (fact.text, clock.now),
        ("Revenue docs live under /finance", None),
    ]


def test_the_source_can_be_taken_off_without_changing_the_audience(acme, fact):
    with pytest.raises(InvalidInput, match="keep_source"):
        acme.dev.set_audience(fact.id, "org", keep_source="no")
    acme.dev.set_audience(fact.id, "team", keep_source=False)

    source = acme.finn.get(fact.id).source
    assert (source.label, source.url, texts(acme.lena)) == ("", None, [])


def test_a_reader_sees_how_often_a_fact_was_used_but_not_by_which_answers(acme, fact):
    acme.dev.recall("revenue docs", response_id="dev-1", label="layoff plan")
    acme.finn.recall("revenue docs", response_id="finn-1", label="onboarding")

    seen = acme.eli.get(fact.id)

    assert (seen.uses, seen.last_used, acme.eli.usages(fact.id)) == (2, None, [])
    assert acme.eli.recalled_for("dev-1") == []
    assert [use.label for use in acme.dev.usages(fact.id)] == ["layoff plan"]


@pytest.mark.parametrize("private_facts", [1, 3])
def test_someone_who_joins_sees_where_the_teams_facts_contradict_their_own(acme, private_facts):
    shared = acme.dev.remember("Northfield Dental has 25 seats", audience="team")
    acme.dev.remember("Standup is in the kitchen", audience="team")
    own = acme.olga.remember("Northfield Dental has 40 seats")
    acme.olga.remember_many(["I cycle to work", "My desk is by the window"][: private_facts - 1])

    acme.directory.add_member("olga", teams=["design"])

    assert [(c.first.id, c.second.id) for c in acme.olga.conflicts()] == [(shared.id, own.id)]
    assert acme.dev.conflicts() == []


def test_the_first_person_in_two_teams_sees_where_they_disagree(acme):
    acme.directory.remove_member("eli")
    acme.dev.remember("Northfield Dental has 25 seats", audience="team")
    acme.lena.remember("Northfield Dental has 40 seats", audience="team")

    acme.directory.add_member("finn", teams=["design", "legal"])

    assert len(acme.finn.conflicts()) == 1


def test_a_source_that_was_left_out_does_not_come_back_when_the_fact_gets_another(acme, fact):
    acme.dev.transfer(fact.id, "finn", keep_source=False)

    acme.finn.edit(fact.id, "Revenue docs live under /finance", source="Wiki")

    assert "Finance sync" not in repr([*acme.finn.dossiers(), acme.eli.history(fact.id)])
    assert acme.eli.history(fact.id)[-1].source.label == "Wiki"
    assert acme.dev.history(fact.id)[0].source.label == "Finance sync"


@pytest.mark.parametrize("flag", ["false", "0", None, ["design"]])
def test_only_true_makes_a_moderator_and_anything_unclear_changes_nothing(acme, flag):
    before = acme.directory.members()

    with pytest.raises(InvalidInput, match="moderator"):
        acme.directory.add_member("finn", moderator=flag)

    assert acme.directory.members() == before
