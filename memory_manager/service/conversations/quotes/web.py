"""How silence spreads: from a fact to the quotes tied to it, and on to the replies that drew on those.

Nothing here is stored. It is worked out from the facts as they are, so no route to a correction can miss it,
and undoing one needs no bookkeeping. Each change costs only the quotes that it reaches.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memory_manager.domain.quotes import Basis, QuoteState, Silence, Tie
from memory_manager.domain.types import Speaker
from memory_manager.search.conflicts import contradiction
from memory_manager.service.conversations.quotes.likeness import Gist
from memory_manager.service.conversations.quotes.verdicts import Contact, Verdict, Wording

_BYTES_PER_QUOTE = 500
_BYTES_PER_LINK = 150
_BYTES_PER_FACT = 1_500


class Node(NamedTuple):
    speaker: Speaker
    state: QuoteState
    at: int
    ties: Sequence[Tie]
    bases: Sequence[Basis]


class Web:
    """One archive's quotes by number, with the verdict on each fact that bears on them."""

    def __init__(self) -> None:
        self.nodes: dict[int, Node] = {}
        self.verdicts: dict[int, Verdict] = {}
        self.unjudged: set[int] = set()
        """Facts that are tied to a quote and have no verdict yet."""
        self._silence: dict[int, Silence] = {}
        self._about: defaultdict[int, set[int]] = defaultdict(set)
        self._resting: defaultdict[int, list[int]] = defaultdict(list)
        self._worded: defaultdict[int, set[Tie]] = defaultdict(set)
        self._misspelling: defaultdict[int, set[Wording]] = defaultdict(set)
        self._respelt: set[int] = set()
        """Facts that had a typo put right."""
        self._reached: dict[int, set[int]] = {}
        """For a quote, those of them that would have silenced it, had the edit been a real change."""
        self._misspelt: set[int] = set()
        """Silenced for a typo alone, which leaves the replies to them as true as they were."""
        self._unsettled: set[int] = set()
        self._links = 0

    @property
    def nbytes(self) -> int:
        quotes, facts = len(self.nodes) * _BYTES_PER_QUOTE, len(self.verdicts) * _BYTES_PER_FACT
        return quotes + facts + self._links * _BYTES_PER_LINK

    def silence(self, no: int) -> Silence:
        return self._silence.get(no) or Silence(no in self._misspelt)

    def put(self, no: int, node: Node) -> None:
        if no not in self.nodes:
            self._links += len(node.bases) + len(node.ties)
            for basis in node.bases:
                self._resting[basis.no].append(no)
        self.nodes[no] = node
        self._unsettled.add(no)
        for tie in node.ties:
            if not self._about[tie.memory_no] or tie.memory_no not in self.verdicts:
                self.unjudged.add(tie.memory_no)
            self._about[tie.memory_no].add(no)

    def judge(self, memory_no: int, verdict: Verdict) -> None:
        self.unjudged.discard(memory_no)
        if verdict != self.verdicts.get(memory_no):
            self.verdicts[memory_no] = verdict
            if any(wording.misspelt for wording in verdict.withdrawn):
                self._respelt.add(memory_no)
            about = self._about.get(memory_no, set())
            self._unsettled.update(about)
            for no in about & self._misspelling.keys():
                wordings = self._misspelling[no]
                wordings -= {w for w in wordings if w.memory_no == memory_no and w not in verdict.withdrawn}

    def note_words(self, no: int, wording: Wording) -> None:
        """A quote has all the words of something that was taken back."""
        self._worded[no].add(Tie(wording.memory_no, wording.version, "echoes"))
        self._about[wording.memory_no].add(no)
        self._unsettled.add(no)

    def note_typo(self, no: int, wording: Wording) -> None:
        """A quote has a word whose spelling was put right."""
        self._misspelling[no].add(wording)
        self._about[wording.memory_no].add(no)
        self._unsettled.add(no)

    def contact(self, memory_no: int) -> Contact | None:
        nodes = [self.nodes[no] for no in self._about.get(memory_no, ())]
        ties = [
            (t.version, n.at)
            for n in nodes
            for t in n.ties
            if t.memory_no == memory_no and t.role != "echoes"
        ]
        return Contact({version for version, _ in ties}, max(at for _, at in ties)) if ties else None

    def sources_of(self, memory_no: int) -> list[int]:
        """The quotes that taught a fact or relied on it."""
        return [
            no
            for no in self._about.get(memory_no, ())
            if any(
                tie.memory_no == memory_no and tie.role in ("taught", "relied") for tie in self.nodes[no].ties
            )
        ]

    def with_repeats(self, nos: Iterable[int]) -> set[int]:
        """These quotes, and the replies that answer or repeat them."""
        waiting = list(nos)
        found = set(waiting)
        for no in waiting:
            for reply in self._resting.get(no, ()):
                if reply not in found and Basis(no, True) in self.nodes[reply].bases:
                    found.add(reply)
                    waiting.append(reply)
        return found

    def settle(self) -> dict[int, Silence]:
        """Returns the silence of each quote that was looked at. A reply is newer than all it rests on."""
        waiting, settled = sorted(self._unsettled), dict[int, Silence]()
        while waiting:
            no = heapq.heappop(waiting)
            if no in settled:
                continue
            node = self.nodes[no]
            silence = max(self._causes(no, node), default=Silence.NONE)
            # Their own words are never kept from them.
            settled[no] = min(silence, Silence.REMOVED) if node.speaker == "user" else silence
            spreads = bool(self._respelt) and self._settle_typos(no, node)
            if spreads or settled[no] != self._silence.get(no, Silence.NONE):
                self._silence[no] = settled[no]
                for reply in self._resting.get(no, ()):
                    heapq.heappush(waiting, reply)
            settled[no] = self.silence(no)
        self._unsettled.clear()
        return settled

    def _settle_typos(self, no: int, node: Node) -> bool:
        """A typo may be a word in its own right, so it silences a quote only within its fact's reach.

        Returns whether the replies that rest on the quote must be looked at again.
        """
        facts = self._respelt.intersection(tie.memory_no for tie in (*node.ties, *self._worded.get(no, ())))
        facts.update(*(self._reached.get(basis.no, ()) for basis in node.bases))
        self._misspelt.discard(no)
        if any(w.memory_no in facts and self._is_echo(node, w) for w in self._misspelling.get(no, ())):
            self._misspelt.add(no)
        before = self._reached.pop(no, set())
        if facts:
            self._reached[no] = facts
        return facts != before

    def _causes(self, no: int, node: Node) -> Iterator[Silence]:
        if node.state in ("deleted", "erased"):
            yield Silence.REMOVED
        for basis in node.bases:
            if silence := self._silence.get(basis.no):
                yield silence if basis.repeated else Silence.UNRECALLED
        for tie in (*node.ties, *self._worded.get(no, ())):
            verdict = self.verdicts[tie.memory_no]
            if tie.role in ("taught", "relied"):
                yield max(verdict.silence, Silence(tie.version not in verdict.current))
            elif tie.role == "ended":
                yield Silence(not verdict.silence and tie.version in verdict.current)
            elif tie.role == "echoes":
                echoed = (wording for wording in verdict.withdrawn if wording.version == tie.version)
                yield from (
                    verdict.silence if wording.misspelt else wording.silence
                    for wording in echoed
                    if self._is_echo(node, wording)
                )

    def _is_echo(self, node: Node, wording: Wording) -> bool:
        """A correction names what it corrects, and is not silenced for that."""
        if node.at > wording.until and node.speaker not in wording.later:
            return False
        for tie in node.ties:
            verdict = self.verdicts[tie.memory_no]
            if tie.memory_no != wording.memory_no:
                if tie.role == "taught" and not verdict.silence and contradiction(wording.text, verdict.text):
                    return False
            elif tie.role in ("disputed", "ended"):
                if tie.version >= wording.version:
                    return False
            elif tie.version > wording.version and (
                tie.role == "taught"
                or (tie.role == "relied" and not Gist(wording.text, wording.replacement).dropped)
            ):
                return False
        return True
