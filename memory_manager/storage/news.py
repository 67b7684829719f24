"""What a person is told about shared facts: how a request of theirs ended, and what others did to theirs."""

import uuid
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, select

from memory_manager.domain.record import Record
from memory_manager.domain.types import NewsKind, RequestKind
from memory_manager.storage.tables import NEWS
from memory_manager.storage.transaction import Transaction, batches


class Told(NamedTuple):
    id: str
    person: str
    workspace: str
    kind: NewsKind
    request: RequestKind | None
    memory_no: int
    version: int
    actor: str | None
    at: int


def tell(
    tx: Transaction,
    person: str | None,
    kind: NewsKind,
    record: Record,
    actor: str | None,
    at: int,
    request: RequestKind | None = None,
) -> None:
    """Nobody is told what they did themselves, and only they can decide what their agent proposed."""
    if person and person != actor and request != "widen":
        about = (record.no, record.version, actor, at)
        tx.insert(NEWS, [Told(uuid.uuid4().hex, person, record.workspace, kind, request, *about)._asdict()])


def of_person(tx: Transaction, person: str, workspace: str, limit: int) -> list[Told]:
    """Newest first."""
    theirs = select(*(NEWS.c[name] for name in Told._fields)).filter_by(person=person, workspace=workspace)
    return [Told._make(row) for row in tx.rows(theirs.order_by(NEWS.c.no.desc()).limit(limit))]


def drop(tx: Transaction, person: str, workspace: str, ids: Sequence[str]) -> None:
    for some in batches(ids):
        tx.execute(delete(NEWS).filter_by(person=person, workspace=workspace).where(NEWS.c.id.in_(some)))
