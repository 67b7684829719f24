"""One claim denies, or ends, what the other affirms."""

from itertools import pairwise

from memory_manager.search.conflicts import grammar, meanings
from memory_manager.search.conflicts.alignment import same_subject, widened
from memory_manager.search.conflicts.claims import Claim

# Denying one of these denies its object: "doesn't have a dog", "avoid jargon".
_EMPTY_VERBS = grammar.stemmed("use do have be include")
_USING = (meanings.LIGHT | meanings.EATING | grammar.stemmed("add want book write")) - {"be"}
_WHEN = grammar.words("last ago yesterday today week month year earlier")
_AFTER_NOUN = grammar.words("every each named called regularly")
_SUBSTITUTES = grammar.stemmed("plant oat soy almond free") | meanings.DIETS.keys()
_MOST_DETAILS = 3


def denial(old: Claim, new: Claim) -> str | None:
    # Word for word the same but for "not": this holds however the sentences were parsed.
    if old.negated != new.negated and old.gist[1:] == new.gist[1:] and not (old.ended or new.ended):
        return "change" if new.changed else "negation"
    if not same_subject(old, new):
        return None
    if old.negated == new.negated:
        return "value" if not old.negated and (_breaks_diet(old, new) or _breaks_diet(new, old)) else None
    negative, positive = (old, new) if old.negated else (new, old)
    if len(positive.objects) > len(negative.objects) + _MOST_DETAILS:
        return None
    if negative.ended and not negative.past:
        return "change" if _ends(negative, positive) else None
    # What used to be so may be so again, and an event is denied only by its own verb.
    if (negative.ended and negative is old) or (positive.past and positive.verb != negative.verb):
        return None
    if (negative.ended and positive.past) or not _denies(negative, positive):
        return None
    return "change" if new.changed or new.ended else "negation"


def _denies(negative: Claim, positive: Claim) -> bool:
    """Whether the affirmation is a case of what is denied: "no pets" and "has a dog", but not the reverse."""
    denied = {term.key for term in negative.terms if not term.in_subject}
    if negative.verb in _EMPTY_VERBS:
        denied.discard(negative.verb)
        verbs = _USING if negative.verb == "use" else meanings.LIGHT | denied | {"own"}
    else:
        verbs = frozenset((negative.verb, "be", "have"))
    affirmed = [term for term in positive.terms if not term.in_subject]
    if positive.verb not in verbs or not denied or not denied <= widened(affirmed):
        return False
    # What is denied must be the point of the affirmation, not a word that qualifies it: "a car seat".
    return not any(
        term.key in denied and after.key not in denied and after.word not in _AFTER_NOUN
        for term, after in pairwise(affirmed)
        if term.kind != "verb" and after.kind == "word" and after.phrase == term.phrase
    )


def _ends(ending: Claim, state: Claim) -> bool:
    if state.past or state.verb == ending.verb or state.verb in meanings.ATTITUDES - {"want"}:
        return False
    gone = {
        term.key
        for term in ending.objects
        if term.word not in _WHEN and term.kind != "date" and term.preposition not in ("in", "for", "after")
    }
    held = widened([term for term in state.terms if not term.in_subject])
    if gone <= meanings.CONTRACTS and not held.isdisjoint(meanings.ENDS.get(ending.verb, ())):
        return True
    if not gone:
        # "The picnic was cancelled" ends its date.
        return ending.verb == "cancel" and any(term.kind == "date" for term in state.objects)
    if state.verb == "work":
        gone.discard("job")
    return (gone - meanings.CONTRACTS - meanings.LIGHT or gone) <= held


def _breaks_diet(diet: Claim, meal: Claim) -> bool:
    if diet.verb != "be" or diet.past or meal.past or meal.verb not in meanings.EATING:
        return False
    if (meal.verb == "have" and meal.keys.isdisjoint(meanings.MEALS)) or not meal.keys.isdisjoint(
        _SUBSTITUTES
    ):
        return False
    barred = {food for term in diet.objects for food in meanings.DIETS.get(term.key, ())}
    if "allerg" in diet.keys and meal.verb in ("eat", "drink"):
        barred = {term.key for term in diet.objects if term.preposition == "to"}
    return not barred.isdisjoint(widened(meal.objects))
