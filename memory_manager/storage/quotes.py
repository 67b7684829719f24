"""Finding and changing quotes. Nothing here checks access: callers do, with `domain.access`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, bindparam, case, insert, or_, select, tuple_, update

from memory_manager.domain.moments import NEVER
from memory_manager.domain.policy import Content
from memory_manager.domain.quotes import Quote
from memory_manager.domain.types import Action
from memory_manager.storage import partitions
from memory_manager.storage.quote_tables import QUOTE, QUOTED
from memory_manager.storage.transaction import Changed, Transaction, batches

_CHUNK = 500
_WIDTH = len(Quote._fields)
_ACTIONS: dict[object, Action] = {
    "live": "restored",
    "deleted": "deleted",
    "pruned": "pruned",
    "erased": "erased",
}


class Archive(NamedTuple):
    """All that one agent has kept of one person's conversations in one workspace."""

    person: str
    workspace: str
    agent: str
    partition: str


class Stored(NamedTuple):
    """A quote with what its index needs."""

    quote: Quote
    before: str
    """The reply that the person was answering, if it was kept."""
    vector: bytes | None


HAS_WORDS = or_(QUOTE.c.state == "live", QUOTE.c.state == "deleted")
_ALL = select(*QUOTE.c[Quote._fields])
_IN_PARTITION = _ALL.where(QUOTE.c.partition == bindparam("partition"))
_BY_NUMBERS = _ALL.where(QUOTE.c.no.in_(bindparam("nos", expanding=True)))
_BY_IDS = _ALL.where(QUOTE.c.id.in_(bindparam("ids", expanding=True)))
_OF_REPLY = _IN_PARTITION.where(QUOTE.c.response_id == bindparam("response_id"))
_LATEST = (
    _IN_PARTITION.where(QUOTE.c.conversation == bindparam("conversation"))
    .order_by(QUOTE.c.no.desc())
    .limit(bindparam("most"))
)
_ARCHIVES = select(*QUOTED.c[Archive._fields]).order_by(QUOTED.c.agent)
_OF_PERSON = _ARCHIVES.where(QUOTED.c.person == bindparam("person"))


def _found(tx: Transaction, statement: Select[Any], **values: object) -> list[Quote]:
    return list(map(Quote._make, tx.tuples(statement, **values)))


def by_numbers(tx: Transaction, nos: Sequence[int]) -> dict[int, Quote]:
    return {quote.no: quote for some in batches(nos) for quote in _found(tx, _BY_NUMBERS, nos=some)}


def by_ids(tx: Transaction, ids: Sequence[str]) -> list[Quote]:
    return [quote for some in batches(ids) for quote in _found(tx, _BY_IDS, ids=some)]


def of_reply(tx: Transaction, partition: str, response_id: str) -> list[Quote]:
    return sorted(_found(tx, _OF_REPLY, partition=partition, response_id=response_id))


_ASKED = QUOTE.alias("asked")
_ANSWERS = select(_ASKED.c.id.label("asked_id"), *QUOTE.c[Quote._fields]).where(
    _ASKED.c.id.in_(bindparam("ids", expanding=True)),
    _ASKED.c.speaker == "user",
    QUOTE.c.partition == _ASKED.c.partition,
    QUOTE.c.response_id == _ASKED.c.response_id,
    QUOTE.c.follows == _ASKED.c.no,
)


def answers_to(tx: Transaction, ids: Sequence[str]) -> list[tuple[str, Quote]]:
    """The replies to these messages, in any state, each after its message's id."""
    return [(row[0], Quote._make(row[1:])) for some in batches(ids) for row in tx.tuples(_ANSWERS, ids=some)]


def latest(tx: Transaction, partition: str, conversation: str, most: int = NEVER) -> list[Quote]:
    """Of one conversation, newest first."""
    return _found(tx, _LATEST, partition=partition, conversation=conversation, most=min(most, 2**31 - 1))


def after(tx: Transaction, partition: str, no: int = 0) -> list[Quote]:
    return _found(tx, _IN_PARTITION.where(QUOTE.c.no > no, HAS_WORDS), partition=partition)


def any_kept(tx: Transaction, partition: str, now: int) -> bool:
    return bool(
        _found(tx, _IN_PARTITION.where(HAS_WORDS, QUOTE.c.expires_at > now).limit(1), partition=partition)
    )


def archives(tx: Transaction, person: str) -> list[Archive]:
    """In every workspace."""
    return list(map(Archive._make, tx.glanced(_OF_PERSON, person=person)))


_INSERT = insert(QUOTE).values(revision=partitions.REVISION).returning(QUOTE.c.no, QUOTE.c.revision)
_UPDATE = update(QUOTE).where(QUOTE.c.no == bindparam("which"))


