"""The start and the end of a session in a conversation."""

from collections.abc import Callable
from typing import Any

from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.record import Record, account_partition, person_partition
from memory_manager.service.core import Core
from memory_manager.service.handle import Handle
from memory_manager.storage import conversations, ledger, partitions, records
from memory_manager.storage.conversations import Key
from memory_manager.storage.ledger import Actor
from memory_manager.storage.transaction import Transaction


def key_of(handle: Handle) -> Key:
    if handle.conversation is None:
        raise InvalidInput("This needs a conversation: pass conversation=.")
    return Key(handle.user, handle.workspace, handle.conversation)


def memories_from(tx: Transaction, key: Key) -> list[Record]:
    """The live private memories and notes that began in a conversation, oldest first."""
    own = [person_partition(key.workspace, key.person), account_partition(key.person)]
    found = records.from_conversation(tx, own, key.id)
    return [record for record in found if record.state == "live" and record.workspace == key.workspace]


def status_of(row: Any, now: int) -> Any:
    """A conversation that has been quiet for long enough is over, whether or not maintenance has run."""
    return "idle" if row.status == "active" and row.idle_at <= now else row.status


def can_move(tx: Transaction, row: Any) -> bool:
    """Not if someone chose its channel, or if it would leave its own channel memories behind."""
    taught = memories_from(tx, Key(row.person, row.workspace, row.id))
    return not row.channel_chosen and all(record.scope != "channel" for record in taught)


def _clear(tx: Transaction, key: Key, now: int, which: Callable[[Record], bool]) -> None:
    doomed = list(filter(which, memories_from(tx, key)))
    ledger.remove_all(tx, Actor(now), "pruned", doomed, state="pruned", reason="conversation_ended")


def carry_on(tx: Transaction, key: Key, agent: str | None, now: int, idle_after: int) -> Any:
    """Mark a conversation active and return its row. A new session starts with an empty scratchpad."""
    row = conversations.get(tx, key)
    if row is not None and status_of(row, now) != row.status:
        end(tx, key, now)
        row = conversations.get(tx, key)
    changes: dict[str, object] = {"status": "active", "active_at": now, "idle_at": now + idle_after}
    if row is None:
        conversations.add(tx, key, agent, now)
    elif row.status != "active":
        _clear(tx, key, now, lambda record: record.kind == "working_note")
        changes["turns"] = 0
    if row is None or row.status != "active":
        partitions.tell_panels(tx, key.workspace, key.person)
    conversations.change(tx, key, **changes)
    return conversations.get(tx, key)


def end(tx: Transaction, key: Key, now: int) -> None:
    """Safe to repeat. Its logged turns now wait for a review."""
    _clear(tx, key, now, lambda record: record.lifetime == "conversation")
    row = conversations.get(tx, key)
    if row is not None and row.status == "active":
        conversations.change(tx, key, status="idle")
        partitions.tell_panels(tx, key.workspace, key.person)


def end_abandoned(core: Core) -> None:
    """A closed tab tells nobody, so a conversation that has been quiet for long enough is over."""
    now = core.now()
    with core.database.reading() as tx:
        quiet = conversations.abandoned(tx, now)
    for key in quiet:
        with core.database.writing() as tx:
            tx.lock("person", key.person)
            row = conversations.get(tx, key)
            if row is not None and row.idle_at <= now:
                end(tx, key, now)
