"""Each agent's living memory."""

from typing import Any

from sqlalchemy import ColumnElement, and_, bindparam, delete, select, update

from memory_manager.domain.record import chunk_id
from memory_manager.storage import meta
from memory_manager.storage.agent_tables import LIVING, REFLECTION
from memory_manager.storage.tables import CHUNK, EXCLUSION
from memory_manager.storage.transaction import Transaction

BLANK: dict[str, Any] = {
    "text": "",
    "reflected_at": None,
    "conversations": 0,
    "method": None,
    "attempts": 0,
    "due_at": 0,
    "lease": None,
}


def _this(workspace: object, agent: object) -> ColumnElement[bool]:
    return and_(LIVING.c.workspace == workspace, LIVING.c.agent == agent)


_GET = select(LIVING).where(_this(bindparam("workspace"), bindparam("agent")))
_CHANGE = update(LIVING).where(_this(bindparam("of_workspace"), bindparam("of_agent")))


def get(tx: Transaction, workspace: str, agent: str) -> Any:
    return next(iter(tx.rows(_GET, workspace=workspace, agent=agent)), None)


def put(tx: Transaction, workspace: str, agent: str, **values: object) -> None:
    tx.insert_missing(LIVING, [{"workspace": workspace, "agent": agent, **BLANK}])
    tx.run(_CHANGE, [{"of_workspace": workspace, "of_agent": agent, **values}])


def keep_for_trails(tx: Transaction, workspace: str, agent: str, text: str, now: int) -> None:
    """A turn stores only its id, so a process whose cache is behind cannot bring back what was reset."""
    text = text.strip()
    row = {"workspace": workspace, "id": chunk_id(agent, None, text), "agent": agent, "at": now, "text": text}
    tx.replace(REFLECTION, [row])


def erase_from_trails(tx: Transaction, workspace: str, agent: str) -> None:
    theirs = and_(REFLECTION.c.workspace == workspace, REFLECTION.c.agent == agent)
    ids = select(REFLECTION.c.id).where(theirs)
    tx.execute(delete(EXCLUSION).where(EXCLUSION.c.workspace == workspace, EXCLUSION.c.item_id.in_(ids)))
    tx.execute(delete(CHUNK).filter_by(workspace=workspace, via="living_memory", document=agent))
    if tx.execute(delete(REFLECTION).where(theirs)).rowcount:
        meta.await_scrub(tx)


def drop_unused(tx: Transaction, before: int) -> None:
    """The texts that were replaced before then, and that no trail refers to."""
    newer = REFLECTION.alias("newer")
    replaced = select(newer.c.id).where(
        newer.c.workspace == REFLECTION.c.workspace,
        newer.c.agent == REFLECTION.c.agent,
        newer.c.at > REFLECTION.c.at,
        newer.c.at < before,
    )
    used = select(CHUNK.c.id).where(CHUNK.c.via == "living_memory")
    tx.execute(delete(REFLECTION).where(replaced.exists(), REFLECTION.c.id.not_in(used)))
