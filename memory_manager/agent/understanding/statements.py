"""Whether a passage is a fact worth keeping, and where it belongs."""

from datetime import datetime

from memory_manager.agent.understanding import commands
from memory_manager.agent.understanding.changes.propositions import read
from memory_manager.agent.understanding.changes.signs import FOR_A_WHILE
from memory_manager.agent.understanding.dates import dated, end_of, while_in
from memory_manager.agent.understanding.examples import CONCEIVABLE, Sense, Senses
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.intents import Statement
from memory_manager.agent.understanding.patterns import traits_of
from memory_manager.agent.understanding.sentences import LONGEST, as_fact, pattern, quotes_speech
from memory_manager.agent.understanding.vocabulary import opens_with_the_speaker, words_of
from memory_manager.domain.types import DEFAULT_CATEGORY, Lifetime, Scope

LONGEST_FACT = 300

_LASTING_FROM, _PLAINLY = 0.5, 0.95
_EXAMPLES_SHARE, _NEVER = 0.35, 0.01
CATEGORIES = {"about": "About you", "taste": "Preferences", "style": "Preferences", "project": "Projects"}
_TODAY = pattern(r"\b(?:today|tonight|this week(?:end)?|right now|for now)\b")
_NOT_THEIRS = pattern(r"(?:if|unless|what if|i wish|you (?:said|say|told|mentioned|think))\b")
_SOMEONE = pattern(r"(?:s?he|his|her)s?\b")
_ENDS_TODAY = pattern(r"\b(?:today|tonight)\W*$")
_FOR_NOW = pattern(r"(?:i|we)(?:['’]?m|['’]re| am| are) ")
_UPCOMING = pattern(r"\b(?:will|going to)\b|['’]ll\b")


def is_fact(text: str, passage: Passage, senses: Senses) -> bool:
    """`text` is the passage, or a part of it, made readable alone."""
    if len(text) > LONGEST_FACT or quotes_speech(text) or _NOT_THEIRS.match(text):
        return False
    if " " not in text and text.isascii():
        return False
    sense = senses(text)
    if sense.vector is None:
        return not passage.request and traits_of(text.rstrip(".!")) is not None
    if not sense.english:
        return not passage.request and sense.lasting >= 0.5
    # A request is kept only as a rule for replies: "Always show your working".
    wanted = not passage.request or (sense.category == "style" and sense.lasting > CONCEIVABLE)
    plain = sense.lasting > 0.95 and sense.attribute == "name" and not passage.request
    return plain or (wanted and _lasting(text, passage, senses) >= _LASTING_FROM)


def _lasting(text: str, passage: Passage, senses: Senses) -> float:
    context, said = (passage.context, passage.text) if passage.context else (text, text)
    if _SOMEONE.match(said) and not _SOMEONE.match(text) and senses(said).of("fact") > 0.8:
        # Without the name, close reading takes it for talk of someone in a story or a draft.
        context, said = context.replace(said, text), text
    marks, likely = senses.closely(context), senses(text).lasting
    tells = marks.tells(said) if marks else None
    if marks is None or tells is None or (likely <= CONCEIVABLE and not _names_something(text)):
        return likely
    theirs = likely > _PLAINLY and opens_with_the_speaker(text)
    if theirs and tells < 0.5 < marks.most_telling and (alone := senses.closely(text)):
        # Beside news, a second fact is often overlooked.
        tells = alone.tells(text) or 0.0
    yes, no = (
        max(one, _NEVER) ** _EXAMPLES_SHARE * max(other, _NEVER) ** (1 - _EXAMPLES_SHARE)
        for one, other in ((likely, tells), (1 - likely, 1 - tells))
    )
    return float(yes / (yes + no))


def _names_something(text: str) -> bool:
    """As "I prefer B" does not."""
    return any(len(word) > 1 for word in words_of(text) - {read(text).verb})


def statement(text: str, passage: Passage, senses: Senses, now: datetime) -> Statement:
    sense, opening = senses(text), text[:LONGEST]
    traits = traits_of(opening.rstrip(".!")) or {}
    category = CATEGORIES.get(sense.category, DEFAULT_CATEGORY)
    if sense.vector is None:
        personal = passage.asked and opens_with_the_speaker(opening)
        category = traits.get("category", "About you" if personal else DEFAULT_CATEGORY)
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"
    if passage.asked:
        scope = passage.scope or scope
        lifetime = "conversation" if scope == "conversation" else lifetime
    elif traits.get("category") in (category, "Projects"):
        scope, lifetime = traits.get("scope", scope), traits.get("lifetime", lifetime)
    passing = _TODAY.search(text) and sense.of("change", "ending") < 0.3
    if not passage.asked and (passing or (sense.of("fact") < 0.5 and FOR_A_WHILE.search(passage.whole))):
        lifetime = "short"
    until = _until(opening, passage, sense)
    if sense.english and len(text) <= 10 * LONGEST:
        text = dated(text, now, upcoming=sense.of("plan") > 0.3 or _UPCOMING.search(text) is not None)
    return Statement(
        text=as_fact(text),
        category="Preferences" if scope == "account" else category,
        scope=scope,
        lifetime=lifetime,
        expires_at=None if until is None else end_of(until, now),
        asked=passage.asked,
    )


def _until(text: str, passage: Passage, sense: Sense) -> str | None:
    """The words that limit it: an instruction's, or those of a state that says how long it lasts."""
    if passage.until is not None or not _FOR_NOW.match(text):
        return passage.until
    if (ends := commands.scope_in(text)) and ends[0] == "today":
        return ends[1]
    if sense.of("plan", "change") >= 0.4:
        return None
    if passage.asked and not sense.attribute and (today := _ENDS_TODAY.search(text)):
        return today[0]
    # Close reading may have cut its last words off.
    uncut = passage.whole[:LONGEST].partition(",")[0]
    return while_in(uncut if uncut.startswith(text) and " and " not in uncut else text)
