"""One archive in searchable form. Like a partition of facts it is a cache, caught up before each read."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain.moments import Period
from memory_manager.domain.quotes import Silence
from memory_manager.search.index import Entries, PartitionIndex, View
from memory_manager.service.conversations.quotes.likeness import sentences
from memory_manager.service.conversations.quotes.watch import Watch
from memory_manager.service.conversations.quotes.web import Node, Web
from memory_manager.service.runtime.indexes import Contents
from memory_manager.storage import quote_ties, quotes
from memory_manager.storage.quotes import Stored
from memory_manager.storage.transaction import Transaction

_BEFORE_THE_CUE = "\x1e"
_LONGEST_CUE = 300
_ASSISTANTS_STRENGTH = 0.25
"""The ranker weighs a reply as it does a memory this far faded: about 0.1 lower, for a middling score."""
_DETAILS = np.dtype(
    [
        ("at", np.int64),
        ("turn", np.int64),
        ("conversation", np.int32),
        ("silence", np.int8),
        ("reply", np.bool_),
        ("cued", np.bool_),
    ]
)


def cue(reply: str) -> str:
    """What a reply asked. "Yes, since May" is found only by the question that it answered."""
    asked = [sentence for sentence in sentences(reply.replace("？", "? ")) if sentence.endswith(("?", "؟"))]
    return " ".join(asked[-2:])[-_LONGEST_CUE:]


def embedded_as(text: str, before: str) -> str:
    return f"{cue(before)} {text}".lstrip()


class QuoteIndex(PartitionIndex):
    """The caller does the locking, and calls `settle` before reading."""

    def __init__(self, dim: int) -> None:
        super().__init__(dim)
        self.web = Web()
        self.watch = Watch()
        self.arrivals: list[int] = []
        """Quotes that have not been compared with the withdrawn wordings yet."""
        self._details = np.zeros(0, _DETAILS)
        self._conversations: dict[str, int] = {}
        self._most_silence: int = Silence.NONE

    @property
    def nbytes(self) -> int:
        return super().nbytes + self._details.nbytes + self.web.nbytes

    @property
    def details(self) -> NDArray[np.void]:
        """By slot. Both sides of a turn have one `turn`, which is larger for a later turn."""
        return self._details[: self.size]

    def catch_up(self, tx: Transaction, key: str, after: int, embedder: str) -> None:
        for changed in quotes.changes(tx, key, after, embedder):
            nos = [item.quote.no for item in changed]
            tx.ahead(quote_ties.bases_of, tx, nos)
            ties, bases = quote_ties.ties_of(tx, nos), quote_ties.bases_of(tx, nos)
            for quote, _, _ in changed:
                node = Node(
                    quote.speaker, quote.state, quote.at, ties.get(quote.no, ()), bases.get(quote.no, ())
                )
                self.web.put(quote.no, node)
            self.remove(item.quote.no for item in changed if not item.quote.text)
            if worded := [item for item in changed if item.quote.text]:
                self._put(worded)

    def settle(self) -> None:
        settled = {no: silence for no, silence in self.web.settle().items() if self.slots_of([no])}
        self._details["silence"][self.slots_of(list(settled))] = list(settled.values())

    def view(self, most_silence: int) -> View:
        """For the ranker. It holds until the next call."""
        self._most_silence = most_silence
        return View(self, lambda _: True)

    def shown(self, most_silence: int, now: int) -> NDArray[np.bool_]:
        return self.visible(self.view(most_silence).allows, now)

    def visible(self, allows: Callable[[Hashable], bool], now: int) -> NDArray[np.bool_]:
        visible: NDArray[np.bool_] = super().visible(allows, now) & (
            self.details["silence"] <= self._most_silence
        )
        return visible

    def strength(self, slots: NDArray[np.intp], now: int) -> NDArray[np.float64] | None:
        return np.where(self._details["reply"][slots], _ASSISTANTS_STRENGTH, 1.0)

    def within(self, period: Period) -> NDArray[np.bool_]:
        at = self.details["at"]
        return (at >= period.since) & (at < period.until)

    def in_conversation(self, conversation: str) -> NDArray[np.bool_]:
        there: NDArray[np.bool_] = self.details["conversation"] == self._conversations.get(conversation, -1)
        return there

    def numbers(self, chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
        return self.nos[: self.size][chosen]

    def words_of(self, no: int) -> str:
        """Folded, and without its cue. Empty if it has none."""
        return "".join(self.texts.texts[slot].rpartition(_BEFORE_THE_CUE)[0] for slot in self.slots_of([no]))

    def holding(self, stems: frozenset[str]) -> list[int]:
        """The quotes that have every one of these keywords, counting their cues."""
        if not stems:
            return []
        holders = sorted(self.texts.with_stems(stems), key=len)
        slots = np.unique(holders[0])
        for others in holders[1:]:
            if not len(slots):
                return []
            slots = slots[np.isin(slots, others)]
        nos: list[int] = self.nos[slots].tolist()
        return nos

    def _put(self, changed: Sequence[Stored]) -> None:
        kept = [item.quote for item in changed]
        nos, none = [quote.no for quote in kept], [0] * len(kept)
        cues = [cue(item.before) for item in changed]
        self.upsert(
            Entries(
                nos=nos,
                texts=[
                    f"{quote.text}{_BEFORE_THE_CUE}{asked}" for quote, asked in zip(kept, cues, strict=True)
                ],
                extras=[""] * len(kept),
                vectors=[item.vector for item in changed],
                facets=none,
                until=[quote.expires_at for quote in kept],
                half_life=none,
                touched=none,
                sources=[""] * len(kept),
            )
        )
        if len(self._details) < self.size:
            self._details = np.concatenate(
                [self._details, np.zeros(len(self.nos) - len(self._details), _DETAILS)]
            )
        self._details[self.slots_of(nos)] = [
            (
                quote.at,
                (quote.speaker == "assistant" and quote.follows) or quote.no,
                self._conversations.setdefault(quote.conversation, len(self._conversations)),
                Silence.BARRED,
                quote.speaker == "assistant",
                bool(asked),
            )
            for quote, asked in zip(kept, cues, strict=True)
        ]
        self.arrivals += nos


QUOTES = Contents(QuoteIndex, QuoteIndex.catch_up)
