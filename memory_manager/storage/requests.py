"""Requests about shared facts that wait for a person."""

import uuid
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, select

from memory_manager.domain.record import Record
from memory_manager.domain.types import Audience, NewsKind, RequestKind
from memory_manager.storage import ledger, news
from memory_manager.storage.tables import REQUEST
from memory_manager.storage.transaction import Transaction


class Pending(NamedTuple):
    id: str
    workspace: str
    memory_no: int
    kind: RequestKind
    requester: str | None
    agent: str | None
    audience: Audience | None
    team: str | None
    at: int


def find(tx: Transaction, workspace: str, **equal: object) -> list[Pending]:
    """Oldest first."""
    wanted = select(*(REQUEST.c[name] for name in Pending._fields)).filter_by(workspace=workspace, **equal)
    return [
        Pending._make(row)
        for row in tx.rows(wanted.order_by(REQUEST.c.at, REQUEST.c.memory_no, REQUEST.c.id))
    ]


def open_one(
    tx: Transaction,
    actor: ledger.Actor,
    kind: RequestKind,
    record: Record,
    audience: Audience | None = None,
    team: str | None = None,
) -> Pending:
    """Asking twice gives the same request."""
    same = find(
        tx,
        record.workspace,
        memory_no=record.no,
        kind=kind,
        requester=actor.user,
        audience=audience,
        team=team,
    )
    if same:
        return same[0]
    request = Pending(
        uuid.uuid4().hex, record.workspace, record.no, kind, actor.user, actor.agent, audience, team, actor.at
    )
    tx.insert(REQUEST, [request._asdict()])
    ledger.revise(tx, record)
    return request


def close(tx: Transaction, requests: Sequence[Pending]) -> None:
    if requests:
        tx.execute(delete(REQUEST).where(REQUEST.c.id.in_([request.id for request in requests])))


def end(tx: Transaction, actor: ledger.Actor, request: Pending, record: Record, outcome: NewsKind) -> None:
    """Close it, and tell whoever made it."""
    close(tx, [request])
    news.tell(tx, request.requester, outcome, record, actor.user, actor.at, request.kind)
    ledger.revise(tx, record)
