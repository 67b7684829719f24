"""Many values under one key. Each is paired with the newest, since every pair of them would be quadratic."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import bindparam, delete, or_, select

from memory_manager.domain.record import Record, duplicate_key, visible_until
from memory_manager.domain.wording import canonical
from memory_manager.storage import records
from memory_manager.storage.tables import CONFLICT, UNCHECKED
from memory_manager.storage.transaction import Transaction, batches

REASON = "key"

_LED_BY = (CONFLICT.c.second_no.in_(bindparam("nos", expanding=True)), CONFLICT.c.reason == REASON)
_PAIRS = select(CONFLICT.c.first_no, CONFLICT.c.second_no).where(*_LED_BY)
_UNPAIR = delete(CONFLICT).where(*_LED_BY)


def _place(record: Record) -> tuple[str | None, ...]:
    """Who reads it, and where. A shared value stands for a teammate's too."""
    return duplicate_key(record._replace(owner=""))


def _until(record: Record) -> int:
    return visible_until(record.expires_at, record.retract_at)


def _standing(record: Record) -> tuple[object, ...]:
    return record.key, record.state, _place(record), _until(record)


def superseded(values: Iterable[Record]) -> set[int]:
    """Of one key's live values, those for which a newer one stands: with the same readers, for as long."""
    longest: dict[tuple[str | None, ...], int] = {}
    found = set()
    for record in sorted(values, reverse=True):
        place = _place(record)
        if place in longest and longest[place] >= _until(record):
            found.add(record.no)
        else:
            longest[place] = _until(record)
    return found


def take_over(tx: Transaction, newest: Record, older: Iterable[Record]) -> None:
    """Once it is paired with the older values, those that it stands for need no pairs among themselves."""
    if newest.state == "live":
        place = _place(newest)
        outlived = [r.no for r in older if _place(r) == place and _until(r) <= _until(newest)]
        for some in batches(outlived):
            tx.run(_UNPAIR, [{"nos": some}])


def steps_down(before: Record, after: Record) -> bool:
    return before.key is not None and before.state == "live" and _standing(before) != _standing(after)


def hand_over(tx: Transaction, leaving: Sequence[Record]) -> None:
    """Pair the values that each stood for with the next newest, before it goes or its readers change."""
    leaders = {record.no: record for record in leaving if record.key is not None}
    pairs = [pair for some in batches(list(leaders)) for pair in tx.tuples(_PAIRS, nos=some)]
    others = records.by_numbers(tx, list({first for first, _ in pairs} - leaders.keys()))
    led = defaultdict(list)
    for first, second in pairs:
        if first in others and others[first].state == "live":
            led[second].append(others[first])
    for no, values in led.items():
        alike = [record for record in values if _place(record) == _place(leaders[no])]
        outlived = superseded(alike)
        for heir in (record for record in alike if record.no not in outlived):
            _lead(tx, heir, values)


def release(tx: Transaction, leaving: Sequence[Record]) -> None:
    """Before they lose their keys, and with those the reason for their pairs."""
    hand_over(tx, leaving)
    for some in batches([record.no for record in leaving]):
        either = or_(CONFLICT.c.first_no.in_(some), CONFLICT.c.second_no.in_(some))
        tx.execute(delete(CONFLICT).where(either, CONFLICT.c.reason == REASON))


def _lead(tx: Transaction, heir: Record, values: Sequence[Record]) -> None:
    said = canonical(heir.text)
    rows = [
        {"first_no": record.no, "second_no": heir.no, "partition": record.partition, "reason": REASON}
        for record in values
        if record.no < heir.no and canonical(record.text) != said
    ]
    tx.insert_missing(CONFLICT, rows)
    # A value that agreed with the one that is leaving was in no pair. Maintenance finds it.
    tx.replace(UNCHECKED, [{"memory_no": heir.no, "version": heir.version}])
