"""Storing statements and changes. Each reads first, and returns what to do inside the write."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from memory_manager.agent.actions import outcomes
from memory_manager.agent.actions.outcomes import Outcome
from memory_manager.agent.actions.scene import Action, Scene, as_the_person
from memory_manager.agent.understanding.intents import Change, Statement
from memory_manager.agent.understanding.repeats import restates
from memory_manager.domain import validation
from memory_manager.domain.errors import NotAllowed, NotFound, Refused, StaleVersion
from memory_manager.domain.moments import to_moment
from memory_manager.domain.policy import Content
from memory_manager.domain.record import Record
from memory_manager.domain.types import DEFAULT_CHANNEL, Hit, Memory, NewMemory
from memory_manager.domain.wording import canonical
from memory_manager.search.words import keywords
from memory_manager.service.conflicts import pairs
from memory_manager.service.conversations import turn_log
from memory_manager.service.conversations.quotes import removal
from memory_manager.service.facts import admission, corrections, history
from memory_manager.service.facts.drafts import draft_all
from memory_manager.service.retrieval import trails
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.runtime.handles import Expecting

_BREADTH = ("conversation", "channel", "workspace", "account")
_DELETED_COMPARED = 100


def _expect(step: Step, scene: Scene) -> None:
    """What `refusal` reads before the write, to go with the next round trip."""
    if scene.now:
        step.tx.ahead(_removed, step, scene)


def _removed(step: Step, scene: Scene) -> list[Record]:
    """At the time of the message, which unlike the step's is known ahead."""
    now = to_moment(scene.now) if scene.now else step.now
    return history.removed(replace(step, viewer=step.viewer._replace(agent=None), now=now), _DELETED_COMPARED)


def refusal(scene: Scene, fact: Statement) -> Action:
    """Says why a fact will not be kept, if it will not, and stores nothing."""
    reworded = None
    if not scene.backdrop.paused:
        with handles.reading(scene.memories, expecting=lambda step: _expect(step, scene)) as step:
            removed = _removed(step, scene)
        words = sorted(keywords(fact.text))
        gone = (record for record in removed if record.state == "deleted" and not record.reason)
        alike = (memory for memory in gone if sorted(keywords(memory.text)) == words)
        reworded = next((memory for memory in alike if restates(fact.text, memory.text)), None)

    def act(write: Write) -> Outcome:
        if write.viewer.paused:
            scene.notice(write, "paused")
            return outcomes.PAUSED
        if reason := write.tx.refusal(Content(fact.text)):
            return scene.refuse(write, reason, [fact.text])
        # Asked of its own text, since the person may have added that again.
        deleted = admission.deleted_twin(write, fact.text) or (
            reworded and admission.deleted_twin(write, reworded.text)
        )
        if not deleted:
            return Outcome()
        scene.notice(write, "deleted_before", deleted)
        return outcomes.DELETED_BEFORE

    return Action(act, expecting=lambda step: step.tx.ahead(admission.deleted_twin, step, fact.text))


def is_only_for_now(fact: Statement) -> bool:
    return fact.scope == "conversation" or fact.expires_at is not None


def store(scene: Scene, fact: Statement) -> Action:
    if len(fact.text) > validation.MAX_TEXT:
        return Action(lambda _: outcomes.TOO_LONG)
    known, refused = _known(scene, fact), refusal(scene, fact)
    if known and not fact.asked and all(_is_own_copy(memory, fact, scene) for memory in known):
        # The store takes it for a duplicate, which restarts that copy's fading.
        fact, known = replace(fact, scope=known[0].scope), []

    def act(write: Write) -> Outcome:
        if is_only_for_now(fact) and not scene.quiet:
            # A model finds that out after the turn has been kept.
            removal.discard_turn(write, scene.response_ids[-1])
        if known and not write.viewer.paused:
            turn_log.link(write, [memory.id for memory in known], scene.response_ids)
            if fact.asked:
                turn_log.mark_requested(write, known[0].id, scene.response_ids[-1])
            return outcomes.KNOWN if fact.asked else Outcome()
        if (outcome := refused.run(write)).said:
            return outcome
        memory, new = _add(write, scene, fact)
        if memory is None:
            return Outcome()
        if new:
            scene.notice(write, "saved", memory.id)
        return (outcomes.kept(memory) if fact.asked else Outcome())._replace(
            saved=[memory] * (new or fact.asked)
        )

    def expecting(step: Step) -> None:
        step.tx.ahead(admission.deleted_twin, step, fact.text)
        if scene.agent_only and not fact.asked:
            admission.expect(step)

    return Action(act, [fact.text], None if known else expecting)


