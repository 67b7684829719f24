"""Logging turns, and handing them to one worker at a time to learn from."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from memory_manager.domain.conversations import Habits, Stage, Turn, retry_at
from memory_manager.domain.mentions import Mentions
from memory_manager.domain.policy import Content
from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.service.conversations import channels, sessions
from memory_manager.service.conversations.quotes import ties
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle, StoreBase, core_of, writing
from memory_manager.storage import agents, conversations, records, turns
from memory_manager.storage.conversations import Key
from memory_manager.storage.transaction import Transaction

Besides = Callable[[Transaction], object]
"""Another read, which shares a round trip with the look for work."""

_BATCH_CHARACTERS = 20_000
_RECENT = 3


class Batch(NamedTuple):
    """Turns of one conversation that a worker has to itself until `lease` runs out."""

    lease: str
    turns: list[Turn]
    review: bool
    active: bool
    channel: str
    learned: list[tuple[str, bool]]
    """Every wording of what this conversation has taught, and whether it still stands."""


class Entry(NamedTuple):
    """A message that waits for its reply before it is logged."""

    epoch: str
    response_id: str
    message: str
    follows: str | None
    """The response id of the turn before it."""
    said_at: str
    """In ISO format, in the person's time zone."""


def expect(step: Step) -> None:
    """The conversation and its last turns, to go with the next round trip."""
    sessions.expect(step)
    step.tx.ahead(recent, step)


def expect_to_log(step: Step) -> None:
    expect(step)
    step.tx.ahead(agents.get, step.tx, step.viewer.agent or "")


def log(step: Step, entry: Entry, reply: str, *, answered: bool, habits: Habits) -> bool:
    """False if it was logged before, or memory was paused or something of theirs erased meanwhile."""
    key, agent = sessions.key_of(step.viewer), step.viewer.agent or ""
    row = conversations.get(step.tx, key)
    if row is None or row.epoch != entry.epoch or step.viewer.paused:
        return False
    if any(turn.response_id == entry.response_id for turn in recent(step)):
        return False
    turn = {name: value for name, value in entry._asdict().items() if name != "epoch"} | {"reply": reply}
    for side in ("message", "reply"):
        if turn[side] and step.tx.refusal(Content(turn[side], "message")):
            turn[side] = ""
    stage = Stage.NEW if habits.learns_by_model else Stage.LEARNED
    turns.add(
        step.tx,
        key,
        step.now,
        {**turn, "agent": agent, "answered": answered, "stage": int(stage)},
    )
    conversations.change(step.tx, key, turns=row.turns + 1)
    agents.put(step.tx, agent, habits)
    return True


def recent(step: Step) -> list[Turn]:
    """This conversation's last few logged turns, latest first."""
    return turns.latest(step.tx, sessions.key_of(step.viewer), step.viewer.agent or "", _RECENT)


def drop_mentions(step: Step, texts: Sequence[str] | None) -> None:
    """Drop this agent's logged turns that may hold these texts, or all of them, so nothing relearns them."""
    mentions, here = Mentions(texts or ()), _of_agent(step)
    turns.drop(step.tx, [turn.no for turn in here if texts is None or turn.message in mentions])
    turns.change(step.tx, [turn.no for turn in here if turn.reply and turn.reply in mentions], reply="")


def drop_conversation(step: Step) -> None:
    turns.drop(
        step.tx, [turn.no for turn in _of_agent(step) if turn.conversation == step.viewer.conversation]
    )


def drop_turn(step: Step, response_id: str | None) -> bool:
    """Says whether it was still waiting to be learned from."""
    dropped = [turn for turn in recent(step) if turn.response_id == response_id]
    turns.drop(step.tx, [turn.no for turn in dropped])
    return any(turn.stage == Stage.NEW and turn.message for turn in dropped)


def _of_agent(step: Step) -> list[Turn]:
    here = (step.viewer.agent, step.viewer.workspace)
    return [
        turn for turn in turns.of_person(step.tx, step.viewer.user) if (turn.agent, turn.workspace) == here
    ]


def waiting(store: StoreBase, agent: str, overdue_by: int) -> list[Key]:
    with core_of(store).database.reading() as tx:
        return turns.conversations_due(tx, agent, handles.now(store) - overdue_by)


def agents_with_log(store: StoreBase) -> dict[str, Habits]:
    with core_of(store).database.reading() as tx:
        return {agent: agents.get(tx, agent) or Habits() for agent in turns.agents(tx)}


