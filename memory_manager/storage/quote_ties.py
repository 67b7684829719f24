"""What quotes rest on: facts and earlier quotes. None of these rows holds text."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import and_, bindparam, or_, select

from memory_manager.domain.quotes import Basis, Quote, Tie
from memory_manager.storage.agent_tables import ORIGIN
from memory_manager.storage.quote_tables import BASIS, QUOTE, SIFTED, TIE
from memory_manager.storage.records import CURRENT_VERSION
from memory_manager.storage.tables import MEMORY, VERSION
from memory_manager.storage.transaction import Transaction, batches

_NOS = bindparam("nos", expanding=True, type_=QUOTE.c.no.type)
_TIES = select(TIE.c.quote_no, *TIE.c[Tie._fields]).where(TIE.c.quote_no.in_(_NOS))
_BASES = select(BASIS.c.quote_no, BASIS.c.basis_no, BASIS.c.repeated).where(BASIS.c.quote_no.in_(_NOS))


def tie(tx: Transaction, ties: Iterable[tuple[int, Tie]]) -> None:
    """Caches see them once the quote's own row has changed."""
    tx.insert_missing(TIE, [{"quote_no": no, **tie._asdict()} for no, tie in ties])


def rest(tx: Transaction, reply: Quote, bases: Iterable[Basis]) -> None:
    tx.insert(BASIS, [{"quote_no": reply.no, "basis_no": no, "repeated": close} for no, close in bases])


def ties_of(tx: Transaction, nos: Sequence[int]) -> dict[int, list[Tie]]:
    found = defaultdict(list)
    for row in tx.tuples(_TIES, nos=nos):
        found[row[0]].append(Tie._make(row[1:]))
    return found


def bases_of(tx: Transaction, nos: Sequence[int]) -> dict[int, list[Basis]]:
    found = defaultdict(list)
    for no, basis_no, repeated in tx.tuples(_BASES, nos=nos):
        found[no].append(Basis(basis_no, bool(repeated)))
    return found


_TAUGHT = (
    select(MEMORY.c.no, MEMORY.c.version)
    .join_from(ORIGIN, MEMORY)
    .where(*(ORIGIN.c[name] == bindparam(name) for name in ("person", "workspace", "response_id")))
)


def taught_in(tx: Transaction, person: str, workspace: str, response_id: str) -> dict[int, int]:
    """The memories that were learned or heard again in a turn, each with its latest version."""
    return dict(tx.tuples(_TAUGHT, person=person, workspace=workspace, response_id=response_id))


def fallen_with_facts(tx: Transaction, partition: str, at: int) -> set[int]:
    """The quotes that taught or relied on a fact which was deleted at this moment."""
    fallen = (
        select(TIE.c.quote_no)
        .select_from(TIE.join(MEMORY).join(QUOTE))
        .where(QUOTE.c.partition == partition, TIE.c.role.in_(("taught", "relied")))
        .where(MEMORY.c.state == "deleted", MEMORY.c.changed_at == at)
    )
    return {no for (no,) in tx.rows(fallen)}


_CORRECTED = and_(
    MEMORY.c.kind == "fact",
    or_(MEMORY.c.state == "deleted", MEMORY.c.state == "retracted", MEMORY.c.text_version > 1),
)
_FACTS = select(MEMORY.c.no, VERSION.c.fingerprint, _CORRECTED.label("corrected")).select_from(
    MEMORY.outerjoin(VERSION, CURRENT_VERSION)
)
_FACTS_CHANGED = _FACTS.where(
    MEMORY.c.partition == bindparam("partition"), MEMORY.c.revision > bindparam("revision")
)
_FACTS_CORRECTED = _FACTS.where(MEMORY.c.partition == bindparam("partition"), _CORRECTED)


def changed_facts(tx: Transaction, partition: str, after: int | None) -> Sequence[Any]:
    """Each one's number, its fingerprint and whether it was edited or removed. At first, only such ones."""
    if after is None:
        return tx.tuples(_FACTS_CORRECTED, partition=partition)
    return tx.tuples(_FACTS_CHANGED, partition=partition, revision=after)


_SIFTED = select(SIFTED.c.memory_no, SIFTED.c.version, SIFTED.c.until).where(
    SIFTED.c.partition == bindparam("partition"), SIFTED.c.memory_no.in_(_NOS)
)


def sifted(tx: Transaction, partition: str, memory_nos: Collection[int]) -> dict[tuple[int, int], int]:
    """By memory and version, the moment up to which quotes have been searched for echoes of it."""
    return {
        (no, version): until
        for some in batches(list(memory_nos))
        for no, version, until in tx.tuples(_SIFTED, partition=partition, nos=some)
    }


def mark_sifted(tx: Transaction, partition: str, wordings: Iterable[tuple[int, int, int]]) -> None:
    rows = [{"partition": partition, "memory_no": no, "version": v, "until": at} for no, v, at in wordings]
    tx.replace(SIFTED, rows)
