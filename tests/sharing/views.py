"""Compares every read path of one person with what the model allows them."""

from collections import Counter
from datetime import timedelta

import pytest

from memory_manager import NotFound
from memory_manager.service.conversations.quotes import search
from tests.quotes.talking import Chat
from tests.sharing.quote_model import AGENTS, AUDIBLE, BARRED, REMOVED


def audience_of(thing):
    return thing.team or thing.audience


def check_every_read_path(memories, world, who, start):
    def as_modelled(fact):
        ends = fact.window_ends and start + timedelta(hours=fact.window_ends)
        used_in = world.answers_that_used(who, fact)
        label = world.label(max(used_in, default=None))
        return (
            (fact.id, fact.text, fact.source, fact.owner, fact.audience, len(world.readers(fact))),
            (fact.ownerless, ends, fact.uses, label, world.actions(who, fact)),
        )

    def as_shown(m):
        assert (m.source.url or "") == (m.source.label and f"/{m.source.label}")
        return (
            (m.id, m.text, m.source.label, m.owner, audience_of(m), m.reader_count),
            (m.owner_left, m.retract_at, m.uses, m.last_used and m.last_used.label, set(m.actions)),
        )

    def same(shown, facts):
        assert sorted(map(as_shown, shown)) == sorted(map(as_modelled, facts))

    readable = world.readable(who)
    page = memories.browse()
    same(page.items, readable)
    assert (page.total, page.counts) == (len(readable), Counter(fact.topic for fact in readable))
    same([hit.memory for hit in memories.recall("wording", k=100, min_score=0)], readable)

    searched = memories.browse("seats")
    same(searched.items, [fact for fact in readable if fact.topic == "seats"])
    assert {memory.id for memory in searched.related} <= {fact.id for fact in readable}

    dossiers = list(memories.dossiers())
    same([dossier.memory for dossier in dossiers], [fact for fact in readable if fact.owner == who.user])
    by_id = {fact.id: fact for fact in world.facts}
    for dossier in dossiers:
        _check_past(dossier.history, dossier.usages, world, who, by_id[dossier.memory.id])

    for fact in world.facts:
        if fact in readable:
            same([memories.get(fact.id)], [fact])
            assert {member.user for member in memories.readers(fact.id)} == world.readers(fact)
        else:
            _unknown(fact.id, memories.get)
        if world.traces(who, fact):
            _check_past(memories.history(fact.id), memories.usages(fact.id), world, who, fact)
        else:
            _unknown(fact.id, memories.history, memories.usages)

    _check_conflicts([memories.conflicts(), page.conflicts], world, who)
    _check_drawers(memories, world, who)
    _check_waiting(memories, world, who)


def check_quotes(memories, quotes, who):
    def sides(page):
        return {side.id for turn in page.items for side in (turn.question, turn.answer) if side}

    visible = {q.id: quotes.silence(q) for q in quotes.of(who) if quotes.silence(q) < BARRED}
    assert sides(memories.past_turns()) == {id_ for id_, silence in visible.items() if silence < REMOVED}
    assert sides(memories.past_turns(deleted=True)) == {
        i for i, silence in visible.items() if silence == REMOVED
    }
    for agent in AGENTS:
        handle = Chat(memories, agent).handle
        found = {hit.memory.id for hit in search.find(handle, "anything", k=100, min_score=0)}
        assert found == sides(handle.past_turns()) == {quote.id for quote in quotes.recallable(who, agent)}
    for quote in quotes.all:
        if quote.id not in visible:
            _unknown(quote.id, memories.get_quote)
        if quote.drawn_on:
            shown = {h.memory.id: h.since for h in memories.recalled_for(quote.turn) if h.via == "quote"}
            assert shown == {
                basis.id: "unchanged" if visible[basis.id] == AUDIBLE else "removed"
                for basis in quote.drawn_on
                if basis.id in visible
            }


def _unknown(memory_id, *reads):
    for read in reads:
        with pytest.raises(NotFound):
            read(memory_id)


def _check_past(history, usages, world, who, fact):
    erased = fact.gone == "erased"
    assert {(e.text, e.source.label if e.source else "") for e in history if e.text or e.source} == {
        (version.text, version.source if fact.source or version.owner == who.user else "")
        for version in fact.versions
        if world.sees_version(who, fact, version) and not erased
    }
    assert (history[0].action, history[0].actor) == ("learned", fact.teacher)
    own_answers = set() if erased else world.answers_that_used(who, fact)
    assert {(use.response_id, use.label) for use in usages} == {
        (name, world.label(name)) for name in own_answers
    }


def _check_conflicts(listings, world, who):
    """Every pair is shown, unless a still newer value with the same audience stands for its newer side."""
    found = world.disagreements(who)
    superseded = {a.id for a, b in found if a.audience == b.audience}
    pairs = {((a.id, a.text), (b.id, b.text)) for a, b in found}
    required = {pair for pair in pairs if pair[1][0] not in superseded}
    for conflicts in listings:
        shown = {((c.first.id, c.first.text), (c.second.id, c.second.text)) for c in conflicts}
        assert required <= shown <= pairs


def _check_drawers(memories, world, who):
    """Other people's response ids are tried too."""
    for response_id in {name for answers in world.answers.values() for name in answers}:
        shown = {
            (hit.memory.id, hit.memory.text, hit.memory.source.label, hit.current and hit.current.text)
            for hit in memories.recalled_for(response_id)
            if hit.via != "quote"
        }
        assert shown == {
            (fact.id, version.text, version.source, None if fact.gone else fact.text)
            for fact, version in world.in_drawer(who, response_id)
        }


def _check_waiting(memories, world, who):
    assert Counter(
        (r.memory.id, r.memory.text, r.kind, r.requester, audience_of(r), r.can_decide)
        for r in memories.requests()
    ) == Counter((f.id, f.text, *ask, world.decides(who, f, ask)) for f, ask in world.queue(who))
    assert {(m.id, m.text, "restore" in m.actions) for m in memories.recently_deleted()} == {
        (fact.id, fact.text, world.restores(who, fact))
        for fact in world.facts
        if fact.gone in ("by_owner", "by_others") and world.traces(who, fact)
    }
    offered = {audience_of(choice): {m.user for m in choice.readers} for choice in memories.audiences()}
    colleagues = [other for other in world.teams if other.workspace == who.workspace]
    assert offered == {"me": {who.user}} | {
        audience: {other.user for other in colleagues if audience in world.audiences(other)}
        for audience in world.audiences(who)
    }
