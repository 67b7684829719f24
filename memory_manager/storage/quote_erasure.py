"""Taking the words out of quotes, for an erasure or because their time is up."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import delete, exists, select, union

from memory_manager.domain.mentions import raises_topic, words_of
from memory_manager.domain.quotes import Quote
from memory_manager.domain.record import Record
from memory_manager.storage import meta, partitions, quotes
from memory_manager.storage.agent_tables import ORIGIN
from memory_manager.storage.quote_tables import BASIS, QUOTE, QUOTE_USE, QUOTED, QUOTES_OFF, SIFTED, TIE
from memory_manager.storage.tables import PARTITION, TALLY, USAGE
from memory_manager.storage.transaction import Transaction, batches

_BLANK = {"text": "", "conversation": "", "response_id": None, "embedder": None, "vector": None}


def exposed_to(tx: Transaction, memory_nos: Sequence[int]) -> dict[str, set[int]]:
    """By person, the memories that they taught or that went into an answer of theirs."""
    found = defaultdict(set)
    for some in batches(memory_nos):
        exposures = union(
            *(
                select(t.c.person, t.c.memory_no).where(t.c.memory_no.in_(some))
                for t in (USAGE, TALLY, ORIGIN)
            ),
            select(QUOTE.c.person, TIE.c.memory_no).join_from(TIE, QUOTE).where(TIE.c.memory_no.in_(some)),
        )
        for person, no in tx.rows(exposures):
            found[person].add(no)
    return found


def untie(tx: Transaction, memory_nos: Sequence[int]) -> set[int]:
    """Returns the quotes that were tied to these memories."""
    tied: set[int] = set()
    for some in batches(memory_nos):
        tx.execute(delete(SIFTED).where(SIFTED.c.memory_no.in_(some)))
        tied.update(
            no for (no,) in tx.rows(delete(TIE).where(TIE.c.memory_no.in_(some)).returning(TIE.c.quote_no))
        )
    return tied


def erase(tx: Transaction, nos: Collection[int], facts: Collection[str] = ()) -> list[Quote]:
    """With the replies that drew on them, and those further on that still repeat them or the erased `facts`.

    Returns them all as they were.
    """
    doomed = quotes.by_numbers(tx, list(nos))
    words = words_of([*facts, *(q.text for q in doomed.values() if q.speaker == "user" or not facts)])
    newest = quotes.by_numbers(tx, list(_resting_on(tx, nos, repeating=False) - doomed.keys()))
    while newest:
        doomed |= newest
        repeating = _resting_on(tx, newest, repeating=True)
        further = quotes.by_numbers(tx, list(_resting_on(tx, newest, repeating=False) - doomed.keys()))
        newest = {no: q for no, q in further.items() if no in repeating or words & words_of([q.text])}
    found = sorted(doomed.values())
    if not found:
        return []
    _blank(tx, found, state="erased")
    # A person's turn is embedded with the question that it answered.
    asking = {quote.no for quote in found if quote.speaker == "assistant" and quote.text}
    for partition, conversation in {(q.partition, q.conversation) for q in found if q.no in asking}:
        answering = [q for q in quotes.latest(tx, partition, conversation) if q.follows in asking]
        quotes.change(tx, answering, embedder=None, vector=None)
    partitions.start_again(tx, sorted({quote.partition for quote in found}))
    meta.await_scrub(tx)
    return found


def erase_repeats_of(tx: Transaction, notes: Sequence[Record]) -> None:
    """The replies that had one of these notes in their prompt and show its words. Other quotes are freed."""
    for note in notes:
        words, tied = words_of([note.text]), quotes.by_numbers(tx, list(untie(tx, [note.no]))).values()
        quotes.change(tx, list(tied))
        repeating = [
            quote.no
            for quote in tied
            if quote.speaker == "assistant"
            and (words & words_of([quote.text]) or raises_topic(quote.text, note.text))
            and not _answers(tx, quote, note)
        ]
        erase(tx, repeating, [note.text])


def _answers(tx: Transaction, reply: Quote, note: Record) -> bool:
    """Whether it has the note's words from its own question, which is staying."""
    asked = quotes.by_numbers(tx, [reply.follows] if reply.follows else []).values()
    return note.text not in reply.text and any(raises_topic(quote.text, note.text) for quote in asked)


def prune(tx: Transaction, doomed: Sequence[Quote], now: int) -> None:
    """What rests on a quote that was forgotten stays silent, and what rests on any other does not."""
    _blank(tx, [quote for quote in doomed if quote.state == "live"], state="pruned", expires_at=now)
    _blank(tx, [quote for quote in doomed if quote.state == "deleted"], state="erased", expires_at=now)


def unneeded(tx: Transaction) -> dict[int, str]:
    """The wordless quotes on which no other rests, and whose each is."""
    bare = ~exists().where(BASIS.c.basis_no == QUOTE.c.no)
    return dict(tx.rows(select(QUOTE.c.no, QUOTE.c.person).where(~quotes.HAS_WORDS, bare)))


def drop(tx: Transaction, nos: Sequence[int]) -> None:
    for table in (TIE, BASIS, QUOTE_USE):
        tx.execute(delete(table).where(table.c.quote_no.in_(nos)))
    tx.execute(delete(QUOTE).where(QUOTE.c.no.in_(nos)))


def purge_person(tx: Transaction, user: str) -> None:
    keys = [archive.partition for archive in quotes.archives(tx, user)]
    quotes.note(tx, "erased", (quote for key in keys for quote in quotes.after(tx, key)))
    theirs = select(QUOTE.c.no).where(QUOTE.c.partition.in_(keys))
    for table in (TIE, BASIS, QUOTE_USE):
        tx.execute(delete(table).where(table.c.quote_no.in_(theirs)))
    for table in (QUOTE, SIFTED):
        tx.execute(delete(table).where(table.c.partition.in_(keys)))
    for table in (QUOTED, QUOTES_OFF):
        tx.execute(delete(table).where(table.c.person == user))
    tx.execute(delete(PARTITION).where(PARTITION.c.key.in_(keys)))


def _resting_on(tx: Transaction, nos: Collection[int], *, repeating: bool) -> set[int]:
    resting = select(BASIS.c.quote_no).where(BASIS.c.repeated) if repeating else select(BASIS.c.quote_no)
    return {no for some in batches(list(nos)) for (no,) in tx.rows(resting.where(BASIS.c.basis_no.in_(some)))}


def _blank(tx: Transaction, doomed: Sequence[Quote], **values: object) -> None:
    quotes.change(tx, doomed, **_BLANK, **values)
    for some in batches(doomed):
        tx.execute(delete(QUOTE_USE).where(QUOTE_USE.c.quote_no.in_([quote.no for quote in some])))
