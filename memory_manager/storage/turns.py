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


_TURNS = select(*TURN.c[Turn._fields]).order_by(TURN.c.no)
_THESE = TURN.c.no.in_(bindparam("nos", expanding=True))


def _in_log(workspace: object, agent: object) -> ColumnElement[bool]:
    return and_(TURN.c.agent == agent, TURN.c.workspace == workspace, ~TURN.c.reflected)


def add(tx: Transaction, key: Key, now: int, turn: Mapping[str, object]) -> None:
    place = {"person": key.person, "workspace": key.workspace, "conversation": key.id}
    progress = {"stage": int(Stage.NEW), "reflected": False, "attempts": 0, "due_at": now, "lease": None}
    tx.insert_missing(TURN, [{**place, **progress, **turn}])


def of_person(tx: Transaction, person: str) -> list[Turn]:
    return list(map(Turn._make, tx.rows(_TURNS.where(TURN.c.person == person))))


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
_PENDING = _TURNS.where(_HERE, _UNREVIEWED)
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


_DUE = (
    select(TURN.c.person, TURN.c.workspace, TURN.c.conversation)
    .select_from(_WITH_CONVERSATION)
    .where(TURN.c.agent == bindparam("agent"), TURN.c.due_at <= bindparam("now"), _WANTS_WORK)
    .distinct()
)


def conversations_due(tx: Transaction, agent: str, now: int) -> list[Key]:
    """Those with a turn to learn from, or to review because they ended or their log was reflected on."""
    return list(map(Key._make, tx.tuples(_DUE, agent=agent, now=now)))


_CHANGE = update(TURN).where(_THESE)
_DROP = delete(TURN).where(_THESE)
_DROP_FINISHED = _DROP.where(TURN.c.reflected, ~_UNREVIEWED)
_HOLD = select(TURN.c.no).where(_THESE).with_for_update()
_LEASED = select(TURN.c.no).where(TURN.c.person == bindparam("person"), TURN.c.lease == bindparam("lease"))
_UNREFLECTED = _TURNS.where(_in_log(bindparam("workspace"), bindparam("agent")))


def change(tx: Transaction, nos: Sequence[int], **values: object) -> None:
    for some in batches(nos):
        tx.run(_CHANGE, [{"nos": some, **values}])
        tx.run(_DROP_FINISHED, [{"nos": some}])


def hold(tx: Transaction, nos: Sequence[int]) -> None:
    """Lock these rows, ahead of whatever is sent next, until the commit."""
    for some in batches(nos):
        tx.run(_HOLD, [{"nos": some}])


def drop(tx: Transaction, nos: Sequence[int]) -> None:
    """At once, so that a reflection on these turns waits for the outcome."""
    for some in batches(nos):
        tx.execute(_DROP, {"nos": some})


def leased(tx: Transaction, person: str, lease: str) -> list[int]:
    return [no for (no,) in tx.tuples(_LEASED, person=person, lease=lease)]


def unreflected(tx: Transaction, workspace: str, agent: str) -> list[Turn]:
    return list(map(Turn._make, tx.rows(_UNREFLECTED, workspace=workspace, agent=agent)))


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


_LEARNED_HERE = select(ORIGIN.c.memory_no).where(
    ORIGIN.c.person == bindparam("person"),
    ORIGIN.c.workspace == bindparam("workspace"),
    ORIGIN.c.conversation == bindparam("id"),
)
_WORDINGS = (
    select(VERSION.c.text, and_(MEMORY.c.state == "live", VERSION.c.number >= MEMORY.c.text_version))
    .select_from(VERSION.join(MEMORY, MEMORY.c.no == VERSION.c.memory_no))
    .where(MEMORY.c.no.in_(_LEARNED_HERE), VERSION.c.owner == bindparam("person"))
    .order_by(MEMORY.c.no, VERSION.c.number)
)


def ever_learned(tx: Transaction, key: Key) -> list[tuple[str, bool]]:
    """Every wording of every fact learned in a conversation, and whether the fact still says that."""
    return [(text, bool(stands)) for text, stands in tx.tuples(_WORDINGS, **key._asdict())]
