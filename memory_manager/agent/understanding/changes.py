"""Which known fact a statement changes, how sure that is, and what the fact should read afterwards."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from memory_manager.agent.understanding import propositions
from memory_manager.agent.understanding.examples import Sense, Senses
from memory_manager.agent.understanding.propositions import Proposition, Value, specific, words_of
from memory_manager.agent.understanding.sentences import as_fact, pattern
from memory_manager.agent.understanding.vocabulary import cues
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical
from memory_manager.search.conflicts import LONGEST_TEXT, contradiction, meanings
from memory_manager.search.conflicts.claims import Claim, read_claims

_MARKED = pattern(
    r"\b(?:now|nowadays|these days|any ?more|no longer|instead|going forward|as of|already|again)\b|^(?:since|after the) "
)
_ENDED = pattern(r"\b(?:any ?more|no longer|any longer)\b")
_DENIED = pattern(r"\b(?:not|no|never|dont|doesnt|isnt)\b|n['’]t\b")
# More of the same, for a while, not yet, or long ago.
_CHANGES_NOTHING = pattern(
    r"\b(?:also|too|as well|another|second (?!floor)|still|for (?:now|the (?:day|weekend|week|summer))|today only"
    r"|(?<!as of )(?<!from )this week(?:end)?|tonight|temporarily|until|right now|will|going to|gonna|about to|next (?:week|month|year)"
    r"|might|maybe|may|if|almost|nearly|years ago|in (?:19\d|20[01])\d|as a (?:kid|child)|when i was|used to)\b"
    r"|\b(?:haven|hasn|didn)['’]?t\b|\b(?:never|not) (?:\w+ed|quit|left|sold)\b"
    r"|['’]ll\b|\b(?:am|are|['’]m|['’]re|im) (?:moving|leaving|selling|quitting|starting|switching)\b"
)
_FORMER = pattern(
    r"\b(?:from|instead of|rather than|not|replaced|swapped|traded|ditched|left|quit|sold) (?=\w)"
)
_NO_VALUE_AFTER = frozenset(("from", "not", "by", "another", "since", "was"))
_ONE_AT_A_TIME = frozenset(("home", "employer", "name", "age", "boss"))
# Finds a fact that shares no word with the change.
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
_MOST_PARTS = 6


class Verdict(NamedTuple):
    strength: float
    """1 or more is sure."""
    text: str | None = None
    """The old part with the new value in it. None if the statement itself takes its place."""


@dataclass(frozen=True, repr=False)
class Said:
    """A clause that may state a change."""

    claim: Proposition
    sense: Sense
    corrects: bool
    """It follows "Actually" or "That's wrong"."""

    @property
    def ends(self) -> bool:
        ending = self.sense.of("ending")
        if self.sense.of("change") > max(ending, 0.6):
            return _ENDED.search(self.claim.text) is not None
        return (
            _ENDED.search(self.claim.text) is not None or ending > 0.3 or any(c.ended for c in self._claims)
        )

    @cached_property
    def _claims(self) -> list[Claim]:
        return read_claims(self.claim.text)

    @property
    def stated(self) -> float:
        """How plainly it says that something is different: 1 for plainly, 0 for not at all."""
        text, sense = self.claim.text, self.sense
        if _CHANGES_NOTHING.search(text) or sense.of("wish") > 0.35:
            return 0.0
        if self.corrects or _MARKED.search(text):
            return 1.0
        likely = sense.of("change", "ending")
        if any(claim.changed or claim.ended for claim in self._claims) or cues(text) & {"CHANGED", "ENDED"}:
            likely = max(likely, sense.lasting)
        return 1.0 if likely >= 0.45 else 0.5 if likely >= 0.2 else 0.0


def _same_attribute(one: Sense, other: Sense) -> bool:
    return one.leaning == other.leaning and bool(one.attribute or other.attribute)


def _own_words(value: Value) -> frozenset[str]:
    """What it counts or labels: "seats", "level"."""
    return words_of(f"{value.before} {value.after}") - meanings.LIGHT - meanings.CHANGING


def swapped(
    old: Proposition, new: Proposition, *, names: bool, spare: frozenset[str] = frozenset()
) -> str | None:
    """The old text with each new value in place of its one rival. Values among `spare` words stay."""
    pairs: dict[Value, Value] = {}
    theirs, ours = {value.key for value in old.values}, {value.key for value in new.values}
    for value in new.values:
        if value.key in theirs or value.before in _NO_VALUE_AFTER or value.after == "more":
            continue
        kinds = {value.kind, "time"} if value.kind == "number" and not _own_words(value) else {value.kind}
        rivals = [
            v
            for v in old.values
            if v.kind in kinds and (names or v.kind != "name") and not words_of(v.text) & spare
        ]
        denied = [
            v for v in rivals if any(n.key == v.key and n.before in _NO_VALUE_AFTER for n in new.values)
        ]
        rivals = denied or [v for v in rivals if v.key not in ours]
        rivals = (
            [v for v in rivals if _own_words(v) & _own_words(value)]
            or [v for v in rivals if v.kind == value.kind]
            or rivals
        )
        counted = words_of(value.after) - meanings.LIGHT
        if (
            len(rivals) == 1
            and (value.kind != "number" or counted <= old.words)
            and _unit(value) in ("", _unit(rivals[0]) or "k")
        ):
            pairs[rivals[0]] = value
    text = old.text
    for was, now in sorted(pairs.items(), key=lambda pair: -pair[0].start):
        text = text[: was.start] + _dressed(now, was) + text[was.end :]
    return text if pairs else None


def _unit(value: Value) -> str:
    return (
        re.sub(r"^.*\d", "", value.text.lower())
        if value.kind == "number" and not value.text.isalpha()
        else ""
    )


def _dressed(new: Value, old: Value) -> str:
    """ "40" in place of "$25" or "25mg" keeps the sign or the unit."""
    if new.kind == "weekday":
        return new.text.title().removesuffix("s") + "s" * old.text.endswith("s")
    sign = old.text[0] if old.text[0] in "$£€" and new.text[0].isdigit() else ""
    return sign + new.text + (_unit(old) if new.text.isdigit() and _unit(old) != "k" else "")


def _by_value(old: Proposition, was: Sense, said: Said) -> Verdict | None:
    """The same thing, with another number, day or time."""
    new = said.claim
    text = swapped(old, new, names=False)
    if text is None:
        return None
    ours = new.topic - {"down"} - ({new.verb} if said.sense.of("change") > 0.3 else set())
    same = new.has_subject_of(old)
    if not same and new.subject:
        # In "The GP upped my dose" the subject is only who did it.
        ours -= (new.subject | new.owner) if re.search(r"(?i)\w (?:my|our) ", new.text) else set()
        if (new.subject | new.owner) & ours - old.words:
            return None
    if same and _same_attribute(was, said.sense) and was.leaning == "age":
        return Verdict(3, text)
    shared = ours & old.topic
    if not shared or (old.subject and not same and not old.subject & new.words):
        return None
    only_subject = shared <= (old.subject or frozenset()) | old.owner
    extra, missing = ours - shared, old.topic - shared - (old.subject or frozenset())
    if extra and (missing or only_subject):
        return Verdict(0.5) if said.sense.likeness(was) > 0.7 else None
    return Verdict(2 + len(shared) / len(old.topic), text)


def _by_attribute(old: Proposition, was: Sense, said: Said) -> Verdict | None:
    """Another home, job or car. An ending must name this one, or none."""
    new = said.claim
    if not _same_attribute(was, said.sense) or was.leaning == "age":
        return None
    if not new.is_about(old) and not (
        new.subject is None and not old.who and not re.match(r"(?i)s?he\b", new.text)
    ):
        return None
    if said.ends and not re.search(r"(?i)\b(?:and|for an?|to an?) ", new.text):
        named = specific(new.head) - meanings.LIGHT
        return Verdict(1.5) if not named or named & old.words else None
    return Verdict(2) if new.words - old.words - {new.verb} else None


def _by_object(old: Proposition, was: Sense, said: Said) -> Verdict | None:
    """Something was moved or renamed: "We moved the shop to Quay Street", of "My shop is on Fore Street"."""
    new = said.claim
    if (
        said.ends
        or not old.subject
        or not new.head
        or not new.head <= old.subject | old.owner
        or " to " not in new.text
    ):
        return None
    renamed = (
        re.search(r"(?i)\b(?:renamed|name)\b", text) is not None
        for text in (new.text, re.sub("called|named", "name", old.text))
    )
    text = swapped(old, new, names=True) if len(set(renamed)) == 1 and not old.verb else None
    return Verdict(2, text) if text else None


def _by_former(old: Proposition, was: Sense, said: Said) -> Verdict | None:
    """It names what has gone: "I sold the Skoda", "from Vim to Emacs", "Clover died"."""
    new = said.claim
    gone = [_phrase(new.text[found.end() :]) for found in _FORMER.finditer(new.text)]
    if said.ends:
        gone.append(new.head or ((new.subject or frozenset()) if not new.owner else frozenset()))
        gone += [] if new.head or new.subject else [frozenset([new.verb])]
        # "Sam and I broke up".
        gone += [words_of(new.text[: new.subject_end])] if not new.subject and not new.head else []
    if new.is_about(old) or new.subject is None:
        subject = old.subject or frozenset()
        named = any(_names(old, specific(words) or words) and not words <= subject for words in gone if words)
        named = named or (said.ends and bool(new.subject) and not new.head)
    else:
        # "Clover died", of "I have a rabbit called Clover", and "We lost Clover", of "Clover is my rabbit".
        named = (
            bool(new.subject)
            and said.ends
            and not new.owner
            and not specific(new.head)
            and _names(old, new.subject or frozenset())
        )
        named = named or (
            not new.subject
            and bool(old.subject)
            and any(w and w <= (old.subject or frozenset()) for w in gone)
        )
        named = named and (was.attribute not in ("home", "employer") or not new.subject or " me " in new.text)
    if not named:
        return None
    other_verb = _DENIED.search(new.text) and new.verb and new.verb not in old.words | meanings.LIGHT
    if other_verb and not _same_attribute(was, said.sense) and said.sense.likeness(was) < 0.65:
        return None
    differ = was.attribute and said.sense.attribute and was.attribute != said.sense.attribute
    if differ and "home" in (was.attribute, said.sense.attribute):
        return None
    feeling = old.verb in meanings.ATTITUDES and new.verb not in meanings.ATTITUDES
    return Verdict(0.5 if feeling else 2 + said.sense.likeness(was))


def _phrase(text: str) -> frozenset[str]:
    return words_of(re.split(r"(?i)[,.]| (?:to|for|in|with|and|but|on|any|so|at)\b", text, maxsplit=1)[0])


def _names(old: Proposition, words: frozenset[str]) -> bool:
    """Whether it has all those words, and not just to qualify another: coffee is no coffee shop."""
    if not words or not words <= old.words:
        return False
    tokens = old.text.split()
    last = max((at for at, token in enumerate(tokens) if words_of(token) & words), default=0)
    following = tokens[last + 1] if last + 1 < len(tokens) else ""
    qualifies = (
        following.islower()
        and specific(words_of(following))
        and tokens[last][-1] != ","
        and old.text.find(tokens[last]) >= old.verb_end
    )
    return (
        not qualifies
        or tokens[last].istitle()
        or following in ("called", "named", "daily", "most", "twice")
        or following.endswith("ly")
    )


def _by_likeness(old: Proposition, was: Sense, said: Said) -> Verdict | None:
    """Much the same sentence, with something else in it."""
    new = said.claim
    if contradiction(old.text, new.text):
        return Verdict(2.5)
    if said.ends or not new.has_subject_of(old) or not new.topic - old.words or not old.topic - new.words:
        return None
    likeness = said.sense.likeness(was)
    same_verb = new.verb == old.verb or new.verb in meanings.CHANGING
    # One may speak French and German, and have a friend in each country.
    several = old.verb in meanings.MANY_VALUED - {"use", "write"} or re.search(
        r"(?i)\b(?:have|has|got) an? ", old.text
    )
    several = several or bool(old.subject and old.subject & meanings.SEVERAL and not old.verb)
    instead = re.search(r"(?i)\binstead\b|\bswitch", new.text) is not None
    old_names, new_names = ({v.before for v in side.values if v.kind == "name"} for side in (old, new))
    same_use = bool(_unnamed(old) & _unnamed(new))
    moved = (
        new.verb in meanings.CHANGING
        and "to" in new_names
        and bool(old_names)
        and _unnamed(new) - {new.verb} <= old.words
    )
    same_place = (bool(old_names & new_names) and (same_verb or same_use)) or (moved and same_use)
    if likeness > (0.35 if same_use else 0.45) and same_place and (instead or not several):
        text = swapped(old, new, names=True)
        return Verdict(1.5, text) if text and new.topic - words_of(text) <= {new.verb} else Verdict(1.2)
    chosen = "favourit" in (old.subject or ()) or (old.verb == "prefer" and likeness > 0.6)
    if same_verb and (chosen or (instead and likeness > 0.45)):
        return Verdict(1.2)
    return Verdict(0.5) if same_verb and likeness > 0.6 else None


def _unnamed(claim: Proposition) -> frozenset[str]:
    named = {word for value in claim.values for word in words_of(value.text)}
    return claim.topic - named - (claim.subject or frozenset())


def _judge(old: Proposition, was: Sense, said: Said) -> Verdict | None:
    if was.of("ending") > 0.5 and not was.attribute and cues(old.text) & {"ENDED", "NOT"}:
        rules: Sequence[Callable[[Proposition, Sense, Said], Verdict | None]] = [_by_likeness]
    else:
        rules = [_by_value, _by_attribute, _by_object, _by_former, _by_likeness]
    verdicts = [verdict for rule in rules if (verdict := rule(old, was, said))]
    if not verdicts:
        return None
    best = max(verdicts, key=lambda verdict: (verdict.text is not None, verdict.strength))
    if said.stated == 1 and (said.sense.lasting > 0.25 or best.text):
        return best
    single = (
        was.attribute in _ONE_AT_A_TIME
        and _by_attribute(old, was, said)
        and not _CHANGES_NOTHING.search(said.claim.text)
    )
    return Verdict(0.5) if (said.stated and best.strength >= 1) or single else None


@dataclass(repr=False)
class Revision:
    """One known fact, and what a message has made of its parts so far."""

    memory: Memory
    parts: list[tuple[str, str]]
    revised: dict[int, tuple[str, bool]] = field(default_factory=dict)
    """By part: its new text, and whether that only says that it has ended."""

    def put(self, at: int, text: str, *, ends: bool) -> None:
        if at not in self.revised or not ends:
            self.revised[at] = (text, ends)

    @property
    def text(self) -> str:
        """Its untouched parts follow the new ones, joined as they were."""
        kept = [part for at, part in enumerate(self.parts) if at not in self.revised]
        rest = [kept[0][1] + "".join(written for written, _ in kept[1:])] if kept else []
        return ". ".join([*dict.fromkeys(as_fact(text) for text, _ in self.revised.values()), *rest])


class Reviser:
    """Follows one message's changes to the facts that `related` finds."""

    def __init__(self, senses: Senses, related: Callable[[str], Iterable[Memory]]) -> None:
        self._senses, self._related = senses, related
        self.revisions: dict[str, Revision] = {}

    def revise(self, said: Said, text: str) -> tuple[list[Memory], list[Memory]]:
        """The facts that `said` changed, and those that it may have. `text` is how it would be stored."""
        if not said.stated and said.sense.attribute not in _ONE_AT_A_TIME:
            return [], []
        queries = [said.claim.text, *filter(None, [_TYPICAL.get(said.sense.leaning)])]
        known = {m.id: m for query in queries for m in self._related(query) if len(m.text) <= LONGEST_TEXT}
        if any(canonical(memory.text) == canonical(text) for memory in known.values()):
            return [], []
        found = [match for memory in known.values() if (match := self._match(memory, said))]
        sure = [match for match in found if match[0].strength >= 1]
        best = max((verdict.strength for verdict, _, _ in sure), default=0.0)
        chosen = [match for match in sure if match[0].strength > best - 0.15]
        if not chosen or (len(chosen) > 1 and said.sense.attribute not in _ONE_AT_A_TIME):
            return [], [revision.memory for _, revision, _ in chosen or found]
        for verdict, revision, at in chosen:
            self._put(revision, at, verdict, said, text)
        return [revision.memory for _, revision, _ in chosen], []

    def _put(self, revision: Revision, at: int, verdict: Verdict, said: Said, text: str) -> None:
        memory = revision.memory
        if verdict.text is not None and memory.id not in self.revisions:
            # A new value goes where the old one stood, and the sentence stays whole.
            in_place = swapped(propositions.read(revision.parts[at][0]), said.claim, names=True)
            if len(revision.parts) == 1 or in_place:
                written = [part for part, _ in revision.parts]
                written[at] = verdict.text if len(written) == 1 else in_place or ""
                self.replace(memory, "".join(written))
                return
        old, new = propositions.read(revision.parts[at][1]), said.claim
        if (
            new.subject
            and old.subject
            and new.subject < old.subject
            and text.lower().startswith(new.text[: new.subject_end].lower())
        ):
            text = old.text[: old.subject_end] + text[new.subject_end :]
        self.revisions.setdefault(memory.id, revision).put(
            at, verdict.text or text, ends=said.ends and not verdict.text
        )

    def replace(self, memory: Memory, text: str) -> None:
        self.revisions[memory.id] = Revision(memory, [(text, text)], {0: (text, False)})

    def _match(self, memory: Memory, said: Said) -> tuple[Verdict, Revision, int] | None:
        revision = self.revisions.get(memory.id)
        if revision is None:
            job = {self._senses(memory.text).attribute, said.sense.attribute} <= {"role", "employer"}
            parts = propositions.parts(
                memory.text,
                job=job and not said.ends and not re.search(r"\bwork(?:s|ing)? (?:at|for) ", memory.text),
            )
            revision = Revision(memory, parts if len(parts) <= _MOST_PARTS else [(memory.text, memory.text)])
        verdicts = [
            (verdict, at)
            for at, (_, alone) in enumerate(revision.parts)
            if (verdict := _judge(propositions.read(alone), self._senses(alone), said))
        ]
        if not verdicts:
            return None
        verdict, at = max(verdicts, key=lambda pair: pair[0].strength)
        return verdict, revision, at
