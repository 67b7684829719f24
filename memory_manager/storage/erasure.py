"""Removing every row that holds a memory's content or a person's name."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, or_, select, tuple_, update

from memory_manager.domain.record import Record, account_partition, org_partition, person_partition
from memory_manager.storage import (
    agent_erasure,
    directory,
    keyed,
    ledger,
    meta,
    notices,
    partitions,
    quote_erasure,
    records,
)
from memory_manager.storage import tables as t
from memory_manager.storage.agent_tables import NOTICE
from memory_manager.storage.conversations import Key
from memory_manager.storage.transaction import Transaction, batches


def erase_records(
    tx: Transaction, actor: ledger.Actor, doomed: Sequence[Record], echoes: Collection[int]
) -> None:
    """Leaves a bare current-state row and the ledger, which holds no text.

    The quotes that are tied to them go too, and `echoes`: those that say the same and have no tie.
    """
    nos = [record.no for record in doomed]
    if tainted := {*echoes, *quote_erasure.untie(tx, nos)}:
        quote_erasure.erase(tx, tainted, [version.text for version in notices.versions(tx, nos).values()])
    notes = agent_erasure.purge_traces(tx, doomed)
    quote_erasure.erase_repeats_of(tx, notes)
    _drop_labels(tx, doomed)
    _erase(tx, actor, [*doomed, *notes])


def _drop_labels(tx: Transaction, doomed: Sequence[Record]) -> None:
    """An answer's label is on the row of each memory that it used, in the trail of whoever asked."""
    reply, used = ("person", "workspace", "response_id"), t.USAGE.alias("used")
    for some in batches(doomed):
        for replies in (
            select(*used.c[reply]).where(used.c.memory_no.in_([record.no for record in some])),
            select(*t.EXCLUSION.c[reply]).where(t.EXCLUSION.c.item_id.in_([record.id for record in some])),
        ):
            theirs = update(t.USAGE).where(
                tuple_(*t.USAGE.c[reply]).in_(replies), t.USAGE.c.label.is_not(None)
            )
            tx.execute(theirs.values(label=None))


def erase_quotes(
    tx: Transaction, actor: ledger.Actor, nos: Collection[int], whole: Key | None = None
) -> None:
    """With every other copy of their words, and what a `whole` conversation left. The facts stay."""
    _erase_notes(tx, actor, agent_erasure.purge_words(tx, quote_erasure.erase(tx, nos), whole))


def discard_quotes(tx: Transaction, actor: ledger.Actor, nos: Collection[int]) -> None:
    """With their topic notes. Unlike `erase_quotes`, it leaves the turn that is under way to be logged."""
    if notes := agent_erasure.purge_topic_notes(tx, quote_erasure.erase(tx, nos)):
        _erase_notes(tx, actor, notes)


def _erase_notes(tx: Transaction, actor: ledger.Actor, notes: Sequence[Record]) -> None:
    quote_erasure.erase_repeats_of(tx, notes)
    _erase(tx, actor, notes)


def _erase(tx: Transaction, actor: ledger.Actor, doomed: Sequence[Record]) -> None:
    drop_content(tx, actor, doomed)
    partitions.start_again(tx, sorted({record.partition for record in doomed}))
    meta.await_scrub(tx)


def drop_content(tx: Transaction, actor: ledger.Actor, doomed: Sequence[Record]) -> None:
    keyed.hand_over(tx, doomed)
    for some in batches(doomed):
        nos = [record.no for record in some]
        for table in (t.VERSION, t.VECTOR, t.USAGE, t.TALLY, t.UNCHECKED, t.NEWS):
            tx.execute(delete(table).where(table.c.memory_no.in_(nos)))
        for table in (t.CONFLICT, t.KEPT_PAIR):
            tx.execute(delete(table).where(or_(table.c.first_no.in_(nos), table.c.second_no.in_(nos))))
        tx.execute(delete(t.EXCLUSION).where(t.EXCLUSION.c.item_id.in_([record.id for record in some])))
        tx.execute(delete(NOTICE).where(or_(NOTICE.c.memory_no.in_(nos), NOTICE.c.said_no.in_(nos))))
    blank = dict.fromkeys(("reason", "key", "batch", "conversation", "channel", "metadata_json"))
    ledger.remove_all(tx, actor, "erased", doomed, state="erased", category="", uses=0, **blank)


def handed_on(tx: Transaction, user: str) -> list[Record]:
    """The facts that they once owned and someone else has now."""
    once = select(t.VERSION.c.memory_no).where(t.VERSION.c.owner == user)
    nos = [
        no
        for (no,) in tx.rows(select(t.MEMORY.c.no).where(t.MEMORY.c.no.in_(once), t.MEMORY.c.owner != user))
    ]
    return [record for some in batches(nos) for record in records.by_numbers(tx, some).values()]


def _drop_names(tx: Transaction, facts: Sequence[Record]) -> None:
    with_keys = [record for record in facts if record.key is not None]
    keyed.release(tx, with_keys)
    # Their texts may still disagree with the values that they were paired with.
    ledger.await_check(tx, [record for record in with_keys if record.state == "live"])
    for record in with_keys:
        ledger.revise(tx, record)
    for some in batches(facts):
        these = update(t.MEMORY).where(t.MEMORY.c.no.in_([record.no for record in some]))
        tx.execute(these.values(key=None))
        tx.execute(these.where(t.MEMORY.c.scope == "workspace").values(conversation=None, channel=None))


def erase_person(
    tx: Transaction, now: int, user: str, workspaces: Sequence[str], echoes: Collection[int]
) -> list[Record]:
    """Erase what they own, and take their name off everything else. Returns what was erased."""
    doomed = [record for record in records.owned_anywhere(tx, user) if record.state != "erased"]
    listed_in = directory.listed_in(tx, user)
    agent_erasure.purge_person(tx, user)
    quote_erasure.purge_person(tx, user)
    erase_records(tx, ledger.Actor(now), doomed, echoes)

    # Facts that they handed on live on, without the names that they gave and the versions private to them.
    theirs = t.VERSION.c.owner == user
    _drop_names(tx, handed_on(tx, user))
    tx.execute(delete(t.VERSION).where(theirs, t.VERSION.c.audience == "me"))
    tx.execute(update(t.VERSION).where(theirs).values(owner=None, fingerprint=None))
    tx.execute(update(t.MEMORY).where(t.MEMORY.c.owner == user).values(owner="", partition=""))
    tx.execute(update(t.LEDGER).where(t.LEDGER.c.owner == user).values(owner=None))
    tx.execute(update(t.LEDGER).where(t.LEDGER.c.actor == user).values(actor=None))
    tx.execute(update(t.NEWS).where(t.NEWS.c.actor == user).values(actor=None))
    tx.execute(delete(t.REQUEST).where(t.REQUEST.c.requester == user))
    for table in (
        t.NEWS,
        t.USAGE,
        t.TALLY,
        t.CHUNK,
        t.EXCLUSION,
        t.KEPT_PAIR,
        t.PAUSED,
        t.MEMBER,
        t.FORMER_MEMBER,
        t.TEAM_MEMBER,
    ):
        tx.execute(delete(table).where(table.c.person == user))

    own = [account_partition(user), *(person_partition(workspace, user) for workspace in workspaces)]
    tx.execute(delete(t.DEPARTURE).where(t.DEPARTURE.c.partition.in_(own)))
    tx.execute(delete(t.PARTITION).where(t.PARTITION.c.key.in_(own)))
    for workspace in listed_in:
        partitions.bump(tx, org_partition(workspace))
    return doomed
