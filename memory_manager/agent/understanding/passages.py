"""A message's passages to statements and changes, taken in turn, since each may lean on those before it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from memory_manager.agent.understanding import references, statements
from memory_manager.agent.understanding.changes import answers, compounds, propositions, rewording
from memory_manager.agent.understanding.changes.guesses import Guess, Guesser
from memory_manager.agent.understanding.changes.news import News, Told
from memory_manager.agent.understanding.changes.revisions import Revised, Reviser, Revision
from memory_manager.agent.understanding.changes.signs import Said
from memory_manager.agent.understanding.dates import dated, end_of
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.instructions import Passage, Step
from memory_manager.agent.understanding.intents import Change, Forget, Intent, Limit, Statement, TakeBack
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import (
    LONGEST,
    as_fact,
    is_question,
    pattern,
    quotes_speech,
    sentences,
)
from memory_manager.agent.understanding.setting import Setting
from memory_manager.agent.understanding.vocabulary import cues, words_of
from memory_manager.domain.types import Memory

_MOST_INTENTS = 20
_LOOKED_BACK = 6
_WORTH_ADDING = 0.8
_DANGLES = pattern(r"(?:it|its|they|that|thats|these(?! days)|those|their)\b(?!.* (?:my|our|me)\b)")
_OBJECT_DANGLES = pattern(r"(?:i|we)(?:['’]ve| have)? \w+ed (?:it|them)\b")
_INTRODUCTION = pattern(
    r"(?:(it['’]?s|this is) )?(?P<name>[\w-]+(?: (?!here|again|is\b|was\b)[\w-]+)?)"
    r"(?(1)(?: here)?| here)(?: again)?\W*"
)
_NAMES_IT = pattern(r"(?:his|her) name\b|s?he(?:['’]?s| is) (?:called|named)\b")
_REASON = pattern(r"^(?:since|because|as|given that) (?=(?:i|my)\b[^,]+$)")
_CAPACITY = pattern(r"^as (?=an? [^,]+$)(?!.* (?:i|we)\b)")


class _Found(NamedTuple):
    intent: Intent
    passage: Passage | None = None


def _mention(texts: Iterable[str], name: str) -> bool:
    return any(words_of(name) <= words_of(text) for text in texts)


def _is_made_of(found: _Found, passages: Sequence[Passage]) -> bool:
    """A statement may have had a later passage added to it."""
    text = found.intent.text if isinstance(found.intent, Statement) and not found.intent.asked else ""
    return found.passage in passages or any(text.endswith(f". {one.text.rstrip('.!')}") for one in passages)


class Reader:
    def __init__(self, steps: Sequence[Step], senses: Senses, setting: Setting, *, asks_first: bool) -> None:
        """With `asks_first`, what would have replaced a fact is put beside it as a conflict."""
        self._steps, self._senses, self._setting, self._asks_first = steps, senses, setting, asks_first
        self._reviser = Reviser(senses, setting.related)
        self._found: list[_Found] = []
        self._causes: dict[str, Statement] = {}
        """By memory, the statement that changed it."""
        self._here: list[str] = []
        """This message's passages so far, latest first."""
        self._just_found: Statement | None = None
        self._found_last: Statement | None = None
        """What the passage before this one stated."""
        self._guesser = Guesser(
            [one for one in steps if isinstance(one, Passage)], self._before, senses, setting
        )
        self._changing = self._guesser.repeated()
        """The passages that changed something, or would have if it had not been said before."""

    def intents(self) -> list[Intent]:
        for step in self._steps:
            if len(self._found) + len(self._causes) >= _MOST_INTENTS:
                break
            if not isinstance(step, Passage):
                self._found.append(_Found(step))
            elif step in self._changing:
                self._here.insert(0, step.text)
            elif step.text:
                self._passage(step)
            else:
                self._of_the_previous_message(step)
        for guess in self._guesser.guesses(self._changing, self._causes):
            self._take(guess)
        self._meet_whoever_was_named()
        revisions = self._reviser.revisions.items()
        changes = [self._change(revision, self._causes[id_]) for id_, revision in revisions]
        if self._asks_first:
            asked = (replace(self._causes[id_], disputes=(revision.memory,)) for id_, revision in revisions)
            return [*(one for one, _ in self._found), *asked]
        # In "Scratch that, it's 40" the correction is all that is meant.
        found = (
            self._undisputed(one) for one, _ in self._found if not (changes and isinstance(one, TakeBack))
        )
        return [*filter(None, found), *changes]

    def _undisputed(self, intent: Intent) -> Intent | None:
        """What another clause has changed is in no doubt, and that it has ended then goes without saying."""
        if not isinstance(intent, Statement) or not any(m.id in self._causes for m in intent.disputes):
            return intent
        if not intent.asked and self._senses(intent.text).of("fact", "plan", "change") < 0.5:
            return None
        return replace(intent, disputes=tuple(m for m in intent.disputes if m.id not in self._causes))

    def _change(self, revision: Revision, cause: Statement) -> Change | Statement:
        """What they also want forgotten is not there to be changed, and must not live on in a history."""
        named = (words_of(step.subject) for step in self._steps if isinstance(step, Forget) and step.sure)
        forgotten = any(words and words <= words_of(revision.memory.text) for words in named)
        text = references.with_relation(revision.text, revision.memory.text)
        return cause if forgotten else Change(revision.memory, text, cause)

    def _take(self, guess: Guess) -> None:
        """The news becomes one statement, in place of those that were made of its clauses."""
        used, memory, swapped = guess.news.passages, guess.memory, guess.swapped
        # "She" is likelier to be whom the old fact names than anyone else in the chat.
        typed = News([Told(passage, passage.text) for passage in used]).text
        text = (
            swapped or references.resolved(typed, [memory.text]) or references.resolved(guess.news.text, [])
        )
        names_it = words_of(guess.news.text) & words_of(memory.text)
        if text is None and (names_it or references.resolved(guess.news.told[0].text, [])):
            # A later "she" is someone whom the news itself has brought in.
            text = guess.news.text
        if not text or " " not in text or len(text) > statements.LONGEST_FACT:
            return
        passage = max(used, key=lambda passage: passage.asked)
        fact = statements.statement(text, passage, self._senses, self._setting.now)
        if guess.is_sure:
            self._reviser.revisions[memory.id] = self._guesser.revision(guess, fact.text)
            self._causes[memory.id] = fact
        else:
            self._found.append(_Found(replace(fact, disputes=(memory, *guess.rivals))))
        self._found = [one for one in self._found if not _is_made_of(one, used)]
        self._changing += used

    def _meet_whoever_was_named(self) -> None:
        """ "My daughter Anvi wants to know why…" passes, but who Anvi is does not."""
        passages = (one for one in self._steps if isinstance(one, Passage) and self._setting.learns)
        for passage in islice((p for p in passages if not (p.frames or p.is_limited)), _MOST_INTENTS):
            for name, text in self._introduced(passage):
                found = (one.text for one, _ in self._found if isinstance(one, Statement))
                revised = (revision.text for revision in self._reviser.revisions.values())
                if _mention(chain(found, revised), name):
                    continue
                if not _mention((memory.text for memory in self._setting.related(text)), name):
                    fact = statements.statement(text, Passage(text), self._senses, self._setting.now)
                    self._keep(fact, passage)

    def _introduced(self, passage: Passage) -> list[tuple[str, str]]:
        marks = self._senses.closely(passage.context) if "MY" in cues(passage.text[:LONGEST]) else None
        runs = marks.telling_runs(passage.whole[:LONGEST]) if marks else []
        marked = filter(None, map(references.introduction, runs))
        return [*references.introductions(passage.text[:LONGEST]), *marked]

    @property
    def _before(self) -> list[str]:
        """What a pronoun may point at, latest first."""
        earlier = (line for message in self._setting.earlier for line in reversed(sentences(message)))
        lines = [*self._here, *earlier][:_LOOKED_BACK]
        return [line[:LONGEST] for line in (*lines, *(memory.text for memory in self._setting.at_hand[:1]))]

    def _of_the_previous_message(self, passage: Passage) -> None:
        if passage.is_limited:
            until = None if passage.until is None else end_of(passage.until, self._setting.now)
            self._found.append(_Found(Limit(until)))
        elif passage.asked:
            for line in sentences(self._setting.last_said)[:_MOST_INTENTS]:
                if " " in line and not is_question(line):
                    self._passage(replace(passage, text=line, context=line[:LONGEST]))

    def _passage(self, passage: Passage) -> None:
        text = passage.text
        self._found_last, self._just_found = self._just_found, None
        if len(text) > LONGEST:
            if passage.asked:
                self._keep(statements.statement(text, passage, self._senses, self._setting.now), passage)
        elif passage.asked:
            self._clause(text, passage)
        elif self._setting.learns and not looks_secret(text):
            if not passage.request:
                for part in self._facts_in(text):
                    self._clause(part, passage)
            elif not (passage.frames or is_question(text)) and statements.is_fact(
                text, passage, self._senses
            ):
                self._keep(statements.statement(text, passage, self._senses, self._setting.now), passage)
        self._here.insert(0, text)

    def _facts_in(self, text: str) -> list[str]:
        """Two for "I live in Leeds and work at Globex", since they can change apart."""
        parts = compounds.parts(text) if " and " in text else []
        if len(parts) != 2 or " and " not in parts[1].written:
            return [text]
        attributes = {self._senses(part.alone).attribute for part in parts}
        return [part.alone for part in parts] if len(attributes - {""}) == 2 else [text]

    def _clause(self, said: str, passage: Passage) -> None:
        if not passage.is_limited and self._corrected(said, passage):
            return
        text = self._readable_alone(said, passage)
        if text is None or (not passage.asked and self._only_introduces(said, passage)):
            return
        fact = statements.statement(text, passage, self._senses, self._setting.now)
        revised = Revised([], [])
        if not passage.is_limited and self._senses(text).english and not quotes_speech(text):
            corrects = passage.corrects or passage.announced
            stated = Said(text.rstrip(".!"), passage.whole, corrects, self._senses)
            revised = self._reviser.revise(stated, fact.text, partial(self._guesser.likelihood, passage))
        self._causes.update((memory.id, fact) for memory in revised.changed)
        for memory in () if self._asks_first else revised.changed:
            # "Make it from Bedford, we moved" has the new home outside the clause that tells of the move.
            swap = self._guesser.swap(passage, memory)
            if swap and (swap.value not in text or self._guesser.spares_more(swap, memory)):
                self._reviser.revisions[memory.id] = Revision.whole(memory, swap.text)
                self._changing += (p for p in self._steps if isinstance(p, Passage) and swap.value in p.text)
                self._found = [one for one in self._found if not _is_made_of(one, self._changing)]
        if revised.changed:
            self._changing.append(passage)
            self._drop_the_announcement(passage)
        elif passage.asked or (not revised.repeats and self._is_worth_keeping(text, passage, revised)):
            self._keep(replace(fact, disputes=tuple(revised.disputed)), passage)

    def _only_introduces(self, said: str, passage: Passage) -> bool:
        """ "My gecko Noodle", cut from its sentence, is kept in other words."""
        is_a_part = len(said) + 2 < len(passage.whole)
        return is_a_part and references.introduction(said) in self._introduced(passage)

    def _keep(self, fact: Statement, passage: Passage) -> None:
        self._just_found = fact
        self._found.append(_Found(fact, passage))

    def _is_worth_keeping(self, text: str, passage: Passage, revised: Revised) -> bool:
        """Less is needed of what may be news of a known fact."""
        return statements.is_fact(text, passage, self._senses) or (
            bool(revised.disputed) and self._senses(text).lasting > 0.3
        )

    def _readable_alone(self, said: str, passage: Passage) -> str | None:
        """None if it cannot be made so. What they asked to have kept is then kept as it is."""
        text = references.resolved(said, self._before)
        if text is None:
            if not passage.asked and _NAMES_IT.match(said):
                self._add_to_the_last(said, passage)
            return said if passage.asked else None
        sense = self._senses(text)
        if (
            (named := _INTRODUCTION.fullmatch(text))
            and sense.lasting > 0.3
            and sense.leaning == "name"
            and words_of(named["name"])
            and not any(self._senses(line).lasting > 0.5 for line in self._here)
            and not (passage.corrects or passage.announced or propositions.read(text).quantities)
        ):
            return f"My name is {named['name'].title()}"
        dangles = _DANGLES.match(text) or (passage.asked and text.lower().startswith("they"))
        if not passage.asked and _OBJECT_DANGLES.match(text):
            return None
        if not dangles or sense.attribute == "name":
            return _CAPACITY.sub("I am ", _REASON.sub("", text))
        if passage.asked:
            return references.resolved_thing(
                text, next((s for s in self._before[:2] if not is_question(s)), "")
            )
        whole = references.resolved_thing(text, earlier := "".join(self._before[:1]))
        if not self._here and whole != text and not whole.startswith(earlier.rstrip(".!")):
            return whole
        if self._found_last is not None and sense.lasting > 0.3:
            self._add_to_the_last(text, passage)
        elif not self._here and sense.lasting > 0.5 and sense.of("change", "ending", "wrong") < 0.3:
            self._add_to_what_was_taught(text, passage, earlier)
        return None

    def _add_to_what_was_taught(self, text: str, passage: Passage, earlier: str) -> None:
        """ "I own a narrowboat", and then "It's moored at Braunston"."""
        known = next((m for m in self._setting.taught if earlier.rstrip(".!").endswith(m.text[1:])), None)
        if known is None or passage.corrects or passage.is_limited or self._asks_first:
            return
        both = f"{known.text}. {as_fact(text)}"
        marks = self._senses.closely(both) if len(both) <= statements.LONGEST_FACT else None
        if marks and (marks.tells(as_fact(text)) or 0) > _WORTH_ADDING:
            fact = statements.statement(both, passage, self._senses, self._setting.now)
            self._reviser.revisions[known.id] = Revision.whole(known, fact.text)
            self._causes[known.id] = fact
            self._changing.append(passage)

    def _add_to_the_last(self, text: str, passage: Passage) -> None:
        """ "I have a dog. It's called Rex" is one fact."""
        if last := self._found_last:
            more = dated(text.rstrip(".!"), self._setting.now, upcoming=self._senses(text).of("plan") > 0.3)
            longer = replace(last, text=last.text + (passage.before or ". ") + more)
            self._found[-1] = self._found[-1]._replace(intent=longer)

    def _drop_the_announcement(self, passage: Passage) -> None:
        """As "I have a new number", which adds nothing to the number."""
        last = self._found_last
        if last and passage.announced and not last.asked and not propositions.read(last.text).values:
            self._found = [one for one in self._found if one.intent is not last]

    def _corrected(self, said: str, passage: Passage) -> bool:
        """A bare value corrects the fact that this message, or else the previous turn, was about."""
        facts: Sequence[Memory] = [revision.memory for revision in self._reviser.revisions.values()]
        spoken_of = next((line for line in self._before[:3] if is_question(line)), "")
        flagged = passage.corrects or answers.is_correction(said)
        if not facts and self._here and answers.is_bare(said) and (passage.announced or flagged):
            # "New number, it's 555 0100".
            topic = propositions.read(self._here[0][:LONGEST]).topic
            facts = [m for m in self._setting.related(self._here[0]) if words_of(m.text) & topic]
            spoken_of = self._here[0] if facts else spoken_of
        if not facts and (not flagged or answers.moves_on(said, passage.whole, self._senses)):
            return False
        found = answers.corrections(said, facts or self._guesser.at_hand(passage), spoken_of)
        found = [
            (memory, text) for memory, text in found if not rewording.carries_too_much(memory.text, text)
        ]
        if not found:
            return False
        self._drop_the_announcement(passage)
        (memory, text), *others = found
        fact = statements.statement(text, passage, self._senses, self._setting.now)
        asked = words_of(spoken_of)
        if any(asked & words_of(other.text) >= asked & words_of(memory.text) for other, _ in others):
            self._found.append(_Found(replace(fact, disputes=(memory,)), passage))
        else:
            self._changing.append(passage)
            self._reviser.revisions[memory.id] = Revision.whole(memory, fact.text)
            self._causes[memory.id] = fact
        return True