def _add(write: Write, scene: Scene, fact: Statement) -> tuple[Memory | None, bool]:
    """The live memory that holds it, and whether that is new. Nothing gives way to what was asked for."""
    unfiled = fact.scope == "channel" and not fact.asked and write.viewer.channel == DEFAULT_CHANNEL
    item = NewMemory(
        text=fact.text,
        category=fact.category,
        source=scene.source,
        scope="workspace" if unfiled else fact.scope,
        lifetime=fact.lifetime,
        expires_at=fact.expires_at,
        agent_only=scene.agent_only,
    )
    [offered] = admission.offer(write, draft_all(scene.memories, [item]), limited=not fact.asked)
    if offered.reason:
        raise Refused(offered.reason)
    memory = offered.memory
    if memory is None:
        return None, False
    write.tx.ahead(write.find, memory.id)  # For its notice.
    turn_log.link(write, [memory.id], scene.response_ids)
    if fact.asked:
        turn_log.mark_requested(write, memory.id, scene.response_ids[-1])
    for other in fact.disputes:
        with suppress(NotFound):
            pairs.dispute(write, other.id, memory.id)
    return memory if memory.state == "live" else None, offered.outcome == "added"


def said_back(scene: Scene, facts: Sequence[Statement], expecting: Expecting | None) -> list[Memory]:
    """What these repeat of the reply's prompt. In a glance, `store`'s reads share its round trip."""
    reply = trails.reply_of(scene.memories, scene.response_ids[-1])

    def repeated(step: Step) -> list[Hit]:
        return trails.memories_in(step, reply, wanted=lambda text: any(restates(f.text, text) for f in facts))

    def expecting_all(step: Step) -> None:
        step.tx.ahead(repeated, step)
        step.expect_a_search()
        _expect(step, scene)
        if expecting:
            expecting(step)

    with handles.reading(scene.memories, expecting=expecting_all) as step:
        hits = repeated(step)
        step.tx.flush()  # A member's partitions are known only now.
    return [hit.memory for hit in hits if hit.memory.kind == "fact"]


def _known(scene: Scene, fact: Statement) -> list[Memory]:
    """The memories that make it needless."""
    found = [hit.memory for hit in scene.memories.recall(fact.text)]
    text, user = canonical(fact.text), scene.memories.user
    if fact.asked:
        lasting = (m for m in found if m.lifetime == "long" and m.expires_at is None and m.owner == user)
        return [memory for memory in lasting if memory.scope == fact.scope and canonical(memory.text) == text]
    wide = [
        m for m in found if _BREADTH.index(m.scope) >= _BREADTH.index(fact.scope) and m.expires_at is None
    ]
    since_changed = [memory for memory in scene.told if all(memory.text != now.text for now in found)]
    # "She can have dairy again" has no word that "She is dairy-free" lacks, and yet is no repeat of it.
    disputed = {memory.id for memory in fact.disputes}
    return [m for m in (*since_changed, *wide) if m.id not in disputed and restates(fact.text, m.text)]


def _is_own_copy(memory: Memory, fact: Statement, scene: Scene) -> bool:
    ours = (scene.memories.user, "me", scene.agent_only, "short", canonical(fact.text))
    return (
        memory.owner,
        memory.audience,
        memory.agent is not None,
        memory.lifetime,
        canonical(memory.text),
    ) == ours


def change(scene: Scene, stated: Change) -> Action:
    """A shared fact is never changed from chat, and nor is one that has changed since it was read."""
    old, text = stated.old, stated.text
    owned = old.owner == scene.memories.user
    beside = stated.said and replace(stated.said, text=text or stated.said.text, disputes=(old,))

    def act(write: Write) -> Outcome:
        if write.viewer.paused:
            scene.notice(write, "paused")
            return outcomes.PAUSED
        if old.audience == "me":
            with suppress(NotFound, NotAllowed, StaleVersion):
                return _edit(write, scene, old, text)
        copy = _add(write, scene, beside)[0] if beside and text else None
        if owned and old.audience != "me" and (copy or text is None):
            scene.notice(
                write, "offered" if copy else "offered_removal", old.id, said_id=copy.id if copy else None
            )
        elif copy:
            scene.notice(write, "saved", copy.id)
        outcome = outcomes.shared(old, owned=owned) if old.audience != "me" else Outcome()
        return outcome._replace(saved=[copy] if copy else [])

    return Action(act, [text] if text else [])


def _edit(write: Write, scene: Scene, old: Memory, text: str | None) -> Outcome:
    if write.readable(old.id).version != old.version:
        raise StaleVersion
    if text is None:
        corrections.delete(write, old.id)
        scene.notice(write, "removed", old.id)
        return outcomes.forgotten([old])
    if text == old.text:
        return Outcome()
    memory = corrections.edit(as_the_person(write), old.id, text, source=(scene.source, None, write.now))
    turn_log.link(write, [old.id], scene.response_ids)
    scene.notice(write, "updated", old.id, was=old.version)
    return outcomes.updated(old.text, memory)
