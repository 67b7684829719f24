"""A whole message to its intents, by examples and grammar."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby

from memory_manager.agent.understanding import (
    answers,
    authorship,
    propositions,
    references,
    statements,
    topics,
)
from memory_manager.agent.understanding.changes import Reviser, Said
from memory_manager.agent.understanding.clauses import LONGEST, Clause, Cutter
from memory_manager.agent.understanding.dates import dated, end_of
from memory_manager.agent.understanding.examples import Classifier, Senses
from memory_manager.agent.understanding.instructions import Passage, Step, follow
from memory_manager.agent.understanding.intents import (
    Change,
    Confirm,
    Forget,
    Intent,
    Limit,
    Recall,
    Statement,
    TakeBack,
    Withhold,
)
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import (
    is_question,
    pattern,
    sentences,
    storable,
    without_long_runs,
)
from memory_manager.agent.understanding.withholding import LOOKS_AHEAD, without_withheld
from memory_manager.domain.types import Memory
from memory_manager.domain.validation import MAX_TEXT

_MOST_INTENTS = 20
_PLAIN = ("text", "request", "filler", "wrong", "frame")
_DANGLES = pattern(r"(?:it|its|they|that|thats|these(?! days)|those|their)\b(?!.* (?:my|our|me)\b)")
_PLAYING = pattern(r"role.?play|pretend|character|persona\b|\b(?:paste|next message)\b|:$")


@dataclass(frozen=True, kw_only=True, repr=False)
class Setting:
    """What a message is read against."""

    now: datetime
    agent: str | None = None
    previous: str = ""
    """Their previous message, as they typed it."""
    replies: Sequence[str] = ()
    last_said: str = ""
    """What may be kept of it."""
    earlier: Sequence[str] = ()
    """What may be kept of their previous messages, latest first."""
    at_hand: Sequence[Memory] = ()
    """The facts that the previous turn taught, then those that its reply relied on, best first."""
    disputes: Sequence[tuple[Memory, Memory]] = ()
    awaits_a_yes: bool = False
    related: Callable[[str], Iterable[Memory]] = lambda _: ()
    learns: bool = True
    """False when a model will read the message, so that only its commands count here."""


@dataclass(kw_only=True, repr=False)
class Reading:
    intents: list[Intent] = field(default_factory=list)
    query: str = ""
    """What to recall and search for. Empty when the message only commands."""
    own_words: str = ""
    """The part of the message that may be logged and learned from."""
    withheld: bool = False
    """Whether a secret, or something that they took back, was left out of `own_words`."""
    asks: bool = False
    tells: bool = False
    """Whether it states a fact, whoever is to learn it."""
    label: str = ""
    """Its main words, whatever it is."""
    topic: str = ""
    """Empty for small talk."""


def understand(message: str, classifier: Classifier, setting: Setting) -> Reading:
    senses = Senses(classifier)
    cutter = Cutter(senses, setting.agent)
    # Past the limit, so that a command can tell that its fact was cut short.
    text = without_long_runs(storable(message[: 2 * MAX_TEXT]))
    prose, document = authorship.prose_of(text)
    everything = cutter.cut(prose)
    clauses = authorship.own_clauses(everything, senses, setting.replies)
    clauses += (clause for clause in cutter.cut(document[-LONGEST:]) if clause.role == "withhold")
    kept, hidden = without_withheld(_carried(setting.previous, cutter, senses, clauses), senses)
    steps = follow(kept, senses)
    passages = [step for step in steps if isinstance(step, Passage)]
    said = [p.text for p in passages if not p.asked and not looks_secret(p.text)]
    own_words = _loggable(everything, kept, passages)
    intents = _answer(own_words or text, setting, hidden) or _Reader(senses, setting).intents(steps)
    if any(clause.role == "withhold" or clause.order for clause in hidden):
        intents.append(Withhold())
    commanded = any(p.asked for p in passages) or len(passages) < len(steps) or bool(hidden)
    left = [
        *(step.subject for step in steps if isinstance(step, Recall)),
        *(p.text for p in passages if not p.asked),
        *(c.text for c in hidden if c.role in ("text", "request")),
        *(c.text for c in kept if c.order and not c.firm and not isinstance(c.order, Recall)),
    ]
    return Reading(
        intents=intents[:_MOST_INTENTS],
        query="\n".join(left).strip() if commanded else text,
        own_words=own_words,
        withheld=bool(hidden) or looks_secret(text) or any(isinstance(i, Forget | TakeBack) for i in intents),
        asks=any(c.role in ("request", "frame") or isinstance(c.order, Recall) for c in (*kept, *hidden)),
        tells=any(not p.request and statements.is_fact(p.text, senses(p.text)) for p in passages if p.text),
        label=topics.main_topic(own_words[: 5 * LONGEST]),
        topic=topics.main_topic("\n".join(line for line in said if _has_a_subject(line, senses))),
    )


def _loggable(everything: Sequence[Clause], kept: Sequence[Clause], passages: Sequence[Passage]) -> str:
    """Each sentence as it was typed, or what is left of it without commands and other people's words."""
    lines: list[str] = []
    plain = Counter(
        clause.sentence for clause in kept if clause.role in _PLAIN or isinstance(clause.order, Recall)
    )
    for number, clauses in groupby(everything, key=lambda clause: clause.sentence):
        first, *others = clauses
        unasked = [passage.text for passage in passages if passage.sentence == number and not passage.asked]
        stated = any(clause.role in ("text", "request") for clause in (first, *others))
        lines += [first.whole] if plain[number] == 1 + len(others) and (unasked or not stated) else unasked
    return "\n".join(line for line in lines if not looks_secret(line))[:MAX_TEXT]


