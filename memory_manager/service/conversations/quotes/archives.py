"""The one way to read quotes: with every correction so far taken into account."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import cast

from memory_manager.domain import access
from memory_manager.domain.errors import StoreUnavailable
from memory_manager.domain.moments import NEVER, to_datetime, to_optional_datetime
from memory_manager.domain.quotes import Quote, Silence, Tie
from memory_manager.domain.record import quote_partition
from memory_manager.domain.types import Memory
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes import echoes, retention
from memory_manager.service.conversations.quotes.index import QUOTES, QuoteIndex
from memory_manager.service.conversations.quotes.verdicts import Wording
from memory_manager.service.runtime import handles, results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Expecting, Handle
from memory_manager.storage import partitions, quote_ties, quotes
from memory_manager.storage.quotes import Archive


@contextmanager
def reading(handle: Handle, expecting: Expecting | None = None) -> Iterator[Step]:
    with suppress(StoreUnavailable):
        retention.settle(handles.core_of(handle.store))
    with handles.reading(handle, expecting=expecting) as step:
        yield step


def of(step: Step) -> list[Archive]:
    """An agent's own, or all of the person's here."""
    theirs = quotes.archives(step.tx, step.viewer.user)
    return [a for a in theirs if access.reaches_quotes(step.viewer, a.person, a.workspace, a.agent)]


def own_partition(step: Step) -> str:
    """Where the acting agent keeps this person's quotes."""
    viewer = step.viewer
    return quote_partition(viewer.workspace, viewer.user, viewer.agent or "")


def expect(step: Step) -> None:
    """What opening an agent's archive reads, to go with the next round trip."""
    tx = step.tx
    tx.ahead(of, step)
    tx.ahead(partitions.marks, tx, [own_partition(step)])
    step.expect_a_search()


@contextmanager
def unjudged(step: Step, archive: Archive) -> Iterator[QuoteIndex]:
    """For this thread alone, and never inside a write. Its silences may be out of date."""
    with step.core.indexes.holding(step.tx, [archive.partition], QUOTES) as held:
        # The person's account may have been erased a moment ago.
        yield cast(QuoteIndex, held[0]) if held else QuoteIndex(step.core.embedding.dim)


@contextmanager
def opened(step: Step, archive: Archive) -> Iterator[QuoteIndex]:
    with unjudged(step, archive) as index:
        _follow_facts(step, archive, index)
        _sift(step, archive, index)
        yield index


def shown(step: Step, found: Iterable[Quote]) -> dict[int, tuple[Memory, Silence]]:
    """By number, those that this viewer may read."""
    held = [quote for quote in found if access.holds_quote(step.viewer, quote, step.now)]
    result = {}
    for archive in {Archive(q.person, q.workspace, q.agent, q.partition) for q in held}:
        with opened(step, archive) as index:
            result.update(present(step, index, [q for q in held if q.partition == archive.partition]))
    return result


def present(step: Step, index: QuoteIndex, found: Iterable[Quote]) -> dict[int, tuple[Memory, Silence]]:
    """An index can be a moment behind, so each row is checked again."""
    result = {}
    for quote in found:
        silence = max(index.web.silence(quote.no), Silence.NONE if quote.state == "live" else Silence.REMOVED)
        if quote.no in index.web.nodes and access.can_read_quote(step.viewer, quote, silence, step.now):
            result[quote.no] = as_memory(step, quote, silenced=bool(silence)), silence
    return result


def as_memory(step: Step, quote: Quote, *, silenced: bool) -> Memory:
    return results.made_of(
        f"Chat with {quote.agent}",
        to_datetime(quote.at),
        id=quote.id,
        version=1,
        text=quote.text,
        category="",
        owner=quote.person,
        owner_name=quote.person,
        conversation=quote.conversation,
        kind="quote",
        agent=quote.agent,
        expires_at=None if quote.expires_at == NEVER else to_datetime(quote.expires_at),
        state=quote.state,
        removed_at=to_optional_datetime(quote.deleted_at),
        actions=access.quote_verbs(step.viewer, quote),
        speaker=quote.speaker,
        silenced=silenced and quote.state == "live",
    )


def _follow_facts(step: Step, archive: Archive, index: QuoteIndex) -> None:
    watch, web = index.watch, index.web
    for no in index.arrivals if watch.withdrawn else ():
        words = frozenset(keywords(index.words_of(no)))
        for wording, gist in watch.withdrawn.items():
            if gist.words <= words and echoes.in_its_words(index, wording, [no]):
                web.note_words(no, wording)
            if wording.misspelt & words:
                web.note_typo(no, wording)
    index.arrivals.clear()
    for wording in watch.catch_up(step, archive, web):
        for no in echoes.in_its_words(index, wording):
            web.note_words(no, wording)
        for no in echoes.with_its_typos(index, wording):
            web.note_typo(no, wording)
    index.settle()


def _sift(step: Step, archive: Archive, index: QuoteIndex) -> None:
    """Reading for echoes in other words is slow, so each wording is done once, and its ties are stored."""
    watch = index.watch
    if not watch.unsifted:
        return
    # After Clear all there may be thousands of wordings, and nothing left that they could silence.
    oldest = index.details["at"][index.shown(Silence.UNRECALLED, step.now)].min(initial=NEVER)
    embedder_is_down = step.core.embedding.status().search == "keyword"
    due = [w for w, tried in watch.unsifted.items() if oldest <= w.until and not (tried and embedder_is_down)]
    if not due:
        return
    listener, found = echoes.Listener(step, index), []
    for wording in due:
        gist = watch.withdrawn[wording]
        known = [
            *echoes.in_its_words(index, wording),
            *index.numbers(index.details["at"] > wording.until).tolist(),
        ]
        found += [(no, wording) for no in listener.in_other_words(gist, known)]
    for no, wording in found:
        index.web.note_words(no, wording)
    index.settle()
    # If this fails, the next process to open the archive does the reading again.
    with suppress(StoreUnavailable):
        _store(step, archive, found, due if listener.by_meaning else [])
    for wording in due:
        if listener.by_meaning:
            del watch.unsifted[wording]
        else:
            watch.unsifted[wording] = True


def _store(
    step: Step, archive: Archive, found: Sequence[tuple[int, Wording]], done: Sequence[Wording]
) -> None:
    with step.core.database.writing() as tx:
        tx.lock("person", archive.person)
        if not partitions.marks(tx, [archive.partition]):
            return
        still_there = quotes.by_numbers(tx, list({no for no, _ in found}))
        quote_ties.tie(
            tx, [(no, Tie(w.memory_no, w.version, "echoes")) for no, w in found if no in still_there]
        )
        quotes.change(tx, list(still_there.values()))
        quote_ties.mark_sifted(tx, archive.partition, [(w.memory_no, w.version, w.until) for w in done])
