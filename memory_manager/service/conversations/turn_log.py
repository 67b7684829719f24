"""Logging turns, and handing them to one worker at a time to learn from."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from memory_manager.domain.conversations import Habits, Stage, Turn, retry_at
from memory_manager.domain.mentions import Mentions
from memory_manager.domain.types import DEFAULT_CHANNEL, Memory, NewMemory, Offered
from memory_manager.service.conversations import channels, sessions
from memory_manager.service.facts import admission
from memory_manager.service.facts.drafts import Draft, draft_all, texts_of
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.runtime.handles import Handle, StoreBase, core_of, reading, writing
from memory_manager.storage import agents, conversations, records, turns
from memory_manager.storage.conversations import Key

_BATCH_CHARACTERS = 20_000


class Batch(NamedTuple):
    """Turns of one conversation that a worker has to itself until `lease` runs out."""

    lease: str
    turns: list[Turn]
    review: bool
    active: bool
    channel: str
    learned: list[tuple[str, bool]]
    """Every wording of what this conversation has taught, and whether it still stands."""


def log(
    handle: Handle, epoch: str, response_id: str, message: str, reply: str, *, answered: bool, habits: Habits
) -> None:
    """Does nothing if memory was paused, or something of theirs erased, while the reply was written."""
    key = sessions.key_of(handle)
    with writing(handle) as step:
        row = conversations.get(step.tx, key)
        if row is None or row.epoch != epoch or step.viewer.paused:
            return
        said = {"message": message, "reply": reply, "answered": answered}
        turns.add(step.tx, key, step.now, {"agent": handle.agent, "response_id": response_id, **said})
        conversations.change(step.tx, key, turns=row.turns + 1)
        agents.put(step.tx, handle.agent or "", habits)


def drop_mentions(handle: Handle, texts: Sequence[str] | None) -> None:
    """Drop this agent's logged turns that may hold these texts, or all of them, so nothing relearns them."""
    mentions = Mentions(texts or ())
    with writing(handle) as step:
        theirs = [turn for turn in turns.of_person(step.tx, handle.user) if turn.agent == handle.agent]
        here = [turn for turn in theirs if turn.workspace == handle.workspace]
        turns.drop(step.tx, [turn.no for turn in here if texts is None or turn.message in mentions])
        turns.change(step.tx, [turn.no for turn in here if turn.reply and turn.reply in mentions], reply="")


def drop_conversation(handle: Handle) -> None:
    """Drop every turn that this agent logged in the handle's conversation."""
    here = (handle.agent, handle.workspace, handle.conversation)
    with writing(handle) as step:
        theirs = turns.of_person(step.tx, handle.user)
        turns.drop(step.tx, [t.no for t in theirs if (t.agent, t.workspace, t.conversation) == here])


def drop_unlearned(handle: Handle) -> bool:
    """Drop this conversation's latest turn if nothing has been learned from it yet, and say whether."""
    with writing(handle) as step:
        latest = turns.unreviewed(step.tx, sessions.key_of(handle), handle.agent or "")[-1:]
        unlearned = [turn.no for turn in latest if turn.stage == Stage.NEW and turn.message]
        turns.drop(step.tx, unlearned)
    return bool(unlearned)


def just_said(handle: Handle, newest_id: str) -> set[str]:
    """The ids of what the turn that taught this memory taught, or none if another turn has followed it."""
    key = sessions.key_of(handle)
    with reading(handle) as step:
        origins = turns.origins(step.tx, key)
        logged = [turn.response_id for turn in turns.unreviewed(step.tx, key, handle.agent or "")]
    taught_in = {response_id for memory_id, response_id in origins if memory_id == newest_id}
    if logged and logged[-1] in taught_in:
        return {memory_id for memory_id, response_id in origins if response_id == logged[-1]}
    return {newest_id} if taught_in.isdisjoint(logged) else set()


def waiting(store: StoreBase, agent: str, overdue_by: int) -> list[Key]:
    with core_of(store).database.reading() as tx:
        return turns.conversations_due(tx, agent, handles.now(store) - overdue_by)


def agents_with_log(store: StoreBase) -> dict[str, Habits]:
    with core_of(store).database.reading() as tx:
        return {agent: agents.get(tx, agent) or Habits() for agent in turns.agents(tx)}


