"""Which known facts a message changes, and what each should read afterwards."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from memory_manager.agent.understanding.changes import compounds, propositions, rewording
from memory_manager.agent.understanding.changes.compounds import Part
from memory_manager.agent.understanding.changes.evidence import ONE_AT_A_TIME, Pair, Verdict
from memory_manager.agent.understanding.changes.propositions import Proposition
from memory_manager.agent.understanding.changes.signs import Said, right_way_round
from memory_manager.agent.understanding.changes.values import swapped
from memory_manager.agent.understanding.examples import Sense, Senses
from memory_manager.agent.understanding.sentences import as_fact, pattern
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical
from memory_manager.search.conflicts import LONGEST_TEXT, meanings

# These find a fact that shares no word with its change.
_TYPICAL = {
    "home": "I live in",
    "employer": "I work at",
    "role": "I work as a",
    "vehicle": "I drive a",
    "device": "My phone or laptop is",
    "diet": "I am vegetarian",
    "partner": "I am dating or married to",
    "name": "My name is",
    "age": "I am 30 years old",
    "study": "I study at",
    "boss": "My manager is",
    "commute": "I commute by",
}
_THERE = pattern(r"\bt?here\b")
_MOST_PARTS = 6
_AS_LIKELY = 0.15
_ALIKE = 0.45
_POSSIBLE, _AGREED = 0.1, 0.35


@dataclass(repr=False)
class Revision:
    """One known fact, and what a message has made of its parts so far."""

    memory: Memory
    parts: list[Part]
    revised: dict[int, str] = field(default_factory=dict)

    @classmethod
    def whole(cls, memory: Memory, text: str) -> "Revision":
        return cls(memory, [Part(text, text)], {0: text})

    @property
    def text(self) -> str:
        """Its untouched parts follow the new ones, joined as they were."""
        kept = [part for at, part in enumerate(self.parts) if at not in self.revised]
        rest = [kept[0].alone + "".join(part.written for part in kept[1:])] if kept else []
        return ". ".join([*dict.fromkeys(map(as_fact, self.revised.values())), *rest])


class _Match(NamedTuple):
    verdict: Verdict
    revision: Revision
    at: int


class Revised(NamedTuple):
    changed: list[Memory]
    disputed: list[Memory]
    """What it may have changed."""
    repeats: bool = False
    """It only says again, in other words, what is known."""


class Reviser:
    """Follows one message's changes to the facts that `related` finds."""

    def __init__(self, senses: Senses, related: Callable[[str], Iterable[Memory]]) -> None:
        self._senses, self._related = senses, related
        self.revisions: dict[str, Revision] = {}

    def revise(self, said: Said, text: str, likelihood: Callable[[Memory], float]) -> Revised:
        """`text` is the statement as it would be stored. `likelihood` is a second opinion on each match."""
        attribute = self._attribute_sense(said.claim).leaning
        rivals = attribute in ONE_AT_A_TIME or (said.claim.subject and said.claim.quantities)
        if not said.plainness and not (rivals and said.holds_now):
            return Revised([], [])
        queries = [said.text, *([_TYPICAL[attribute]] if attribute else [])]
        known = {m.id: m for query in queries for m in self._related(query) if len(m.text) <= LONGEST_TEXT}
        if any(canonical(memory.text) == canonical(text) for memory in known.values()):
            return Revised([], [])
        found = [one for m in known.values() if (one := self._match(m, said)) and likelihood(m) > _POSSIBLE]
        best = max((match.verdict.strength for match in found), default=0.0)
        chosen = [match for match in found if match.verdict.strength >= max(1, best - _AS_LIKELY)]
        agreed = all(
            likelihood(memory) > _AGREED
            and (verdict.text or not compounds.lists_others(memory.text, said.text))
            for verdict, memory in ((match.verdict, match.revision.memory) for match in chosen)
        )
        # Two homes both give way to a third. Of two cars, nobody knows which was sold.
        if agreed and (len(chosen) == 1 or (chosen and said.sense.attribute in ONE_AT_A_TIME)):
            for match in chosen:
                self._put(match, said, text)
            return Revised([match.revision.memory for match in chosen], [])
        repeats = not found and any(self._repeats(memory, said) for memory in known.values())
        return Revised([], [match.revision.memory for match in chosen or found], repeats)

    def _attribute_sense(self, claim: Proposition) -> Sense:
        """The examples mostly say "I", so "Ingrid is a florist" is read as if it did too."""
        own = self._senses(claim.text)
        if own.attribute or not claim.who:
            return own
        rest = re.sub(r"^(?: is|['’]s)\b", " am", claim.text[claim.subject_end :])
        return self._senses(f"I{rest}") if claim.text[: claim.subject_end].split()[-1].istitle() else own

    def _pair(self, text: str, said: Said) -> Pair:
        old = propositions.read(right_way_round(text))
        one, other = self._attribute_sense(old), self._attribute_sense(said.claim)
        # A known fact that only leans that way, as a shop in Whitby does to a home, must read much alike.
        alike = other.attribute and one.likeness(other) > _ALIKE
        shared = one.leaning == other.leaning and (one.attribute or alike)
        return Pair(old, self._senses(text), said, one.leaning if shared else "")

    def _repeats(self, memory: Memory, said: Said) -> bool:
        """As "I live in Bristol" does after "I moved to Bristol"."""
        pair = self._pair(compounds.parts(memory.text)[0].alone, said)
        same = bool(pair.was.attribute) and pair.was.attribute == said.sense.attribute in ONE_AT_A_TIME
        verbs = {pair.old.verb, pair.new.verb} - {""}
        stands = (
            pair.was.of("ending") < 0.3
            and not said.ends
            and memory.lifetime == "long"
            and not memory.expires_at
        )
        return (
            same
            and stands
            and (len(verbs) < 2 or not verbs.isdisjoint(meanings.CHANGING))
            and pair.new.is_about(pair.old)
            and pair.new.words - {pair.new.verb} <= pair.old.words
        )

    def _match(self, memory: Memory, said: Said) -> _Match | None:
        revision = self.revisions.get(memory.id) or Revision(memory, self._parts(memory.text, said))
        verdicts = ((self._pair(part.alone, said).verdict(), at) for at, part in enumerate(revision.parts))
        matches = (_Match(verdict, revision, at) for verdict, at in verdicts if verdict)
        return max(matches, key=lambda match: match.verdict.strength, default=None)

    def _parts(self, text: str, said: Said) -> list[Part]:
        jobs = {self._senses(text).leaning, said.sense.leaning} <= compounds.JOBS
        # A promotion leaves the employer, but leaving the employer ends the role.
        two = jobs and not said.ends and not re.search(r"\bwork(?:s|ing)? (?:at|for) ", text)
        parts = compounds.parts(text, job=two)
        return parts if len(parts) <= _MOST_PARTS else [Part(text, text)]

    def _put(self, match: _Match, said: Said, text: str) -> None:
        verdict, revision, at = match
        memory = revision.memory
        if verdict.text and rewording.carries_too_much(memory.text, verdict.text):
            verdict = verdict._replace(text=None)
        if verdict.text and memory.id not in self.revisions and (whole := _in_place(match, said)):
            self.revisions[memory.id] = Revision.whole(memory, whole)
            return
        self.revisions[memory.id] = revision
        # Of "I don't live in Lisbon, I live in Porto", the second half is all that is worth keeping.
        # And after "He's in Moncton now", "he moved in January" has no home to put in its place.
        new = said.claim
        only_dates_it = not new.names and new.topic <= {*new.named_subject, new.verb}
        adds_little = said.ends or _THERE.search(said.text) or only_dates_it
        if at not in revision.revised or verdict.text or not adds_little:
            revision.revised[at] = verdict.text or _fully_named(text, said.claim, revision.parts[at].alone)


def _in_place(match: _Match, said: Said) -> str | None:
    """The old sentence, whole, with the new value where the old one stood."""
    written = [part.written for part in match.revision.parts]
    if len(written) == 1:
        return match.verdict.text
    part = written[match.at]
    revised = swapped(part, propositions.read(part).values, said.claim.values)
    return revised and "".join([*written[: match.at], revised, *written[match.at + 1 :]])


def _fully_named(text: str, new: Proposition, old_text: str) -> str:
    """With "My daughter Ella" for "Ella", if that is what the old fact said."""
    old = propositions.read(old_text)
    opens = text.lower().startswith(new.text[: new.subject_end].lower())
    fuller = new.subject and old.subject and new.subject < old.subject
    return old.text[: old.subject_end] + text[new.subject_end :] if opens and fuller else text