def take(
    handle: Handle, lease_for: int, *, briefly: bool = False, besides: Besides | None = None
) -> Batch | None:
    """Nothing while another worker has this conversation, or while it waits to be tried again.

    With `briefly`, nothing either while the person is in a long write.
    """
    key = sessions.key_of(handle)
    with core_of(handle.store).database.reading() as tx:
        if besides:
            tx.ahead(turns.any_work, tx, key, handle.agent or "")
            besides(tx)
        if not turns.any_work(tx, key, handle.agent or ""):
            return None
    unless_busy = core_of(handle.store).database.unless_busy() if briefly else nullcontext()

    def expecting(step: Step) -> None:
        sessions.expect(step)
        step.tx.ahead(turns.unreviewed, step.tx, key, handle.agent or "")
        step.tx.ahead(turns.ever_learned, step.tx, key)

    with unless_busy, writing(handle, briefly=briefly, expecting=expecting) as step:
        pending = turns.unreviewed(step.tx, key, handle.agent or "")
        if not pending or any(turn.due_at > step.now for turn in pending):
            return None
        if step.viewer.paused:
            turns.drop(step.tx, [turn.no for turn in pending])
            return None
        row = conversations.get(step.tx, key)
        active = row.status == "active"
        new = [turn for turn in pending if turn.stage == Stage.NEW]
        # One new turn at a time, since each may change what the one before it taught.
        chosen = new[:1] or _first_few([turn for turn in pending if turn.reflected or not active])
        if not chosen:
            return None
        lease = secrets.token_hex(8)
        attempts = 1 + max(turn.attempts for turn in chosen)
        nos = [turn.no for turn in chosen]
        turns.change(step.tx, nos, lease=lease, due_at=step.now + lease_for, attempts=attempts)
        chosen = [turn._replace(attempts=attempts) for turn in chosen]
        return Batch(lease, chosen, not new, active, row.channel, turns.ever_learned(step.tx, key))
    return None


def _first_few(pending: Sequence[Turn]) -> list[Turn]:
    room = _BATCH_CHARACTERS
    for count, turn in enumerate(pending):
        room -= len(turn.message)
        if room < 0 and count:
            return list(pending[:count])
    return list(pending)


def put_back(handle: Handle, batch: Batch) -> None:
    """The turns behind it share its count of failures, so that each does not wait out its own."""
    attempts = batch.turns[0].attempts
    with writing(handle) as step:
        nos = turns.leased(step.tx, handle.user, batch.lease)
        turns.change(step.tx, nos, lease=None, due_at=retry_at(step.now, attempts))
        pending = turns.unreviewed(step.tx, sessions.key_of(handle), handle.agent or "")
        turns.change(step.tx, [turn.no for turn in pending if turn.stage == Stage.NEW], attempts=attempts)


def expect_to_settle(batch: Batch, step: Step) -> None:
    step.tx.ahead(turns.leased, step.tx, step.viewer.user, batch.lease)


def settle(step: Step, batch: Batch) -> bool:
    """Mark a batch as done. False if part of it was erased meanwhile, when it must teach nothing."""
    nos = turns.leased(step.tx, step.viewer.user, batch.lease)
    whole = len(nos) == len(batch.turns)
    stage = Stage.REVIEWED if batch.review else Stage.LEARNED
    progress = {"stage": int(stage), "attempts": 0} if whole else {}
    turns.change(step.tx, nos, lease=None, due_at=step.now, **progress)
    return whole


def link(step: Step, memory_ids: Sequence[str], response_ids: Sequence[str]) -> None:
    """Record where memories were taught or repeated, so that an erasure finds those turns."""
    key = sessions.key_of(step.viewer)
    sessions.expect(step)
    turns.link(step.tx, key, _unerased(step, memory_ids), response_ids)
    # A review does not know which of its turns taught what.
    if len(response_ids) == 1:
        ties.refresh(step, response_ids[0])
    row = conversations.get(step.tx, key)
    if row is not None and row.status != "active":
        sessions.end(step)


def mark_requested(step: Step, memory_id: str, response_id: str) -> None:
    """The visitor limit neither counts nor removes such a fact."""
    for no in _unerased(step, [memory_id]):
        turns.link_request(step.tx, sessions.key_of(step.viewer), no, response_id)


def _unerased(step: Step, memory_ids: Sequence[str]) -> list[int]:
    return [record.no for record in records.by_ids(step.tx, memory_ids) if record.state != "erased"]


def file_under(handle: Handle, batch: Batch, channel: str) -> None:
    """Move a conversation out of the default channel, if it may be moved."""
    key = sessions.key_of(handle)
    with writing(handle) as step:
        row = conversations.get(step.tx, key)
        intact = len(turns.leased(step.tx, key.person, batch.lease)) == len(batch.turns)
        if intact and row.channel == DEFAULT_CHANNEL and channels.can_move(step, row):
            channels.move(step, row, channel)
