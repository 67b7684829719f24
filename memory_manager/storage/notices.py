"""What each reply did to memory. A row names memories and versions. Its only text is a policy's reason."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from sqlalchemy import bindparam, select, update

from memory_manager.storage.agent_tables import NOTICE
from memory_manager.storage.tables import VERSION
from memory_manager.storage.transaction import Transaction, batches

_THEIRS = select(NOTICE).where(
    NOTICE.c.person == bindparam("person"), NOTICE.c.workspace == bindparam("workspace")
)
_OF_REPLIES = _THEIRS.where(NOTICE.c.response_id.in_(bindparam("ids", expanding=True))).order_by(NOTICE.c.no)
_BY_ID = _THEIRS.where(NOTICE.c.id == bindparam("id"))
_VERSIONS = select(VERSION).where(VERSION.c.memory_no.in_(bindparam("nos", expanding=True)))


def add(tx: Transaction, row: Mapping[str, object]) -> None:
    tx.insert_missing(NOTICE, [row])


def of_replies(tx: Transaction, person: str, workspace: str, response_ids: Sequence[str]) -> list[Any]:
    """Each reply's rows are in the order they were added."""
    return [
        row
        for some in batches(response_ids)
        for row in tx.rows(_OF_REPLIES, person=person, workspace=workspace, ids=some)
    ]


def by_id(tx: Transaction, person: str, workspace: str, notice_id: str) -> list[Any]:
    return list(tx.rows(_BY_ID, person=person, workspace=workspace, id=notice_id))


def close(tx: Transaction, notice_id: str, outcome: Literal["done", "declined"]) -> None:
    tx.execute(update(NOTICE).where(NOTICE.c.id == notice_id).values(outcome=outcome))


def versions(tx: Transaction, nos: Collection[int]) -> dict[tuple[int, int], Any]:
    """By memory and version number."""
    return {
        (row.memory_no, row.number): row
        for some in batches(list(nos))
        for row in tx.rows(_VERSIONS, nos=some)
    }