def add(tx: Transaction, quote: Quote, embedder: str, vector: bytes | None) -> Quote:
    """Returns it with its row number."""
    _admit(tx, [quote])
    note(tx, "learned", [quote])
    tx.insert_missing(QUOTED, [{name: getattr(quote, name) for name in Archive._fields}])
    row = {name: value for name, value in quote._asdict().items() if name != "no"}
    row.update(bumped=quote.partition, embedder=vector and embedder, vector=vector)
    partitions.bump_unseen(tx, quote.partition)
    [(no, tx.revisions[quote.partition])] = tx.returning(_INSERT, [row])
    return quote._replace(no=no)


def change(tx: Transaction, quotes: Sequence[Quote], **values: object) -> None:
    """With no values, this only makes the caches read them again."""
    if action := _ACTIONS.get(values.get("state")):
        _admit(tx, quotes if action == "restored" else ())
        note(tx, action, (quote for quote in quotes if quote.state != values["state"]))
    for some in batches(quotes):
        tx.run(
            _UPDATE, [{"which": q.no, "revision": partitions.bump(tx, q.partition), **values} for q in some]
        )


def _admit(tx: Transaction, quotes: Sequence[Quote]) -> None:
    if tx.gate:
        tx.gate.require((quote.id if quote.no else None, Content(quote.text, "quote")) for quote in quotes)


def note(tx: Transaction, action: Action, quotes: Iterable[Quote]) -> None:
    """For the host's `on_change`."""
    if tx.changed is not None:
        tx.changed += (Changed(action, q.id, "quote", q.person, q.workspace) for q in quotes)


def _outlives(agent: str, span: int) -> ColumnElement[bool]:
    return and_(QUOTE.c.agent == agent, QUOTE.c.expires_at > QUOTE.c.at + span)


def _archives_of(people: Sequence[str]) -> Any:
    return select(QUOTED.c.partition).where(QUOTED.c.person.in_(people))


def kept_longer(tx: Transaction, agent: str, span: int) -> list[str]:
    """The people of whom an agent keeps some quote for longer than this."""
    return [person for (person,) in tx.rows(select(QUOTE.c.person).where(_outlives(agent, span)).distinct())]


def shorten_lives(agent: str, span: int, tx: Transaction, people: Sequence[str]) -> None:
    too_long = and_(_outlives(agent, span), QUOTE.c.partition.in_(_archives_of(people)))
    affected = [key for (key,) in tx.rows(select(QUOTE.c.partition).where(too_long).distinct())]
    tx.execute(update(QUOTE).where(too_long).values(expires_at=QUOTE.c.at + span))
    for some in batches(affected):
        partitions.start_again(tx, some)


def expired(tx: Transaction, now: int) -> dict[int, str]:
    """By row number, whose each is."""
    return dict(tx.rows(select(QUOTE.c.no, QUOTE.c.person).where(HAS_WORDS, QUOTE.c.expires_at <= now)))


def unembedded_numbers(tx: Transaction, embedder: str) -> list[int]:
    lacking = select(QUOTE.c.no).where(HAS_WORDS, QUOTE.c.embedder.is_distinct_from(embedder))
    return [no for (no,) in tx.rows(lacking.order_by(QUOTE.c.no))]


_BEFORE = QUOTE.alias("before")
_STORED = select(
    *QUOTE.c[Quote._fields],
    _BEFORE.c.text.label("before"),
    case((QUOTE.c.embedder == bindparam("embedder"), QUOTE.c.vector)).label("vector"),
    QUOTE.c.revision,
).select_from(QUOTE.outerjoin(_BEFORE, and_(_BEFORE.c.no == QUOTE.c.follows, QUOTE.c.speaker == "user")))
_STORED_BY_NUMBERS = _STORED.where(QUOTE.c.no.in_(bindparam("nos", expanding=True)))
_CHANGES = (
    _STORED.where(
        QUOTE.c.partition == bindparam("partition"),
        tuple_(QUOTE.c.revision, QUOTE.c.no)
        > tuple_(bindparam("revision", type_=QUOTE.c.no.type), bindparam("no", type_=QUOTE.c.no.type)),
    )
    .order_by(QUOTE.c.revision, QUOTE.c.no)
    .limit(_CHUNK)
)


def _stored(row: Sequence[Any]) -> Stored:
    return Stored(Quote._make(row[:_WIDTH]), row[_WIDTH] or "", row[_WIDTH + 1])


def stored(tx: Transaction, nos: Sequence[int], embedder: str) -> list[Stored]:
    return [_stored(row) for row in tx.tuples(_STORED_BY_NUMBERS, nos=nos, embedder=embedder)]


def changes(tx: Transaction, partition: str, after: int, embedder: str) -> Iterator[list[Stored]]:
    """Quotes changed after a revision, in chunks. One that changes meanwhile comes again."""
    revision, no = after + 1, -NEVER
    while rows := tx.tuples(_CHANGES, partition=partition, revision=revision, no=no, embedder=embedder):
        yield list(map(_stored, rows))
        if len(rows) < _CHUNK:
            return
        revision, no = rows[-1][-1], rows[-1][0]