def _has_a_subject(clause: str, senses: Senses) -> bool:
    sense = senses(clause)
    announced = topics.announced(clause) or topics.subject_of(clause, sense)
    named = re.search(r"\w [A-Z][a-z]+ [A-Z&]", clause[:LONGEST])
    idle = sense.of("remark", "chatter", "wish", "wrong", "joke") > 0.4
    return bool(announced or named) or not idle or statements.is_fact(clause, sense)


def _carried(previous: str, cutter: Cutter, senses: Senses, clauses: list[Clause]) -> list[Clause]:
    """ "Don't save what I say next" and "I'll paste it now" are about the message that follows them."""
    if len(previous) > LONGEST or not (LOOKS_AHEAD.search(previous) or _PLAYING.search(previous)):
        return clauses
    before = cutter.cut(previous)
    request = next(
        (clause for clause in before if clause.role == "withhold" or isinstance(clause.order, TakeBack)), None
    )
    if (
        request
        and LOOKS_AHEAD.search(previous)
        and not any(c.role == "text" and senses(c.text).lasting > 0.5 for c in before)
    ):
        return [replace(request, role="withhold", order=None, sentence=-1), *clauses]
    if (
        _PLAYING.search(previous)
        and "\n" not in previous
        and any(c.role == "frame" or senses(c.text).of("frame") > 0.2 for c in before)
    ):
        if any(clause.role == "keep" and clause.firm for clause in clauses[:1]):
            return clauses
        own = (c for c in clauses if c.role in ("request", "withhold", "order"))
        return [
            replace(c, order=c.order.doubted()) if isinstance(c.order, Forget | TakeBack) else c for c in own
        ]
    return clauses


def _answer(text: str, setting: Setting, hidden: Sequence[Clause]) -> list[Intent]:
    """To a question that the previous reply put."""
    if hidden or len(text) > LONGEST or is_question(text):
        return []
    if setting.awaits_a_yes and answers.YES.fullmatch(text):
        return [Confirm()]
    return [settled for pair in setting.disputes if (settled := answers.settlement(text, pair))]


