"""Choosing the past turns that go into a prompt."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property, partial

from memory_manager.agent.prompt import relevance
from memory_manager.agent.prompt.plain_reply import is_plain_reply
from memory_manager.agent.turn import Turn
from memory_manager.agent.understanding import inquiry as asking
from memory_manager.agent.understanding.follow_ups import builds_on
from memory_manager.agent.understanding.inquiry import Inquiry
from memory_manager.agent.understanding.periods import ANY_TIME, Period, period_in
from memory_manager.agent.understanding.sentences import LONGEST
from memory_manager.domain import memo, validation
from memory_manager.domain.types import Hit, Memory
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes import search, surroundings
from memory_manager.service.memories import Memories

_QUOTES = 15
_FLOOR_WHEN_ASKED = 0.75 * search.FLOOR
"""The assistant's words score lower, which must not hide them when they are what is asked for."""
_TOLD_WITHIN = timedelta(days=14)
_SPARE = 20
_SEQUELS = 3
_MOST_READ = 1_000
_WHOLE_CONVERSATION = 1_000

# Several of the steps below ask these of the same quote.
asks_for_memories = memo.kept(asking.asks_for_memories)
only_asks = memo.kept(asking.only_asks)
subjects = memo.kept(asking.subjects)


def turns_skipped(turn: Turn) -> int:
    """Those in view. A regenerated reply must not draw on the one that it replaces, nor on those after it."""
    return _WHOLE_CONVERSATION if turn.repeated else len(turn.request.history.latest("user", _MOST_READ))


