"""The ways in which a statement can be seen to be about a known fact. Each gives a verdict, or none."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from memory_manager.agent.understanding.changes.propositions import GENERIC, Proposition
from memory_manager.agent.understanding.changes.signs import Plainness, Said
from memory_manager.agent.understanding.changes.values import swapped
from memory_manager.agent.understanding.examples import Sense
from memory_manager.agent.understanding.sentences import pattern
from memory_manager.agent.understanding.vocabulary import cues, words_of
from memory_manager.search.conflicts import contradiction, grammar, meanings
from memory_manager.search.conflicts.clauses import is_past

ONE_AT_A_TIME = frozenset(("home", "employer", "name", "age", "boss"))

_DENIED = pattern(r"\b(?:not|no|never|dont|doesnt|isnt)\b|n['’]t\b")
_FORMER = pattern(
    r"\b(?:from|me off|instead of|rather than|not|replaced|swapped|traded|ditched|left|quit|sold|sale of) "
    r"(.+?)(?=[,.]| (?:to|for|in|with|and|but|on|any|so|at)\b|$)"
)
_FEELS = pattern(r"\b(?:gone|went)(?: right)? off\b|\b(?:stand|like|love|enjoy|fan|hate)\b")
_EXCHANGED = pattern(r"\b(?:ditched|swapped|replaced|traded) .* (?:for|with) |\binstead of .*\bnow\b")
_RENAMES = pattern(r"\b(?:renamed|names?|named|called)\b")
NAMING = pattern(
    r"name|\bcall|\bby\b|known as|\b(?:i['’]?m|i am|it['’]?s|it is|is) (?:now )?\w+(?: \w+)?(?: now)?$"
)
_WHEREABOUTS = pattern(r" (?:on|in|at|off) ")
_REASON = pattern(r", | (?:because|since|as|so|and|but|after all) ")
_A_STATE = pattern(r"(?:(?:am|is|are|['’]?[ms]) )?(?:\w+ly )?(\w+(?:ic|nt|id|ed|ve)) (?:to|of|by|about|in) ")
# Verbs of which a second name takes the place of the first. One may speak French and German.
_ONE_NAME = {verb for verb, _ in meanings.RELATIONS} - meanings.ROLES | grammar.stemmed(
    "use track take teach"
)
_ACQUIRED = grammar.stemmed("buy adopt join start begin take sign work play")
_UNQUALIFIED = grammar.words("called named daily most twice")


class Verdict(NamedTuple):
    strength: float
    """From 1 it is sure. Among sure verdicts the strongest is the fact that was meant."""
    text: str | None = None
    """The old text with the new value in it. None if the statement itself takes its place."""


UNSURE = Verdict(0.5)


@dataclass(frozen=True, repr=False)
class Pair:
    """One part of a known fact, and a statement that may change it."""

    old: Proposition
    was: Sense
    said: Said
    attribute: str
    """The one that both give, if any."""

    @property
    def new(self) -> Proposition:
        return self.said.claim

    @cached_property
    def likeness(self) -> float:
        return self.said.sense.likeness(self.was)

    @property
    def denies_something_else(self) -> bool:
        """As "My laptop doesn't charge any more" does, of "My laptop is a Dell"."""
        verb = self.new.verb
        return bool(_DENIED.search(self.new.text) and verb and verb not in self.old.words | meanings.LIGHT)

    @property
    def leaves_it_true(self) -> bool:
        said = self.said
        return said.is_an_errand or self._outlasts_it() or (said.ends and self._ends_only_a_part())

    def verdict(self) -> Verdict | None:
        said = self.said
        ways = [_another_value, _another_attribute, _from_and_to, _moved, _gone, _contradicted, _same_frame]
        if self.was.of("ending") > 0.5 and not self.attribute and cues(self.old.text) & {"ENDED", "NOT"}:
            # "I sold the Skoda" is not ended by more news of the Skoda.
            ways = [_contradicted]
        if self.leaves_it_true:
            return None
        if self._is_an_event():
            ways = [_another_value] if said.corrects else []
        verdicts = [verdict for way in ways if (verdict := way(self))]
        if not verdicts:
            return None
        best = max(verdicts, key=lambda verdict: (verdict.text is not None, verdict.strength))
        plain = said.plainness == Plainness.PLAIN or (said.holds_now and self._is_a_birthday())
        if plain and (best.text or not (said.passing or self._may_be_another_move())):
            return best
        if said.holds_now and said.is_bare_ending and _contradicted(self):
            return best
        rivals = best.text or (self.attribute in ONE_AT_A_TIME and _another_attribute(self))
        return UNSURE if (said.plainness and best.strength >= 1) or (rivals and said.holds_now) else None

    def _ends_only_a_part(self) -> bool:
        """As "I sold the Volvo's tyres" and "I no longer drive it on motorways" do, of "I drive a Volvo"."""
        old, new = self.old, self.new
        rest = _REASON.split(new.text[new.verb_end :].replace("’", "'"))[0]
        owned = words_of(rest.partition("'s ")[2])
        if owned and not owned & old.words:
            return True
        if not _DENIED.search(new.text) or not words_of(rest) & old.words:
            return False
        visits = self.was.attribute == "home" and " go " in new.text
        return visits or bool(words_of(rest) - old.words - GENERIC - meanings.LIGHT)

    def _outlasts_it(self) -> bool:
        """To be rid of the walnuts is not to stop being allergic to them."""
        state = _A_STATE.match(self.old.text[self.old.subject_end :].lstrip())
        return state is not None and not self.was.attribute and not words_of(state[1]) & self.new.words

    def _may_be_another_move(self) -> bool:
        """As "We moved to Teams" and "I moved to Python from Java" are, beside "I live in Cardiff"."""
        former = [name for name in self.new.names if name.before == "from"]
        unknown = any(not words_of(name.text) & self.old.words for name in former)
        home = self.was.attribute == "home" and not self.said.ends
        unplaced = home and (not self.attribute or self.said.may_move_to_no_place)
        return unplaced or (unknown and " to " in self.new.text and not self.said.sense.attribute)

    def _is_an_event(self) -> bool:
        """What once happened can be misreported, but no later news changes it."""
        gone = self.said.ends and self.old.verb in _ACQUIRED
        return is_an_event(self.old, self.was) and not (self.attribute or gone)

    def _is_a_birthday(self) -> bool:
        ages = [value.key for side in (self.old, self.new) for value in side.quantities]
        return (
            self.attribute == "age"
            and len(ages) == 2
            and ages[0].isdigit()
            and ages[1] == str(int(ages[0]) + 1)
        )


def is_an_event(fact: Proposition, sense: Sense) -> bool:
    """It tells of something that happened, other than a change, which would hold until the next."""
    opening = fact.text[: fact.verb_end].lower()
    is_a_state = re.search(r"\b(?:is|are|am|got)\b|['’][sm]\b", opening)
    return is_past(opening.rpartition(" ")[2]) and not is_a_state and sense.of("change", "ending") <= 0.3


def _another_value(pair: Pair) -> Verdict | None:
    """The same thing, with another number, day or time."""
    old, new = pair.old, pair.new
    text = swapped(old.text, old.quantities, new.quantities)
    if text is None:
        return None
    same_subject = new.has_subject_of(old)
    if pair.attribute == "age" and (same_subject or (new.subject is None and not old.subject)):
        return Verdict(3, text)
    ours = new.topic - ({new.verb} if pair.said.sense.of("change") > 0.3 else set())
    if re.search(r"(?i)\w (?:my|our|the(?= \w+ (?:up|down) )) ", new.text) and not same_subject:
        # In "The GP upped my dose" the subject is only who did it.
        ours -= new.named_subject
    elif not same_subject and new.named_subject - old.words:
        return None
    shared = ours & old.topic or (old.named_subject if same_subject and not ours else frozenset())
    if not shared or (old.subject and not same_subject and not old.subject & new.words):
        return None
    if old.owner and not old.owner & new.words and new.named_subject - old.named_subject:
        return None
    missing = old.topic - shared - old.named_subject
    if ours - shared and (missing or shared <= old.named_subject):
        return UNSURE if pair.likeness > 0.7 else None
    return Verdict(2 + len(shared) / len(old.topic | shared), text)


def _another_attribute(pair: Pair) -> Verdict | None:
    """Another home, job or car. An ending must name this one, or none."""
    old, new = pair.old, pair.new
    # "New address: 5 Mill Lane" is the speaker's.
    theirs = new.subject is None and not old.who and not re.search(r"(?i)^s?he\b|['’]s |\bis\b", new.text)
    if pair.attribute in ("", "age") or not (new.is_about(old) or theirs):
        return None
    # "My manager met Helen" and "My manager is on holiday" name no other manager.
    acts = (new.verb and new.verb not in meanings.CHANGING) or _WHEREABOUTS.match(new.text[new.verb_end :])
    if pair.attribute == "boss" and new.subject and new.subject <= GENERIC and acts:
        return None
    # To an embedder any capitalised word looks a little like a name.
    if pair.attribute == "name" and not NAMING.search(new.text):
        return None
    if pair.said.ends and not re.search(r"(?i)\b(?:and|for an?|to an?) ", new.text):
        named = new.head - GENERIC - meanings.LIGHT
        return Verdict(1.5) if named & old.words or not (named or pair.denies_something_else) else None
    if not new.words - old.words - {new.verb}:
        return None
    # A role has no name to tell it by, so both must plainly be one.
    vague = (
        pair.attribute == "role"
        and not (pair.was.attribute and pair.said.sense.attribute)
        and pair.likeness < 0.3
    )
    return UNSURE if vague else Verdict(2)


def _from_and_to(pair: Pair) -> Verdict | None:
    """It names the old value and the new, and says of what: "Refunds have passed from Sam to Lee"."""
    old, new = pair.old, pair.new
    names = {value.before: value for value in new.names}
    was, now = names.get("from"), names.get("to")
    if not (was and now) or not _unnamed(old) & (new.topic - words_of(was.text)):
        return None
    if (
        new.subject
        and new.verb_end
        and not new.subject & old.words
        and not re.match(r"(?i)(?:our|the) ", new.text)
    ):
        return UNSURE if " taken over" in new.text else None
    text, count = re.subn(rf"\b{re.escape(was.text)}(?: [A-Z][\w-]*)*", lambda _: now.text, old.text, count=1)
    return Verdict(2 + pair.likeness, text) if count else None


def _moved(pair: Pair) -> Verdict | None:
    """Something was moved or renamed: "We moved the shop to Quay Street", of "My shop is on Fore Street"."""
    old, new = pair.old, pair.new
    if pair.said.ends or " to " not in new.text:
        return None
    itself = new.text.lower().startswith(("the ", "our ", "my ")) and new.verb in meanings.CHANGING
    owned = itself and new.subject and not old.subject and _has(old, new.subject) and not pair.was.attribute
    if not owned and (not old.subject or old.verb or not new.head or not new.head <= old.named_subject):
        return None
    same_kind = bool(_RENAMES.search(old.text)) == bool(_RENAMES.search(new.text))
    text = swapped(old.text, old.names, new.names) if same_kind else None
    return Verdict(2, text) if text else None


def _gone(pair: Pair) -> Verdict | None:
    """It names what has gone: "I sold the Skoda", "from Vim to Emacs", "Clover died"."""
    old, new, said = pair.old, pair.new, pair.said
    if not _names_the_old(pair):
        return None
    # "I don't work in Leeds" leaves "I live in Leeds" alone.
    if pair.denies_something_else and (not new.head or (not pair.attribute and pair.likeness < 0.65)):
        return None
    attributes = {pair.was.attribute, said.sense.attribute}
    if "home" in attributes and attributes - {"home", ""}:
        return None
    # One may still like what one has given up.
    outlasts = old.verb in meanings.ATTITUDES and not _FEELS.search(new.text)
    sure = said.corrects or said.is_final or contradiction(old.text, new.text)
    return Verdict(2 + pair.likeness) if sure and not outlasts else UNSURE


def _names_the_old(pair: Pair) -> bool:
    old, new, ends = pair.old, pair.new, pair.said.ends
    gone = [words_of(phrase) for phrase in _FORMER.findall(new.text)]
    if ends:
        # With no object it is the subject that has gone, as in "Sam and I broke up", or else the verb.
        gone += [new.head] if new.head else [words_of(new.text[: new.subject_end]), frozenset([new.verb])]
        gone += [words_of(name.text) for name in new.names if new.head and new.head <= GENERIC]
    gone = [words - GENERIC or words for words in gone if words]
    if new.subject is None and new.verb_end:
        # Nobody knows who "they" are.
        return False
    if new.is_about(old) or new.subject is None or (" me off " in new.text and not old.subject):
        vanished = ends and bool(new.subject) and not new.head
        return vanished or any(_has(old, words) and not words <= old.named_subject for words in gone)
    if not new.subject:
        # "We lost Clover", of "Clover is my rabbit".
        if any(words <= (old.subject or frozenset()) for words in gone):
            return True
        # "Sam and I broke up", of "My partner is Sam".
        named = {word for name in old.names for word in words_of(name.text)}
        related = pair.attribute or _EXCHANGED.search(new.text)
        return bool(related) and any(words <= named for words in gone)
    # "Clover died", of "I have a rabbit called Clover". "Globex closed" may be about the day.
    their_own = pair.was.attribute in ("home", "employer") and " me " not in new.text
    return ends and not (their_own or new.owner or new.head - GENERIC) and _has(old, new.subject)


def _has(old: Proposition, words: frozenset[str]) -> bool:
    """Whether it has all those words, and not just to qualify another: coffee is no coffee shop."""
    if not words <= old.words:
        return False
    tokens = old.text[old.verb_end :].split()
    last = max((at for at, token in enumerate(tokens) if words_of(token) & words), default=len(tokens))
    if last + 1 >= len(tokens) or not tokens[last].islower() or tokens[last].endswith(","):
        return True
    following = tokens[last + 1]
    return not words_of(following) - GENERIC or following in _UNQUALIFIED or following.endswith("ly")


def _contradicted(pair: Pair) -> Verdict | None:
    return Verdict(2.5) if contradiction(pair.old.text, pair.new.text) else None


def _same_frame(pair: Pair) -> Verdict | None:
    """Much the same sentence, with something else in it."""
    old, new, likeness = pair.old, pair.new, pair.likeness
    if pair.said.ends or not new.is_about(old) or not new.topic - old.words or not old.words - new.words:
        return None
    same_verb = new.verb == old.verb or new.verb in meanings.CHANGING
    same_use = bool(_unnamed(old) & _unnamed(new))
    instead = re.search(r"(?i)\binstead\b|\bswitch|\bmigrat", new.text) is not None
    one_of_a_kind = bool(old.subject) and not old.verb and not old.named_subject & meanings.SEVERAL
    if (instead or one_of_a_kind or old.verb in _ONE_NAME) and likeness > (0.35 if same_use else 0.45):
        places = [{value.before for value in side.names} for side in (old, new)]
        in_its_place = bool(places[0] & places[1]) and (same_verb or same_use)
        moved = same_use and "to" in places[1] and bool(places[0]) and new.verb in meanings.CHANGING
        if (in_its_place or moved) and not (
            _unnamed(old) - new.words - {old.verb} and _unnamed(new) - old.words - {new.verb}
        ):
            text = swapped(old.text, old.names, new.names)
            return Verdict(1.5, text) if text and new.topic - words_of(text) <= {new.verb} else Verdict(1.2)
    chosen = "favourit" in old.named_subject or (old.verb == "prefer" and likeness > 0.6)
    if same_verb and (chosen or (instead and likeness > 0.45)):
        return Verdict(1.2)
    return UNSURE if same_verb and likeness > 0.6 else None


def _unnamed(claim: Proposition) -> frozenset[str]:
    named = {word for value in claim.values for word in words_of(value.text)}
    return claim.topic - named - claim.named_subject