class _Reader:
    """Takes one message's passages in turn, since each may lean on those before it."""

    def __init__(self, senses: Senses, setting: Setting) -> None:
        self._senses, self._setting = senses, setting
        self._reviser = Reviser(senses, setting.related)
        self._found: list[Intent] = []
        self._changes: dict[str, Statement] = {}
        self._before = [line for message in setting.earlier for line in reversed(sentences(message))]
        self._before += (memory.text for memory in setting.at_hand[:1])
        self._follows_a_fact = False
        self._this_message = 0

    def intents(self, steps: Sequence[Step]) -> list[Intent]:
        for step in steps:
            if len(self._found) + len(self._changes) >= _MOST_INTENTS:
                break
            if not isinstance(step, Passage):
                self._found.append(step)
            elif not step.text:
                self._of_the_previous_message(step)
            else:
                self._passage(step)
        changes = [
            Change(revision.memory, revision.text, self._changes[memory_id])
            for memory_id, revision in self._reviser.revisions.items()
        ]
        # In "Scratch that, it's 40" the correction is all that is meant.
        return [*(i for i in self._found if not (changes and isinstance(i, TakeBack))), *changes]

    def _of_the_previous_message(self, passage: Passage) -> None:
        if passage.until is not None or passage.scope == "conversation":
            self._found.append(
                Limit(None if passage.until is None else end_of(passage.until, self._setting.now))
            )
        elif passage.asked:
            for line in sentences(self._setting.last_said):
                if " " in line and not is_question(line) and len(line) <= LONGEST:
                    self._passage(replace(passage, text=line))

    def _passage(self, passage: Passage) -> None:
        text, follows, self._follows_a_fact = passage.text, self._follows_a_fact, False
        if passage.asked or (self._setting.learns and not passage.request and not looks_secret(text)):
            for part in [text] if passage.asked else self._parts(text):
                self._fact(part, passage, follows)
        self._before.insert(0, text[:LONGEST])
        self._this_message += 1

    def _parts(self, text: str) -> list[str]:
        """ "I live in Leeds and work at Globex" is two facts, which can change apart."""
        found = propositions.parts(text) if len(text) <= LONGEST and " and " in text else []
        if len(found) != 2 or not found[1][0].lstrip(",").startswith(" and "):
            return [text]
        attributes = [self._senses(alone).attribute for _, alone in found]
        return [alone for _, alone in found] if all(attributes) and len(set(attributes)) == 2 else [text]

    def _fact(self, said: str, passage: Passage, follows_a_fact: bool) -> None:
        short = len(said) <= LONGEST
        lasts = passage.scope != "conversation" and passage.until is None
        if short and lasts and self._corrected(said, passage, follows_a_fact):
            return
        text = references.resolved(said, self._before[:6]) if short else said
        if text is None and not passage.asked:
            return
        text = text or said
        if passage.asked and short and _DANGLES.match(text):
            text = references.resolved_thing(
                text, next((line for line in self._before[:2] if not is_question(line)), "")
            )
        sense = self._senses(text)
        if _DANGLES.match(text) and sense.attribute != "name" and not passage.asked:
            last = self._found[-1] if follows_a_fact and self._found else None
            if isinstance(last, Statement) and sense.lasting > 0.3:
                more = dated(text.rstrip(".!"), self._setting.now, upcoming=sense.of("plan") > 0.3)
                self._found[-1] = replace(last, text=last.text + (passage.before or ". ") + more)
            return
        text = re.sub(r"(?i)^(?:since|because|as|given that) (?=(?:i|my)\b[^,]+$)", "", text)
        text = re.sub(r"(?i)^as (?=an? [^,]+$)", "I am ", text)
        fact = statements.statement(text, passage, sense, self._setting.now)
        changed: list[Memory] = []
        disputed: list[Memory] = []
        if short and lasts and sense.english and not statements.quotes_speech(text):
            claim = propositions.read(text.rstrip(".!"))
            changed, disputed = self._reviser.revise(
                Said(claim, sense, passage.corrects or passage.announced), fact.text
            )
        self._changes.update((memory.id, fact) for memory in changed)
        if changed and passage.announced and follows_a_fact:
            self._drop_the_announcement()
        if not changed and (passage.asked or statements.is_fact(text, sense)):
            self._found.append(replace(fact, disputes=tuple(disputed)))
            self._follows_a_fact = True

    def _drop_the_announcement(self) -> None:
        """ "I have a new number" adds nothing to the number."""
        last = self._found[-1]
        if isinstance(last, Statement) and not last.asked and not propositions.read(last.text).values:
            self._found.pop()

    def _corrected(self, said: str, passage: Passage, follows_a_fact: bool) -> bool:
        """A bare value corrects the fact that this message, or else the previous turn, was about."""
        touched = [revision.memory for revision in self._reviser.revisions.values()]
        asked = next((line for line in self._before[:3] if is_question(line)), "")
        led_up_to = (
            bool(self._this_message)
            and answers.is_bare(said)
            and (passage.announced or answers.is_correction(said))
        )
        if led_up_to and not touched:
            # "New number, it's 555 0100".
            asked = self._before[0]
            touched = [
                m
                for m in self._setting.related(asked)
                if propositions.words_of(m.text) & propositions.read(asked).topic
            ]
        if not (passage.corrects or touched or answers.is_correction(said)):
            return False
        found = answers.corrections(said, touched or self._setting.at_hand, asked)
        if not found:
            return False
        if led_up_to and follows_a_fact:
            self._drop_the_announcement()
        memory, text = found[0]
        fact = statements.statement(text, passage, self._senses(text), self._setting.now)
        rivals = [
            other
            for other, _ in found[1:]
            if propositions.words_of(asked) & propositions.words_of(other.text)
            >= propositions.words_of(asked) & propositions.words_of(memory.text)
        ]
        if rivals:
            self._found.append(replace(fact, disputes=(memory,)))
        else:
            self._reviser.replace(memory, fact.text)
            self._changes[memory.id] = fact
        return True
