"""A person's own view of their past conversations: searched as they type, by the turn."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain import access, validation
from memory_manager.domain.conversations import PastTurn, PastTurns
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import NEVER, to_datetime
from memory_manager.domain.quotes import Quote, Silence
from memory_manager.domain.types import Memory
from memory_manager.search.matching import match
from memory_manager.search.words import find_at_word_start, fold
from memory_manager.service.conversations import sessions
from memory_manager.service.conversations.quotes import archives, retention
from memory_manager.service.conversations.quotes.index import QuoteIndex
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle
from memory_manager.storage import quotes

_EXPORTED_TOGETHER = 2_000


class Wanted(NamedTuple):
    query: str = ""
    conversation: str | None = None
    deleted: bool = False


def page(handle: Handle, wanted: Wanted, limit: int, before: int = NEVER) -> PastTurns:
    """The cursor names a place and not an offset, so writes between pages repeat or skip nothing."""
    with archives.reading(handle) as step:
        if wanted.deleted:
            access.require_person(step.viewer, "list deleted conversations")
        total, sides = 0, defaultdict[int, list[int]](list)
        for archive in archives.of(step):
            with archives.opened(step, archive) as index:
                listed, turn_of = _listed(step, index, wanted), index.details["turn"]
                turns = _matching(step, index, listed, wanted.query)
                total += len(turns)
                chosen = listed & np.isin(turn_of, turns[turns < before][::-1][: limit + 1])
                for turn, no in zip(turn_of[chosen].tolist(), index.numbers(chosen).tolist(), strict=True):
                    sides[turn].append(no)
        order = sorted(sides, reverse=True)
        nos = [no for turn in order[:limit] for no in sides[turn]]
        found = quotes.by_numbers(step.tx, nos)
        shown = archives.shown(step, found.values())
        still = {
            no: m for no, (m, silence) in shown.items() if (silence == Silence.REMOVED) == wanted.deleted
        }
        items = _turns(step, (found[no] for no in nos if no in still), still)
    return PastTurns(items=items, total=total, next_cursor=str(order[limit - 1]) if order[limit:] else None)


def read_cursor(cursor: object) -> int:
    digits = validation.string(cursor, "cursor", None)
    if not (digits.isascii() and digits.isdigit() and len(digits) < len(str(NEVER))):
        raise InvalidInput("cursor is not one that past_turns() returned.")
    return int(digits)


def everything(handle: Handle) -> Iterator[PastTurn]:
    """Newest first."""
    some = page(handle, Wanted(), _EXPORTED_TOGETHER)
    yield from some.items
    while some.next_cursor:
        some = page(handle, Wanted(), _EXPORTED_TOGETHER, read_cursor(some.next_cursor))
        yield from some.items


def turn(handle: Handle, response_id: str) -> PastTurn | None:
    with archives.reading(handle) as step:
        found = [q for a in archives.of(step) for q in quotes.of_reply(step.tx, a.partition, response_id)]
        live = {
            no: memory for no, (memory, _) in archives.shown(step, found).items() if memory.state == "live"
        }
        return next(iter(_turns(step, (quote for quote in found if quote.no in live), live)), None)


def quote(handle: Handle, quote_id: str) -> Memory:
    with archives.reading(handle) as step:
        for memory, _ in archives.shown(step, quotes.by_ids(step.tx, [quote_id])).values():
            return memory
    raise access.not_found()


def any_listed(handle: Handle) -> bool:
    with archives.reading(handle) as step:
        for archive in archives.of(step):
            with archives.opened(step, archive) as index:
                if _listed(step, index, Wanted()).any():
                    return True
    return False


def offered(handle: Handle) -> bool:
    with archives.reading(handle) as step:
        kept = (quotes.any_kept(step.tx, archive.partition, step.now) for archive in archives.of(step))
        return retention.offered(step) or any(kept)


def _listed(step: Step, index: QuoteIndex, wanted: Wanted) -> NDArray[np.bool_]:
    listed = index.shown(access.most_silence_shown(step.viewer), step.now)
    listed &= (index.details["silence"] == Silence.REMOVED) == wanted.deleted
    return listed if wanted.conversation is None else listed & index.in_conversation(wanted.conversation)


def _matching(step: Step, index: QuoteIndex, listed: NDArray[np.bool_], query: str) -> NDArray[np.int64]:
    """The turns, oldest first, in which every typed word starts a word of one side or the other."""
    turn_of = index.details["turn"]
    turns: NDArray[np.int64] = np.unique(turn_of[listed])
    for word in dict.fromkeys(fold(query).split()):
        holding = np.zeros(len(listed), np.bool_)
        for nos in match([index.view(Silence.REMOVED)], word, now=step.now).values():
            holding |= np.isin(index.nos[: len(listed)], nos)
        holding &= listed & np.isin(turn_of, turns)
        # The word may be in the question that it answered, which belongs to the turn before.
        cued = index.numbers(holding & index.details["cued"]).tolist()
        holding[index.slots_of([no for no in cued if find_at_word_start(index.words_of(no), word) < 0])] = (
            False
        )
        turns = np.unique(turn_of[holding])
        if not len(turns):
            break
    return turns


def _turns(step: Step, found: Iterable[Quote], memories: Mapping[int, Memory]) -> list[PastTurn]:
    by_turn = defaultdict(list)
    for side in found:
        by_turn[side.agent, side.response_id or "", side.conversation].append(side)
    names = {id_: sessions.name_of(step, id_) for id_ in {key[-1] for key in by_turn}}
    turns = []
    for (agent, response_id, conversation), sides in by_turn.items():
        said = {side.speaker: memories[side.no] for side in sides}
        turns.append(
            PastTurn(
                response_id=response_id,
                conversation=conversation,
                conversation_name=names[conversation],
                agent=agent,
                at=to_datetime(min(side.at for side in sides)),
                question=said.get("user"),
                answer=said.get("assistant"),
            )
        )
    return turns