@dataclass(frozen=True, repr=False)
class QuoteSearch:
    memories: Memories
    turn: Turn
    excluded: Collection[str]

    def matches(self, inquiry: Inquiry) -> list[Hit]:
        """Best first. With a period and no subject, what was said then, latest first."""
        request = self.turn.request
        k = _QUOTES if request.k is None else request.k

        def find(query: str, k: int, floor: float | None) -> list[Hit]:
            asked_for = floor is None and inquiry.speaker == "assistant"
            return self._find(inquiry, query, k, _FLOOR_WHEN_ASKED if asked_for else floor)

        if inquiry.query:
            found = relevance.bearing(
                find, partial(self._useful, inquiry, floor=0), inquiry, k, request.min_score
            )
            if request.min_score is None and all(relevance.is_by_chance(h, inquiry.query) for h in found):
                found = []
            found = sorted([*found, *self._told_around_then(inquiry, k)], key=lambda hit: -hit.score)
        else:
            found = find("", k, None) if inquiry.period or inquiry.last_time else []
        best: dict[str, Hit] = {}
        answered = self._with_answers(found, inquiry)
        for hit in self._with_sequels(answered[:k]) + answered[k:] if inquiry.query else answered:
            best.setdefault(hit.memory.id, hit)
        hits = list(best.values())
        if not inquiry.query and inquiry.speaker is None:
            # More of what they talked about, before what was answered.
            first = {hit.memory.id for hit in sorted(hits, key=lambda hit: hit.memory.speaker != "user")[:k]}
            hits = [hit for hit in hits if hit.memory.id in first]
        return hits[:k]

    def _told_around_then(self, inquiry: Inquiry, k: int) -> list[Hit]:
        """A message from about then answers "What did I buy in March?", though it names no month."""
        if inquiry.period or not inquiry.asks or not k or len(inquiry.query) > LONGEST:
            return []
        period, subject = period_in(inquiry.query, self.turn.now)
        if period is None or not subjects(subject):
            return []
        around = Period(period.since, period.until and period.until + _TOLD_WITHIN)
        return self._find(replace(inquiry, period=around), subject, k, self.turn.request.min_score)

    def _find(self, inquiry: Inquiry, query: str, k: int, floor: float | None) -> list[Hit]:
        return search.marked(self._useful(inquiry, query, k, floor=floor), query)

    def _useful(
        self, inquiry: Inquiry, query: str, k: int, until: Collection[str] = (), *, floor: float | None
    ) -> list[Hit]:
        """Looks further while the best are of no use, as the last ten times that this was asked are.

        It stops short of `k` once it has come across all the ids in `until`.
        """
        request, wanted = self.turn.request, k + _SPARE
        is_useful: dict[str, bool] = {}
        while True:
            found = search.find(
                self.memories,
                query,
                k=wanted,
                min_score=floor,
                period=validation.period(*inquiry.period or ANY_TIME),
                exclude=self.excluded,
                skip_replies=[request.response_id],
                skip_recent=turns_skipped(self.turn),
                unmarked=True,
            )
            useful, awaited = dict[str, Hit](), set(until)
            for hit in found:
                quote = hit.memory
                if quote.text not in useful:
                    if quote.id not in is_useful:
                        is_useful[quote.id] = self._is_useful(quote, query)
                    if is_useful[quote.id]:
                        useful[quote.text] = hit
                awaited.discard(quote.id)
                if len(useful) >= k or (until and not awaited):
                    return list(useful.values())[:k]
            if len(found) < wanted or wanted >= _MOST_READ:
                return list(useful.values())
            wanted *= 4

    @cached_property
    def _in_view(self) -> set[str]:
        return {words.strip() for _, words in self.turn.request.history.spoken}

    def _is_useful(self, quote: Memory, query: str) -> bool:
        if quote.text in self._in_view:
            return False
        if quote.speaker == "assistant":
            return not is_plain_reply(quote.text)
        return not asks_for_memories(quote.text) and bool(query or "?" in quote.text or subjects(quote.text))

    def _with_sequels(self, found: Sequence[Hit]) -> list[Hit]:
        """A sequel such as "Actually make that five" matches nothing, yet a quote misleads without it."""
        sequels: dict[str, list[Memory]] = {}
        ends = [hit.memory for hit in found]
        for _ in range(_SEQUELS):
            following = (
                surroundings.next_messages(self.memories, [q.id for q in ends], exclude=self.excluded)
                if ends
                else {}
            )
            leaning = {id_: q for id_, q in following.items() if builds_on(q.text) and self._is_news(q)}
            # A choice needs the reply that it chooses from, and a question the reply to it.
            asked = [*leaning, *(q.id for q in leaning.values() if only_asks(q.text) and "?" in q.text)]
            answers = search.answers_to(self.memories, asked, exclude=self.excluded)
            for id_, quote in leaning.items():
                turn = (answers.get(id_), quote, answers.get(quote.id) if "?" in quote.text else None)
                sequels[id_] = [side for side in turn if side and self._is_news(side)]
            ends = [quote for quote in leaning.values() if quote.id not in sequels]
        hits: list[Hit] = []
        for hit in found:
            chain = [hit.memory]
            for quote in chain:
                chain += sequels.pop(quote.id, [])
            hits += (hit, *(Hit(memory=quote, score=hit.score, via="quote") for quote in chain[1:]))
        return hits

    def _is_news(self, quote: Memory) -> bool:
        """A regenerated reply must not draw on what came after it."""
        here = self.turn.repeated and quote.conversation == self.memories.conversation
        return (
            not here
            and quote.text != self.turn.request.message.strip()
            and self._is_useful(quote, quote.text)
        )

    def _with_answers(self, found: Sequence[Hit], inquiry: Inquiry) -> list[Hit]:
        """An answer need not share a word with its message, so it comes with a question and with the best.

        A question that got no answer worth quoting goes last, or is left out if it adds nothing.
        """
        asked = [
            hit.memory.id
            for place, hit in enumerate(found)
            if hit.memory.speaker == "user" and (inquiry.query or inquiry.speaker != "user")
            if inquiry.speaker == "assistant" or only_asks(hit.memory.text) or (inquiry.asks and not place)
        ]
        answers = search.answers_to(self.memories, asked, exclude=self.excluded) if asked else {}
        known = set(keywords(inquiry.query))
        hits, unanswered = list[Hit](), list[Hit]()
        for hit in found:
            answer = answers.get(hit.memory.id)
            if answer and subjects(answer.text) and self._is_useful(answer, inquiry.query):
                hits += (hit, Hit(memory=answer, score=hit.score, via="quote"))
            elif hit.memory.speaker == "assistant" or not only_asks(hit.memory.text):
                hits.append(hit)
            elif subjects(hit.memory.text) - known:
                unanswered.append(hit)
        return hits + unanswered
