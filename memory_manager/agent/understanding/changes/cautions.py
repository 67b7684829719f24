"""Where the judge is known to err: what stops its guess, and what turns it into a question."""

from memory_manager.agent.understanding import references
from memory_manager.agent.understanding.changes.answers import is_bare
from memory_manager.agent.understanding.changes.evidence import Pair
from memory_manager.agent.understanding.changes.news import News
from memory_manager.agent.understanding.changes.propositions import GENERIC, Proposition
from memory_manager.agent.understanding.changes.signs import Plainness, Said
from memory_manager.agent.understanding.changes.swaps import renamed, requantified
from memory_manager.agent.understanding.vocabulary import cues
from memory_manager.search.conflicts import contradiction
from memory_manager.search.conflicts.places import is_place

_CHATTY = 24


def hints_at_a_change(old: Proposition, news: News, *, by_names: bool = True) -> bool:
    """Without some such sign, what reads much like a known fact only says it again, or adds to it."""
    clauses = (news.whole, *news.clauses)
    if news.whole.corrects or any(said.sense.of("change", "ending", "wrong") > 0.3 for said in clauses):
        return True
    fresh = {value.kind for said in news.clauses for value in said.claim.values if value.text not in old.text}
    mentioned = [said for said in news.clauses if said.claim.words & old.topic]
    names = [name for name in old.names if by_names and name.text in news.text]
    rivals = {value.kind for value in (*old.quantities, *names)}
    denied = any("NOT" in cues(said.text) or said.plainness == Plainness.PLAIN for said in mentioned)
    return bool(fresh & rivals) or denied or any(contradiction(old.text, said.text) for said in clauses)


def leaves_it_true(old: Proposition, said: Said) -> bool:
    """As a partial stop does, and "Zara's cousin is 6 now" of Zara's age."""
    new = said.claim
    if not new.words & old.words and (is_bare(said.text) or is_someone_else(old, new)):
        return True
    if _is_another_persons(old, new):
        return True
    theirs = new.owner & old.named_subject and new.subject and not new.subject & (old.words | GENERIC)
    same_frame = not (old.verb or new.verb or old.owner)
    return bool(theirs and same_frame) or Pair(old, said.senses(old.text), said, "").leaves_it_true


def casts_doubt(old: Proposition, news: News, bearing: News, core: Said, *, certain: bool) -> bool:
    """Whether to ask, though the judge finds it likely. `bearing` is the part about `old`, around `core`."""
    # Chatter, or a fact that is not about them, gives way unasked only to a value that fits in it.
    loose = news.text.count(" ") > _CHATTY or not cues(old.text) & {"I", "MY", "ME"}
    oblique = (
        not hints_at_a_change(old, bearing, by_names=False) or news.is_of_something_of(old) or core.goes_on
    )
    return (
        not _shows_a_change(bearing)
        # These signs are read off one clause, and news that takes several has more to go on.
        or (oblique and not (certain and len(bearing.told) > 1))
        or (loose and not (requantified(old.text, bearing) or renamed(old.text, bearing)))
        or is_someone_else(old, core.claim)
        or _measures_something_else(old, bearing)
        or _is_of_another(old, bearing)
        or _is_of_another_kind(old, news)
    )


def _shows_a_change(news: News) -> bool:
    """A plain "I live in Porto" does not. It may be a slip, or a second home."""
    return any(said.corrects or said.plainness or said.sense.of("fact") < 0.6 for said in news.clauses)


def is_someone_else(old: Proposition, new: Proposition) -> bool:
    return not new.named_subject & old.words and references.is_a_person(new.text[: new.subject_end])


def _is_another_persons(old: Proposition, new: Proposition) -> bool:
    """A number of someone whom the fact does not name: "My sister's rent is 1500", of their own rent."""
    strangers = new.named_subject - old.words
    named = any(map(references.is_a_person, strangers))
    return named and bool(old.quantities and new.quantities and new.named_subject & old.words)


def _measures_something_else(old: Proposition, news: News) -> bool:
    """As "Theo is 4 feet tall" does, of "Theo is 9": its number has no place in the fact."""
    kinds = {value.kind for value in old.quantities if value.text not in news.text}
    return any(value.kind in kinds for value in news.whole.claim.quantities) and not requantified(
        old.text, news
    )


def _is_of_another(old: Proposition, news: News) -> bool:
    """The same said of another subject: "Incubator C is kept at 28", of Incubator A."""
    claims = [said.claim for said in news.clauses]
    alike = all(new.subject and new.verb == old.verb and not new.is_about(old) for new in claims)
    return bool(old.subject) and alike and not any(value.text in news.text for value in old.values)


def _is_of_another_kind(old: Proposition, news: News) -> bool:
    """As "I've moved to Vodafone" is, beside a home with which it shares no word."""
    attribute = news.senses(old.text).attribute
    named = old.topic & news.whole.claim.words or any(
        is_place(name.key.split()) for name in news.whole.claim.names
    )
    given = {said.sense.attribute for said in (news.whole, *news.clauses)}
    unplaced = attribute == "home" and any(said.may_move_to_no_place for said in news.clauses)
    return attribute in ("home", "employer") and not named and (attribute not in given or unplaced)
