"""Dropping old answers' trails, and keeping how often each person's answers used each memory."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, union

from memory_manager.domain.access import Viewer
from memory_manager.storage.quote_tables import QUOTE_USE
from memory_manager.storage.tables import CHUNK, TALLY, USAGE
from memory_manager.storage.transaction import Transaction, dialect_insert

_TRAIL = (USAGE, CHUNK, QUOTE_USE)
_TALLIES = select(TALLY.c.memory_no, TALLY.c.version, TALLY.c.uses).where(
    TALLY.c.memory_no.in_(bindparam("nos", expanding=True)),
    TALLY.c.person == bindparam("person"),
    TALLY.c.workspace == bindparam("workspace"),
)


class Answer(NamedTuple):
    person: str
    workspace: str
    response_id: str


def begun_before(tx: Transaction, moment: int) -> list[Answer]:
    """In order, so that each person's stand together."""
    old = union(*(select(t.c.person, t.c.workspace, t.c.response_id).where(t.c.at < moment) for t in _TRAIL))
    return sorted(Answer(*row) for row in tx.rows(old))


def drop(tx: Transaction, person: str, workspace: str, response_ids: Sequence[str], before: int) -> None:
    """What the person removed from an answer stays removed, and so is not dropped."""
    uses, *others = (
        delete(t).where(
            t.c.person == person,
            t.c.workspace == workspace,
            t.c.response_id.in_(response_ids),
            t.c.at < before,
        )
        for t in _TRAIL
    )
    counts: Counter[tuple[int, int]] = Counter()
    for no, version, via in tx.rows(uses.returning(*USAGE.c["memory_no", "version", "via"])):
        counts[no, version] += via == "match"
    for statement in others:
        tx.execute(statement)
    rows = [
        {"memory_no": no, "person": person, "workspace": workspace, "version": version, "uses": count}
        for (no, version), count in counts.items()
    ]
    if rows:
        add = dialect_insert(tx.dialect, TALLY)
        total = {"uses": TALLY.c.uses + add.excluded.uses}
        tx.execute(add.on_conflict_do_update(index_elements=list(TALLY.primary_key), set_=total), rows)


def tallies(tx: Transaction, viewer: Viewer, nos: Sequence[int]) -> dict[int, Counter[int]]:
    """By row number and version, this person's uses that are no longer on the trail."""
    found: dict[int, Counter[int]] = defaultdict(Counter)
    rows = tx.rows(_TALLIES, nos=nos, person=viewer.user, workspace=viewer.workspace)
    for no, version, uses in rows:
        found[no][version] = uses
    return found