def take(handle: Handle, lease_for: int) -> Batch | None:
    """Nothing while another worker has this conversation, or while it waits to be tried again."""
    key = sessions.key_of(handle)
    with writing(handle) as step:
        pending = turns.unreviewed(step.tx, key, handle.agent or "")
        if not pending or any(turn.due_at > step.now for turn in pending):
            return None
        if step.viewer.paused:
            turns.drop(step.tx, [turn.no for turn in pending])
            return None
        row = conversations.get(step.tx, key)
        active = row.status == "active"
        new = [turn for turn in pending if turn.stage == Stage.NEW]
        chosen = _first_few(new or [turn for turn in pending if turn.reflected or not active])
        if not chosen:
            return None
        lease = secrets.token_hex(8)
        attempts = 1 + max(turn.attempts for turn in chosen)
        nos = [turn.no for turn in chosen]
        turns.change(step.tx, nos, lease=lease, due_at=step.now + lease_for, attempts=attempts)
        chosen = [turn._replace(attempts=attempts) for turn in chosen]
        return Batch(lease, chosen, not new, active, row.channel, turns.ever_learned(step.tx, key))


def _first_few(pending: Sequence[Turn]) -> list[Turn]:
    room = _BATCH_CHARACTERS
    for count, turn in enumerate(pending):
        room -= len(turn.message)
        if room < 0 and count:
            return list(pending[:count])
    return list(pending)


def put_back(handle: Handle, batch: Batch) -> None:
    with writing(handle) as step:
        nos = turns.leased(step.tx, handle.user, batch.lease)
        turns.change(step.tx, nos, lease=None, due_at=retry_at(step.now, batch.turns[0].attempts))


def settle(handle: Handle, batch: Batch, facts: Sequence[NewMemory], heard: Sequence[str]) -> list[Memory]:
    """Store what a batch taught, unless part of it was erased meanwhile. Returns what is new.

    `heard` are the ids of memories that the batch only repeated.
    """
    key, drafts = sessions.key_of(handle), draft_all(handle, facts)
    with intake(handle, texts_of(drafts)) as write:
        nos = turns.leased(write.tx, key.person, batch.lease)
        whole = len(nos) == len(batch.turns)
        stage = Stage.REVIEWED if batch.review else Stage.LEARNED
        progress = {"stage": int(stage), "attempts": 0} if whole else {}
        turns.change(write.tx, nos, lease=None, due_at=write.now, **progress)
        offered = admission.offer(write, drafts) if whole else []
        if taught := [*(item.memory.id for item in offered if item.memory), *heard]:
            turns.link(write.tx, key, _unerased(write, taught), [turn.response_id for turn in batch.turns])
            row = conversations.get(write.tx, key)
            if row is not None and row.status != "active":
                sessions.end(write)
    return [item.memory for item in offered if item.memory and item.outcome == "added"]


def add_requested(write: Write, item: Draft, response_id: str) -> Offered:
    """A fact that the person told the agent to keep. No other fact gives way to it."""
    [offered] = admission.offer(write, [item], limited=False)
    if offered.memory is not None:
        mark_requested(write, offered.memory.id, response_id)
    return offered


def mark_requested(step: Step, memory_id: str, response_id: str) -> None:
    """The visitor limit neither counts nor removes such a fact."""
    for no in _unerased(step, [memory_id]):
        turns.link_request(step.tx, sessions.key_of(step.viewer), no, response_id)


def _unerased(step: Step, memory_ids: Sequence[str]) -> list[int]:
    return [record.no for record in records.by_ids(step.tx, memory_ids) if record.state != "erased"]


def file_under(handle: Handle, batch: Batch, channel: str) -> str:
    """Move a conversation out of the default channel, if it may be moved. Returns the channel it is in."""
    key = sessions.key_of(handle)
    with writing(handle) as step:
        row = conversations.get(step.tx, key)
        intact = len(turns.leased(step.tx, key.person, batch.lease)) == len(batch.turns)
        if not intact or row.channel != DEFAULT_CHANNEL or not channels.can_move(step, row):
            return step.viewer.channel
        channels.move(step, row, channel)
    return channel
