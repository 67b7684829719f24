"""A person's conversations."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, String, and_, bindparam, func, or_, select, update

from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.storage.agent_tables import CONVERSATION
from memory_manager.storage.transaction import Transaction


class Key(NamedTuple):
    """Conversation ids belong to a person and a workspace."""

    person: str
    workspace: str
    id: str


_THEIRS = and_(
    CONVERSATION.c.person == bindparam("of_person"), CONVERSATION.c.workspace == bindparam("of_workspace")
)
_THIS = and_(_THEIRS, CONVERSATION.c.id == bindparam("of_id"))
_GET = select(CONVERSATION).where(_THIS)
_CHANGE = update(CONVERSATION).where(_THIS)


def _bound(key: Key) -> dict[str, str]:
    return {"of_person": key.person, "of_workspace": key.workspace, "of_id": key.id}


def _if_given(name: str) -> ColumnElement[bool]:
    wanted = bindparam(name, type_=String)
    return or_(wanted.is_(None), CONVERSATION.c[name] == wanted)


def get(tx: Transaction, key: Key) -> Any:
    return next(iter(tx.rows(_GET, **_bound(key))), None)


def add(tx: Transaction, key: Key, agent: str | None, now: int) -> None:
    blank = {"name": "", "topic": "", "channel": DEFAULT_CHANNEL, "channel_chosen": False, "turns": 0}
    times = dict.fromkeys(("started_at", "active_at", "idle_at"), now)
    row = {**key._asdict(), **blank, **times, "status": "active", "agent": agent}
    tx.insert(CONVERSATION, [{**row, "epoch": secrets.token_hex(8)}])


def change(tx: Transaction, key: Key, **values: object) -> None:
    tx.run(_CHANGE, [{**_bound(key), **values}])


_LATEST = (
    select(CONVERSATION)
    .where(_THEIRS, _if_given("agent"), _if_given("channel"))
    .order_by(CONVERSATION.c.active_at.desc(), CONVERSATION.c.id)
    .limit(bindparam("most"))
)
_UNARCHIVED = _LATEST.where(CONVERSATION.c.status != "archived")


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
    return tx.rows(
        _LATEST if archived else _UNARCHIVED,
        of_person=person,
        of_workspace=workspace,
        agent=agent,
        channel=channel,
        most=min(limit, 2**31 - 1),
    )


_CHANNELS = select(CONVERSATION.c.channel).where(_THEIRS, _if_given("agent")).distinct()


def channels(tx: Transaction, person: str, workspace: str, agent: str | None) -> set[str]:
    return {name for (name,) in tx.tuples(_CHANNELS, of_person=person, of_workspace=workspace, agent=agent)}


_OTHERS = select(func.count()).where(
    _THEIRS, CONVERSATION.c.id != bindparam("of_id"), CONVERSATION.c.agent == bindparam("agent")
)


def count_others(tx: Transaction, key: Key, agent: str) -> int:
    return int(tx.tuples(_OTHERS, **_bound(key), agent=agent)[0][0])


def abandoned(tx: Transaction, now: int) -> list[Key]:
    quiet = and_(CONVERSATION.c.status == "active", CONVERSATION.c.idle_at <= now)
    return [Key._make(row) for row in tx.rows(select(*CONVERSATION.c[Key._fields]).where(quiet))]
