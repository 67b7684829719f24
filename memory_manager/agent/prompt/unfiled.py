"""Imported facts that came with no heading, and that belong with the person's profile all the same."""

from typing import NamedTuple

from memory_manager.agent.understanding.changes import propositions
from memory_manager.agent.understanding.examples import Classifier
from memory_manager.agent.understanding.patterns import traits_of
from memory_manager.agent.understanding.sentences import pattern
from memory_manager.agent.understanding.statements import LONGEST_FACT
from memory_manager.agent.understanding.vocabulary import cues
from memory_manager.domain.conversations import PROFILE
from memory_manager.domain.record import Facet, Record
from memory_manager.domain.types import DEFAULT_CATEGORY
from memory_manager.search.conflicts import grammar
from memory_manager.search.words import keywords
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import listing
from memory_manager.service.retrieval.listing import Brief

_CONSIDERED = 500
_EMBEDDED_IN_A_TURN = 50
_VERDICTS_KEPT = 50_000
_THE_PERSON = pattern(r"^(?:the )?(?:user|visitor)(?P<owns>['’]s)?(?P<verb> is| has)?\b")
_LABEL = pattern(r"^(\w+(?: \w+)?): ")
_LASTING_FROM = {"about": 0.6, "taste": 0.3, "style": 0.3}


class _Verdict(NamedTuple):
    personal: bool
    by_meaning: bool


class Unfiled:
    """Each version of a fact is judged once, and only its id is kept. Its stored category never changes."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._verdicts: dict[tuple[str, int], _Verdict] = {}

    def personal(self, memories: Memories) -> list[Brief]:
        """After a large import some are read by their words, until a later turn has time for them."""
        with listing.opened(memories) as listed:
            if not listed(lambda facet: facet.imported and _is_unfiled(facet), 1):
                return []
            latest = [brief for brief in listed(_is_unfiled, _CONSIDERED) if brief.facet.imported]
        if len(self._verdicts) > _VERDICTS_KEPT:
            self._verdicts = {}
        found, embedded = [], 0
        for brief, memory in listing.stored(memories, latest):
            if len(memory.text) > LONGEST_FACT:
                continue
            key, has_time = (memory.id, memory.version), embedded < _EMBEDDED_IN_A_TURN
            verdict = self._verdicts.get(key)
            if verdict is None or (has_time and not verdict.by_meaning):
                verdict = self._verdicts[key] = self._judge(memory, by_meaning=has_time)
                embedded += 1
            if verdict.personal:
                found.append(brief)
        return found

    def _judge(self, memory: Record, *, by_meaning: bool) -> _Verdict:
        text = _in_the_first_person(memory.text)
        sense = self._classifier.read(text, by_meaning=by_meaning)
        # Reworded, every label has the shape of a personal fact.
        traits = None if _LABEL.match(memory.text) else traits_of(text.rstrip(".!"))
        shaped = (traits or {}).get("category") in PROFILE
        likely = sense.lasting >= _LASTING_FROM.get(sense.category, 2)
        return _Verdict(
            shaped or (likely and not _is_of_another(text, memory.owner)), sense.vector is not None
        )


def _is_unfiled(facet: Facet) -> bool:
    return facet.category.lower() == DEFAULT_CATEGORY.lower() and facet.audience == "me" and not facet.pinned


def _in_the_first_person(text: str) -> str:
    """As the examples are. Other assistants write "User is…" or "Allergies: sesame"."""
    found = _THE_PERSON.match(text)
    if found is None:
        return _LABEL.sub(lambda label: f"My {label[1].lower()} is ", text)
    verb = {" is": " am", " has": " have"}.get((found["verb"] or "").lower(), "")
    return ("My" if found["owns"] else f"I{verb}") + text[found.end() :]


def _is_of_another(text: str, person: str) -> bool:
    """As "Bob is allergic to cats" is. "Dislikes emojis" names nobody."""
    if cues(text) & {"I", "MY", "ME"}:
        return False
    who, (first, *rest) = propositions.read(text).who, text.lower().split()
    if not who or who <= set(keywords(person)):
        return False
    if first.endswith("s") and not any(w in grammar.AUXILIARIES or propositions.is_verb(w) for w in rest):
        return False
    opens_a_note = first in grammar.FILLERS | grammar.NEGATIONS or first.startswith("favo")
    return not (opens_a_note or propositions.is_verb(first))
