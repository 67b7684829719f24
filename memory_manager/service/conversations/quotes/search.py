"""The quotes that bear on a question, and their place on an answer's trail."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import numpy as np

from memory_manager.domain import access
from memory_manager.domain.errors import StoreUnavailable
from memory_manager.domain.moments import ALWAYS, Period
from memory_manager.domain.quotes import Silence
from memory_manager.domain.types import Hit, Memory
from memory_manager.search.highlights import matched_spans
from memory_manager.search.ranking import rank
from memory_manager.service.conversations.quotes import archives, backlog
from memory_manager.service.conversations.quotes.index import QuoteIndex
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.embedder import Vector
from memory_manager.service.runtime.handles import Handle, core_of
from memory_manager.storage import quotes, records, trail
from memory_manager.storage.quotes import Archive

FLOOR = 0.25
"""Below this score, a quote only happens to resemble the question."""
_BACKLOG_PER_SEARCH = 16


def find(
    handle: Handle,
    query: str,
    *,
    k: int,
    min_score: float | None = None,
    period: Period = ALWAYS,
    exclude: Collection[str] = (),
    skip_replies: Iterable[str] = (),
    skip_recent: int = 0,
    unmarked: bool = False,
) -> list[Hit]:
    """One agent's best `k`, best first. With no query, the person's newest. Nothing is recorded.

    Args:
        handle: The agent's.
        query: The question.
        k: The most to return.
        min_score: The default is `FLOOR`.
        period: When they were said.
        exclude: Ids of quotes, and of facts, which the quotes that taught them would bring back in.
        skip_replies: Response ids whose turns are left out.
        skip_recent: How many of this conversation's last turns are left out.
        unmarked: Leave it to the caller to find the matching phrases, with `marked`.
    """
    if not k or not core_of(handle.store).quote_spans.get(handle.agent or ""):
        return []
    with archives.reading(handle) as step:
        kept = archives.of(step) if access.may_quote(step.viewer) else []
        if not kept:
            return []
        vector = step.core.embedding.query(query) if query else None
        if vector is not None:
            _embed_a_few(step, kept[0])
        with archives.opened(step, kept[0]) as index:
            left_out = _removed(step, index, exclude) | _turns(step, kept[0], skip_replies, skip_recent)
            if query:
                scores = _ranked(step, index, query, vector, k, min_score, period, left_out)
            else:
                scores = _newest(step, index, k, period, left_out)
            shown = archives.present(step, index, quotes.by_numbers(step.tx, list(scores)).values())
    found = [results.hit(shown[no][0], score, "quote") for no, score in scores.items() if no in shown]
    return found if unmarked else marked(found, query)


def marked(hits: Sequence[Hit], query: str) -> list[Hit]:
    spans = matched_spans([hit.memory.text for hit in hits], query)
    return [results.hit(hit.memory, hit.score, "quote", span) for hit, span in zip(hits, spans, strict=True)]


def answers_to(
    handle: Handle, question_ids: Sequence[str], *, exclude: Collection[str] = ()
) -> dict[str, Memory]:
    """By question id, the reply to it, where `find` could return that. It may share no word with a query."""
    if not question_ids:
        return {}
    with archives.reading(handle) as step:
        found, answers = quotes.answers_to(step.tx, question_ids), {}
        for archive in archives.of(step):
            replies = {side: asked for asked, side in found if side.partition == archive.partition}
            with archives.opened(step, archive) as index:
                left_out = _removed(step, index, exclude)
                shown = archives.present(step, index, [side for side in replies if side.no not in left_out])
            audible = {no: memory for no, (memory, silence) in shown.items() if not silence}
            answers.update({asked: audible[side.no] for side, asked in replies.items() if side.no in audible})
    return answers


def expect(step: Step, response_id: str, recent: int) -> None:
    """What `find` reads whatever it finds, to go with the next round trip."""
    tx, viewer = step.tx, step.viewer
    if step.core.quote_spans.get(viewer.agent or ""):
        partition = archives.own_partition(step)
        archives.expect(step)
        tx.ahead(quotes.of_reply, tx, partition, response_id)
        if recent:
            tx.ahead(quotes.latest, tx, partition, viewer.conversation or "", 2 * recent)


def still_there(step: Step, hits: Sequence[Hit]) -> dict[str, int]:
    """By id, the numbers of those that may go on a trail."""
    return {
        quote.id: quote.no
        for quote in quotes.by_ids(step.tx, [hit.memory.id for hit in hits])
        if quote.state == "live" and access.can_read_quote(step.viewer, quote, Silence.NONE, step.now)
    }


def record(step: Step, reply: trail.Reply, hits: Sequence[Hit]) -> list[Hit]:
    """Returns those that belong in the answer: still there, and not removed from it by the person."""
    if not hits:
        return []
    nos, removed = still_there(step, hits), set(trail.excluded(step.tx, reply))
    kept = [hit for hit in hits if hit.memory.id in nos and hit.memory.id not in removed]
    trail.add_quotes(step.tx, reply, step.now, [(nos[hit.memory.id], hit.score, hit.match) for hit in kept])
    step.tell_panels()
    return kept


def hits_in(handle: Handle, reply: trail.Reply) -> list[Hit]:
    with archives.reading(handle) as step:
        uses = {row.quote_no: row for row in trail.quotes_in(step.tx, reply)}
        shown = archives.shown(step, quotes.by_numbers(step.tx, list(uses)).values())
    return [
        Hit(
            memory=memory,
            score=uses[no].score,
            match=None if uses[no].match_start is None else (uses[no].match_start, uses[no].match_end),
            via="quote",
            since="removed" if silence else "unchanged",
            current=None if silence else memory,
        )
        for no, (memory, silence) in shown.items()
    ]


def _embed_a_few(step: Step, archive: Archive) -> None:
    """The embedder works again. A store that cannot be written can still be read."""
    with archives.unjudged(step, archive) as index:
        waiting = index.unembedded(_BACKLOG_PER_SEARCH, step.core.embedding.refused_quotes.at(step.now))
    with suppress(StoreUnavailable):
        backlog.embed(step.core, waiting)


def _removed(step: Step, index: QuoteIndex, ids: Collection[str]) -> set[int]:
    nos = [quote.no for quote in quotes.by_ids(step.tx, list(ids))]
    nos += (no for record in records.by_ids(step.tx, list(ids)) for no in index.web.sources_of(record.no))
    return index.web.with_repeats(nos)


def _turns(step: Step, archive: Archive, response_ids: Iterable[str], recent: int) -> set[int]:
    nos = {quote.no for id_ in response_ids for quote in quotes.of_reply(step.tx, archive.partition, id_)}
    if recent and step.viewer.conversation:
        latest = quotes.latest(step.tx, archive.partition, step.viewer.conversation, 2 * recent)
        turns = set(list(dict.fromkeys(quote.response_id for quote in latest))[:recent])
        nos.update(quote.no for quote in latest if quote.response_id in turns)
    return nos


def _ranked(
    step: Step,
    index: QuoteIndex,
    query: str,
    vector: Vector | None,
    k: int,
    min_score: float | None,
    period: Period,
    left_out: set[int],
) -> dict[int, float]:
    skipped = np.fromiter(left_out, np.int64)
    if period != ALWAYS:
        skipped = np.concatenate(
            [skipped, index.numbers(~index.within(period) & index.shown(Silence.NONE, step.now))]
        )
    floor = FLOOR if min_score is None else min_score
    views, scale = [index.view(Silence.NONE)], step.core.embedding.scales.queries
    return dict(rank(views, query, vector, now=step.now, k=k, min_score=floor, exclude=skipped, scale=scale))


def _newest(step: Step, index: QuoteIndex, k: int, period: Period, left_out: set[int]) -> dict[int, float]:
    chosen = index.shown(Silence.NONE, step.now) & index.within(period) & ~index.details["reply"]
    chosen[index.slots_of(left_out)] = False
    return dict.fromkeys(np.sort(index.numbers(chosen))[::-1][:k].tolist(), 0.0)
