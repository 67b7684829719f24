"""A person's conversations, and the start and the end of a session in one."""

from collections.abc import Callable, Sequence
from typing import Any

from memory_manager.domain.access import Viewer
from memory_manager.domain.conversations import Conversation
from memory_manager.domain.errors import InvalidInput, NotFound
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.policy import Content
from memory_manager.domain.record import Record, account_partition, person_partition
from memory_manager.service.runtime.core import Core, Step
from memory_manager.service.runtime.handles import Handle, core_of
from memory_manager.storage import conversations, ledger, locks, partitions, records
from memory_manager.storage.conversations import Key
from memory_manager.storage.ledger import Actor
from memory_manager.storage.transaction import Transaction


def key_of(who: Handle | Viewer) -> Key:
    if who.conversation is None:
        raise InvalidInput("This needs a conversation: pass conversation=.")
    return Key(who.user, who.workspace, who.conversation)


def latest(handle: Handle, channel: str | None, archived: bool, limit: int) -> list[Conversation]:
    core = core_of(handle.store)
    with core.database.reading() as tx:
        rows = conversations.latest(
            tx,
            handle.user,
            handle.workspace,
            limit=limit,
            archived=archived,
            agent=handle.agent,
            channel=channel,
        )
    now = core.now()
    return [_conversation(row, now) for row in rows]


def update(step: Step, conversation: str, archived: bool | None, **changes: object) -> Conversation:
    key = Key(step.viewer.user, step.viewer.workspace, conversation)
    row = conversations.get(step.tx, key)
    if row is None or step.viewer.agent not in (None, row.agent):
        raise NotFound("There is no such conversation.")
    if archived:
        _end(step.tx, key, step.now, step.actor)
        changes["status"] = "archived"
    elif archived is not None and row.status == "archived":
        changes["status"] = "idle"
        _bring_back(step, key)
    if changes:
        conversations.change(step.tx, key, **changes)
        step.tell_panels()
    return _conversation(conversations.get(step.tx, key), step.now)


def name_of(step: Step, conversation: str) -> str:
    row = conversations.get(step.tx, Key(step.viewer.user, step.viewer.workspace, conversation))
    return _conversation(row, step.now).name if row else ""


def memories_from(tx: Transaction, key: Key) -> list[Record]:
    """The live private memories and notes that began in a conversation, oldest first."""
    own = [person_partition(key.workspace, key.person), account_partition(key.person)]
    found = records.from_conversation(tx, own, key.id)
    return [record for record in found if record.state == "live" and record.workspace == key.workspace]


def expect(step: Step) -> None:
    step.tx.ahead(conversations.get, step.tx, key_of(step.viewer))


def carry_on(step: Step, idle_after: int) -> Any:
    """Mark a conversation active and return its row. A new session starts with an empty scratchpad."""
    tx, key, now = step.tx, key_of(step.viewer), step.now
    row = conversations.get(tx, key)
    if row is not None and _status_of(row, now) != row.status:
        _end(tx, key, now)
        row = conversations.get(tx, key)
    changes: dict[str, object] = {"status": "active", "active_at": now, "idle_at": now + idle_after}
    if row is None:
        conversations.add(tx, key, step.viewer.agent, now)
    elif row.status != "active":
        _clear(tx, key, Actor(now), lambda record: record.kind == "working_note")
        changes["turns"] = 0
    conversations.change(tx, key, **changes)
    if row is not None and row.status == "active":
        return row
    step.tell_panels()
    return conversations.get(tx, key)


def turns_so_far(step: Step) -> int | None:
    """In this session. None if that is over, so that `carry_on` would end or clear something."""
    row = conversations.get(step.tx, key_of(step.viewer))
    if row is None:
        return 0
    return row.turns if _status_of(row, step.now) == "active" else None


def set_topic(step: Step, topic: str) -> None:
    conversations.change(step.tx, key_of(step.viewer), topic=topic)


def last_reply(step: Step) -> str | None:
    """The response id of the conversation's latest message."""
    row = conversations.get(step.tx, key_of(step.viewer))
    return None if row is None else row.last_reply


def set_last_reply(step: Step, response_id: str) -> None:
    conversations.change(step.tx, key_of(step.viewer), last_reply=response_id)


def count_others(step: Step) -> int:
    return conversations.count_others(step.tx, key_of(step.viewer), step.viewer.agent or "")


def end(step: Step) -> None:
    _end(step.tx, key_of(step.viewer), step.now)


def end_abandoned(core: Core) -> None:
    """A closed tab tells nobody, so a conversation that has been quiet for long enough is over."""
    now = core.now()
    with core.database.reading() as tx:
        quiet = conversations.abandoned(tx, now)

    def end_them(tx: Transaction, keys: Sequence[Key]) -> None:
        for key in keys:
            row = conversations.get(tx, key)
            if row is not None and row.idle_at <= now:
                _end(tx, key, now)

    core.database.write_apart(quiet, lambda key: locks.person(key.person), end_them, together=20)


def _bring_back(step: Step, key: Key) -> None:
    """What archiving ended, to last until the conversation next ends."""
    own = [person_partition(key.workspace, key.person), account_partition(key.person)]
    found = records.from_conversation(step.tx, own, key.id)
    ended = [r for r in found if r.reason == "conversation_ended" and r.workspace == key.workspace]
    entries = ledger.entries(step.tx, [record.no for record in ended])
    changes = {"state": "live", "reason": None, "touched_at": step.now}
    archived = [record for record in ended if entries[record.no][-1].actor is not None]
    allowed = [(record, changes) for record in archived if not step.tx.refusal(Content.of(record))]
    ledger.change_all(step.tx, step.actor, "restored", allowed)


def _end(tx: Transaction, key: Key, now: int, archiver: Actor | None = None) -> None:
    """Safe to repeat. Its logged turns now wait for a review."""
    _clear(tx, key, archiver or Actor(now), lambda record: record.lifetime == "conversation")
    row = conversations.get(tx, key)
    if row is not None and row.status == "active":
        conversations.change(tx, key, status="idle")
        partitions.tell_panels(tx, key.workspace, key.person)


def _clear(tx: Transaction, key: Key, actor: Actor, which: Callable[[Record], bool]) -> None:
    doomed = list(filter(which, memories_from(tx, key)))
    ledger.remove_all(tx, actor, "pruned", doomed, state="pruned", reason="conversation_ended")


def _status_of(row: Any, now: int) -> Any:
    """A conversation that has been quiet for long enough is over, whether or not maintenance has run."""
    return "idle" if row.status == "active" and row.idle_at <= now else row.status


def _conversation(row: Any, now: int) -> Conversation:
    return Conversation(
        id=row.id,
        name=row.name or row.topic[:1].upper() + row.topic[1:] or "Untitled",
        channel=row.channel,
        status=_status_of(row, now),
        agent=row.agent,
        started_at=to_datetime(row.started_at),
        active_at=to_datetime(row.active_at),
    )
