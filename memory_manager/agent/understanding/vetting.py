"""From findings to intents. Whatever made them is not trusted."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from memory_manager.agent.understanding import evidence, vocabulary
from memory_manager.agent.understanding.dates import dated
from memory_manager.agent.understanding.evidence import shared, terms
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.findings import Finding, Found, Material
from memory_manager.agent.understanding.intents import Change, Statement
from memory_manager.agent.understanding.repeats import denies
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import as_fact, is_question, pattern, storable
from memory_manager.agent.understanding.statements import LONGEST_FACT
from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.domain.types import DEFAULT_CATEGORY, Memory
from memory_manager.domain.validation import MAX_NAME
from memory_manager.domain.wording import canonical

_MOST_READ = 200
_MOST_KEPT = 50
_LEAST_SHARED = 0.4
_SURELY_PASSING = 0.05
_SOMEONE_ELSE = pattern(r"(?:(?:the )?(?:visitor|user|person)(?:['’]s)?|your?)\b")
_FIRST_PERSON = pattern(r"\b(?:i|im|my|we|our)\b")
_OF_THEIRS = pattern(r"\b(?:my|our|im|as an?)\b|(?<!\bdo )(?<!\bcan )(?<!\bshould )\b(?:i|we)\b")
_CORRECTS = pattern(
    r"\b(?:actually|wrong|correction|meant|should be|make (?:it|that)|these days|used to|no more|any ?more"
    r"|sold|left|quit|stopped|gave|given|died|passed|lost|broke|ended|over|finished|cancell?ed|turned"
    r"|became|got|started|joined|bought|relocated|promoted|renamed|retired)\b"
)


class Vetted(NamedTuple):
    intents: list[Statement | Change]
    dropped: Counter[str]
    """How many findings went, by reason."""


class _Dropped(Exception):
    """Its message is the reason, and quotes nobody."""


def vet(found: Found, material: Material, senses: Senses, *, by_model: bool) -> Vetted:
    findings, judge = found.findings, _Judge(material, senses, by_model=by_model, steered=found.steered)
    kept: dict[str, Statement | Change] = {}
    dropped: Counter[str] = Counter()
    for finding in findings[:_MOST_READ]:
        try:
            intent = judge.intent(finding)
        except _Dropped as reason:
            dropped[str(reason)] += 1
            continue
        key = intent.old.id if isinstance(intent, Change) else canonical(intent.text)
        if key in kept and isinstance(intent, Change) and intent.said and intent.text:
            key, intent = canonical(intent.text), intent.said
        if key in kept or len(kept) == _MOST_KEPT:
            dropped["repeated" if key in kept else "too many"] += 1
        else:
            kept[key] = intent
    if len(findings) > _MOST_READ:
        dropped["too many"] += len(findings) - _MOST_READ
    changed_to = {canonical(i.text) for i in kept.values() if isinstance(i, Change) and i.text}
    if again := changed_to & kept.keys():
        dropped["repeated"] += len(again)
    return Vetted([intent for key, intent in kept.items() if key not in again], dropped)


class _Judge:
    def __init__(self, material: Material, senses: Senses, *, by_model: bool, steered: bool) -> None:
        self._material, self._senses = material, senses
        self._by_model, self._steered = by_model, steered
        self._known = {memory.id: memory for memory in material.known}
        self._said = terms("\n".join(material.messages))

    def intent(self, finding: Finding) -> Statement | Change:
        """A change that is not borne out may still state a fact, which is then added beside the old one."""
        sentence = evidence.sentence_of(finding.evidence, self._material.messages)
        if sentence is None:
            raise _Dropped("evidence is not a quotation")
        if self._material.review and finding.action != "add":
            raise _Dropped("a review changes nothing")
        old = self._known.get(finding.id) if finding.action != "add" else None
        if finding.action == "end":
            if old is None or not self._ends(old, sentence):
                raise _Dropped("evidence does not bear on a known fact")
            return Change(old, None)
        if old and self._replaces(old, finding.text, sentence):
            fact = self._fact(finding, sentence, old)
            return Change(old, fact.text, fact)
        if old and shared(terms(finding.text), terms(old.text)) - shared(terms(finding.text), self._said):
            raise _Dropped("evidence does not bear on a known fact")
        return self._fact(finding, sentence, None)

    def _fact(self, finding: Finding, sentence: str, old: Memory | None) -> Statement:
        text = " ".join(storable(finding.text).split())
        if len(text) > LONGEST_FACT or text.startswith(ASKED_ABOUT) or is_question(text):
            raise _Dropped("not a fact")
        stranger = None if evidence.quotes(text, sentence) else _SOMEONE_ELSE.match(text)
        self._check_support(text[stranger.end() :] if stranger else text, finding.evidence, sentence, old)
        if stranger:
            text = finding.evidence if _FIRST_PERSON.match(finding.evidence) else sentence
            text = " ".join(storable(text).split())
        if len(text) > LONGEST_FACT or is_question(text):
            raise _Dropped("not a fact")
        if not self._steered and old is None and self._is_small_talk(text, sentence):
            raise _Dropped("small talk")
        if not self._steered and self._only_asks(sentence):
            raise _Dropped("it was only asked")
        if looks_secret(text):
            raise _Dropped("looks like a secret")
        here = "conversation" in (finding.scope, finding.lifetime)
        category = " ".join(storable(finding.category).split())
        fact = Statement(
            text=as_fact(dated(text, self._material.now, upcoming=False)),
            category=category if 0 < len(category) <= MAX_NAME else DEFAULT_CATEGORY,
        )
        if here:
            return replace(fact, scope="conversation", lifetime="conversation")
        too_wide = finding.scope == "account" and category != "Preferences" and not self._steered
        return replace(fact, scope="workspace" if too_wide else finding.scope, lifetime=finding.lifetime)

    def _check_support(self, text: str, quoted: str, sentence: str, old: Memory | None) -> None:
        material = self._material
        text = evidence.without_due_dates(text, sentence, material.now, english=self._is_english(sentence))
        words, was = terms(text), [old.text] if old else []
        context = [*material.earlier, *was]
        found = shared(words, self._said | terms("\n".join(context)))
        trimmed = old is not None and words < terms(old.text)
        if (
            not words
            or len(found) < _LEAST_SHARED * len(words)
            or not (trimmed or shared(words, terms(quoted)))
        ):
            raise _Dropped("text has little to do with its evidence")
        if evidence.invents(text, [*material.messages, *context]):
            raise _Dropped("text has a name or number that was not said")
        if not trimmed and shared(words, self._said) != words:
            echoed = [*material.earlier, *(memory.text for memory in material.known)]
            if any(evidence.quotes(text, other) for other in echoed):
                raise _Dropped("text is copied from the context")
        if evidence.reverses(text, sentence):
            raise _Dropped("text says the opposite")
        if evidence.is_supposed(text, sentence):
            raise _Dropped("it was only supposed")

    def _is_small_talk(self, text: str, sentence: str) -> bool:
        """A weak model copies any message out as a fact. The examples overrule it only when they are sure."""
        senses = map(self._senses, (text, sentence))
        return all(s.vector is not None and s.english and s.lasting < _SURELY_PASSING for s in senses)

    def _only_asks(self, sentence: str) -> bool:
        """A question can state a fact too: "Any ideas for my son Tom?"."""
        return is_question(sentence) and self._is_english(sentence) and not _OF_THEIRS.search(sentence)

    def _is_english(self, sentence: str, old: Memory | None = None) -> bool:
        """A few rare words are hard to place, so the fact that they are about counts too."""
        return self._senses(sentence).english or bool(
            old and sentence.isascii() and self._senses(old.text).english
        )

    def _tells_of_a_change(self, sentence: str, old: Memory) -> bool:
        """Only English can be checked, and a host's own extractor is taken at its word."""
        if not self._by_model:
            return True
        if is_question(sentence):
            return False
        if not self._is_english(sentence, old):
            return True
        if evidence.SUPPOSING.search(sentence):
            return False
        marked = "NOW" in vocabulary.cues(sentence) or _CORRECTS.search(sentence) or denies(sentence)
        return bool(marked) or self._senses(sentence).of("change", "ending") >= 0.45

    def _ends(self, old: Memory, sentence: str) -> bool:
        theirs, ours = terms(old.text), terms(sentence)
        bare = not ours - terms("true wrong longer anymore case right correct actually")
        about_it = shared(theirs, ours) or (bare and list(self._material.at_hand) == [old])
        restated = shared(theirs, ours) == theirs and evidence.quotes(old.text, sentence)
        ended = denies(sentence) != denies(old.text) or not restated or not self._is_english(sentence, old)
        return bool(about_it) and ended and self._tells_of_a_change(sentence, old)

    def _replaces(self, old: Memory, text: str, sentence: str) -> bool:
        """The new text must keep part of the old or be of its kind, and what differs must have been said."""
        theirs, new, ours = terms(old.text), terms(text), terms(sentence)
        if new < theirs:
            return bool(shared(theirs - new, ours)) and self._tells_of_a_change(sentence, old)
        kept = shared(new, theirs)
        if not shared(new - kept, ours) and denies(text) == denies(old.text):
            return False
        attribute = self._senses(old.text).attribute
        of_its_kind = bool(attribute) and attribute == self._senses(sentence).attribute
        return bool(kept or of_its_kind or shared(theirs, ours)) and self._tells_of_a_change(sentence, old)
