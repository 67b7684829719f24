"""Each agent's living memory."""

from typing import Any

from sqlalchemy import ColumnElement, and_, bindparam, select, update

from memory_manager.storage.agent_tables import LIVING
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


def get(tx: Transaction, workspace: str, agent: str) -> Any:
    return next(iter(tx.rows(_GET, workspace=workspace, agent=agent)), None)


def put(tx: Transaction, workspace: str, agent: str, **values: object) -> None:
    tx.insert_missing(LIVING, [{"workspace": workspace, "agent": agent, **BLANK}])
    tx.execute(update(LIVING).where(_this(workspace, agent)).values(values))
