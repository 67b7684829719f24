"""The raw log of turns, as a queue for learning and as the material for reflection."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, and_, bindparam, case, delete, func, or_, select, update

from memory_manager.domain.conversations import Stage, Turn
from memory_manager.domain.moments import to_moment
from memory_manager.storage.agent_tables import CONVERSATION, ORIGIN, TURN
from memory_manager.storage.conversations import Key
from memory_manager.storage.tables import MEMORY, VERSION
from memory_manager.storage.transaction import Transaction, batches

_WITH_CONVERSATION = TURN.join(
    CONVERSATION,
    and_(
        CONVERSATION.c.person == TURN.c.person,
        CONVERSATION.c.workspace == TURN.c.workspace,
        CONVERSATION.c.id == TURN.c.conversation,
    ),
)
_REQUESTED = ""
_ENDED = CONVERSATION.c.status != "active"
_UNREVIEWED = TURN.c.stage < int(Stage.REVIEWED)


def _where(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Turn]:
    found = select(*TURN.c[Turn._fields]).where(*conditions).order_by(TURN.c.no)
    return [Turn._make(row) for row in tx.rows(found)]


def _in_log(workspace: object, agent: object) -> ColumnElement[bool]:
    return and_(TURN.c.agent == agent, TURN.c.workspace == workspace, ~TURN.c.reflected)


def add(tx: Transaction, key: Key, now: int, turn: Mapping[str, object]) -> None:
    place = {"person": key.person, "workspace": key.workspace, "conversation": key.id}
    progress = {"stage": int(Stage.NEW), "reflected": False, "attempts": 0, "due_at": now, "lease": None}
    tx.insert_missing(TURN, [{**place, **progress, **turn}])


def of_person(tx: Transaction, person: str) -> list[Turn]:
    return _where(tx, TURN.c.person == person)


def said_by(tx: Transaction, agent: str, moment: int) -> dict[int, str]:
    """By number, the person of each turn up to that moment. One with no time goes by when it was due."""
    logged = tx.rows(select(*TURN.c["no", "person", "said_at", "due_at"]).where(TURN.c.agent == agent))
    return {
        no: person
        for no, person, at, due in logged
        if (to_moment(datetime.fromisoformat(at)) if at else due) <= moment
    }


def drop_replies(tx: Transaction, person: str, workspace: str, response_ids: Sequence[str]) -> None:
    theirs = delete(TURN).where(TURN.c.person == person, TURN.c.workspace == workspace)
    for some in batches(response_ids):
        tx.execute(theirs.where(TURN.c.response_id.in_(some)))


_HERE = and_(*(TURN.c[name] == bindparam(name) for name in ("person", "workspace", "conversation", "agent")))
_PENDING = select(*TURN.c[Turn._fields]).where(_HERE, _UNREVIEWED).order_by(TURN.c.no)
_LATEST = select(*TURN.c[Turn._fields]).where(_HERE).order_by(TURN.c.no.desc()).limit(bindparam("most"))
_WANTS_WORK = and_(_UNREVIEWED, or_(TURN.c.stage == int(Stage.NEW), TURN.c.reflected, _ENDED))
_ANY_WORK = select(TURN.c.no).select_from(_WITH_CONVERSATION).where(_HERE, _WANTS_WORK).limit(1)


def _here(key: Key, agent: str) -> dict[str, str]:
    return {"person": key.person, "workspace": key.workspace, "conversation": key.id, "agent": agent}


def unreviewed(tx: Transaction, key: Key, agent: str) -> list[Turn]:
    return list(map(Turn._make, tx.rows(_PENDING, **_here(key, agent))))


def latest(tx: Transaction, key: Key, agent: str, limit: int) -> list[Turn]:
    return list(map(Turn._make, tx.rows(_LATEST, **_here(key, agent), most=limit)))


def any_work(tx: Transaction, key: Key, agent: str) -> bool:
    """Whether one of them is to be learned from or reviewed, now or later."""
    return bool(tx.tuples(_ANY_WORK, **_here(key, agent)))


def conversations_due(tx: Transaction, agent: str, now: int) -> list[Key]:
    """Those with a turn to learn from, or to review because they ended or their log was reflected on."""
    due = (
        select(TURN.c.person, TURN.c.workspace, TURN.c.conversation)
        .select_from(_WITH_CONVERSATION)
        .where(TURN.c.agent == agent, TURN.c.due_at <= now, _WANTS_WORK)
        .distinct()
    )
    return [Key._make(row) for row in tx.rows(due)]


def change(tx: Transaction, nos: Sequence[int], **values: object) -> None:
    for some in batches(nos):
        tx.execute(update(TURN).where(TURN.c.no.in_(some)).values(values))
        tx.execute(delete(TURN).where(TURN.c.no.in_(some), TURN.c.reflected, ~_UNREVIEWED))


def hold(tx: Transaction, nos: Sequence[int]) -> None:
    """Lock these rows until the commit."""
    for some in batches(nos):
        tx.execute(select(TURN.c.no).where(TURN.c.no.in_(some)).with_for_update())


def drop(tx: Transaction, nos: Sequence[int]) -> None:
    for some in batches(nos):
        tx.execute(delete(TURN).where(TURN.c.no.in_(some)))


def leased(tx: Transaction, person: str, lease: str) -> list[int]:
    return [no for (no,) in tx.rows(select(TURN.c.no).where(TURN.c.person == person, TURN.c.lease == lease))]


def unreflected(tx: Transaction, workspace: str, agent: str) -> list[Turn]:
    return _where(tx, _in_log(workspace, agent))


def workspaces_with_log(tx: Transaction, agent: str) -> list[str]:
    logged = select(TURN.c.workspace).where(TURN.c.agent == agent, ~TURN.c.reflected).distinct()
    return [workspace for (workspace,) in tx.rows(logged)]


def agents(tx: Transaction) -> list[str]:
    return [agent for (agent,) in tx.rows(select(TURN.c.agent).distinct())]


_LOG_SIZES = (
    select(
        func.max(case((_ENDED, 1), else_=0)),
        func.sum(func.length(TURN.c.message) + func.length(TURN.c.reply)),
    )
    .select_from(_WITH_CONVERSATION)
    .where(_in_log(bindparam("workspace"), bindparam("agent")))
    .group_by(TURN.c.person, TURN.c.conversation)
)


def log_size(tx: Transaction, workspace: str, agent: str) -> tuple[int, int]:
    """The finished conversations and the characters that wait for a reflection."""
    rows = tx.tuples(_LOG_SIZES, workspace=workspace, agent=agent)
    return sum(ended for ended, _ in rows), sum(characters for _, characters in rows)


def link(tx: Transaction, key: Key, memory_nos: Sequence[int], response_ids: Sequence[str]) -> None:
    place = {"person": key.person, "workspace": key.workspace, "conversation": key.id}
    tx.insert_missing(
        ORIGIN, [{**place, "memory_no": no, "response_id": id_} for no in memory_nos for id_ in response_ids]
    )


def link_request(tx: Transaction, key: Key, memory_no: int, response_id: str) -> None:
    link(tx, key, [memory_no], [response_id, _REQUESTED])


_ASKED_FOR = select(ORIGIN.c.memory_no).where(
    ORIGIN.c.person == bindparam("person"), ORIGIN.c.response_id == _REQUESTED
)


def requested(tx: Transaction, person: str) -> set[int]:
    """The memories that this person told an agent to keep."""
    return {no for (no,) in tx.tuples(_ASKED_FOR, person=person)}


def ever_learned(tx: Transaction, key: Key) -> list[tuple[str, bool]]:
    """Every wording of every fact learned in a conversation, and whether the fact still says that."""
    learned_here = select(ORIGIN.c.memory_no).where(
        ORIGIN.c.person == key.person, ORIGIN.c.workspace == key.workspace, ORIGIN.c.conversation == key.id
    )
    wordings = (
        select(VERSION.c.text, and_(MEMORY.c.state == "live", VERSION.c.number >= MEMORY.c.text_version))
        .select_from(VERSION.join(MEMORY, MEMORY.c.no == VERSION.c.memory_no))
        .where(MEMORY.c.no.in_(learned_here), VERSION.c.owner == key.person)
        .order_by(MEMORY.c.no, VERSION.c.number)
    )
    return [(text, bool(stands)) for text, stands in tx.rows(wordings)]
