"""A person's conversations."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, func, select, update

from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.storage.agent_tables import CONVERSATION
from memory_manager.storage.transaction import Transaction


class Key(NamedTuple):
    """Conversation ids belong to a person and a workspace."""

    person: str
    workspace: str
    id: str


def _of(person: str, workspace: str) -> ColumnElement[bool]:
    return and_(CONVERSATION.c.person == person, CONVERSATION.c.workspace == workspace)


def _this(key: Key) -> ColumnElement[bool]:
    return and_(_of(key.person, key.workspace), CONVERSATION.c.id == key.id)


def get(tx: Transaction, key: Key) -> Any:
    return tx.execute(select(CONVERSATION).where(_this(key))).first()


def add(tx: Transaction, key: Key, agent: str | None, now: int) -> None:
    blank = {"name": "", "topic": "", "channel": DEFAULT_CHANNEL, "channel_chosen": False, "turns": 0}
    times = dict.fromkeys(("started_at", "active_at", "idle_at"), now)
    row = {**key._asdict(), **blank, **times, "status": "active", "agent": agent}
    tx.insert(CONVERSATION, [{**row, "epoch": secrets.token_hex(8)}])


def change(tx: Transaction, key: Key, **values: object) -> None:
    tx.execute(update(CONVERSATION).where(_this(key)).values(values))


def latest(
    tx: Transaction,
    person: str,
    workspace: str,
    *,
    limit: int,
    archived: bool,
    agent: str | None = None,
    channel: str | None = None,
) -> Sequence[Any]:
    found = select(CONVERSATION).where(_of(person, workspace))
    if not archived:
        found = found.where(CONVERSATION.c.status != "archived")
    if agent is not None:
        found = found.where(CONVERSATION.c.agent == agent)
    if channel is not None:
        found = found.where(CONVERSATION.c.channel == channel)
    return tx.rows(found.order_by(CONVERSATION.c.active_at.desc(), CONVERSATION.c.id).limit(limit))


def channels(tx: Transaction, person: str, workspace: str, agent: str | None) -> set[str]:
    found = select(CONVERSATION.c.channel).where(_of(person, workspace)).distinct()
    return {name for (name,) in tx.rows(found.where(CONVERSATION.c.agent == agent) if agent else found)}


def count_others(tx: Transaction, key: Key, agent: str | None) -> int:
    others = and_(_of(key.person, key.workspace), CONVERSATION.c.id != key.id, CONVERSATION.c.agent == agent)
    return tx.execute(select(func.count()).where(others)).scalar_one()  # type: ignore[no-any-return]


def abandoned(tx: Transaction, now: int) -> list[Key]:
    quiet = and_(CONVERSATION.c.status == "active", CONVERSATION.c.idle_at <= now)
    return [Key._make(row) for row in tx.rows(select(*CONVERSATION.c[Key._fields]).where(quiet))]
