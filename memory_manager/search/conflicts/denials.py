"""One claim denies what the other affirms."""

from memory_manager.search.conflicts import meanings
from memory_manager.search.conflicts.claims import SELF, Claim
from memory_manager.search.conflicts.terms import Term

_ANY_VERB = frozenset(("use", "do", "have", "be", "includ"))
_USING = meanings.LIGHT | meanings.EATING | {"add", "want", "book", "write"}
_WHEN = frozenset(("last", "ago", "yesterday", "today", "week", "month", "year", "earlier"))


def denial(old: Claim, new: Claim) -> str | None:
    if not same_subject(old, new):
        return None
    if old.negated == new.negated:
        return "value" if not old.negated and (_breaks_diet(old, new) or _breaks_diet(new, old)) else None
    negative, positive = (old, new) if old.negated else (new, old)
    if negative.ended:
        # Having once stopped, or once done, something says little against a later fact.
        return "change" if (negative is new or not negative.past) and _ends(negative, positive) else None
    if positive.past and positive.verb != negative.verb:
        return None
    if not _denies(negative, positive):
        return None
    return "change" if new.changed else "negation"


def same_subject(one: Claim, other: Claim) -> bool:
    """Equal subjects, or one name that is part of the other: "Dana" and "Dana Ortiz"."""
    if one.subject == other.subject:
        return True
    shorter, longer = sorted((one, other), key=lambda claim: len(claim.subject))
    subject = [term for term in longer.terms if term.in_subject]
    return (
        bool(shorter.subject)
        and shorter.subject < longer.subject
        and all(term.kind == "name" and term.phrase == subject[0].phrase for term in subject)
    )


def widened(terms: list[Term]) -> set[str]:
    """The terms' keys, and everything that they are a kind of."""
    keys = set()
    for term in terms:
        key: str | None = term.key
        while key is not None:
            keys.add(key)
            key = meanings.WIDER.get(key)
    return keys


def _denies(negative: Claim, positive: Claim) -> bool:
    """Whether the affirmation is a case of what is denied: "no pets" and "has a dog", but not the reverse."""
    denied = {term.key for term in negative.terms if not term.in_subject}
    if negative.verb in _ANY_VERB and (negative.verb != "have" or positive.verb in meanings.LIGHT):
        denied.discard(negative.verb)
        if negative.verb != "use" and positive.verb not in meanings.LIGHT | denied | {"own"}:
            return False
    elif positive.verb != negative.verb and positive.verb not in ("be", "have"):
        return False
    if negative.verb == "use" and positive.verb not in _USING:
        return False
    affirmed = [term for term in positive.terms if not term.in_subject]
    if not denied or not denied <= widened(affirmed):
        return False
    # What is denied must be the point of the affirmation, not a word that qualifies it: "dog allergy".
    return not any(
        term.key in denied and after.phrase == term.phrase and after.kind == "word" and _qualifies(term, after)
        for term, after in zip(affirmed, affirmed[1:], strict=False)
        if after.key not in denied
    )


def _qualifies(term: Term, after: Term) -> bool:
    return term.kind != "verb" and after.word not in ("every", "each", "named", "called", "regularly")


def _ends(ending: Claim, state: Claim) -> bool:
    if state.past or (state.verb in meanings.ATTITUDES - {"want"} and state.verb != ending.verb):
        return False
    gone = {
        term.key
        for term in ending.objects
        if term.word not in _WHEN and term.kind != "date" and term.preposition not in ("in", "for", "to", "after")
    }
    if ending.past:
        return gone | {ending.verb} <= state.keys | {"be", "have"}
    held = widened([term for term in state.terms if not term.in_subject])
    if gone <= meanings.CONTRACTS and not held.isdisjoint(meanings.ENDS.get(ending.verb, ())):
        return True
    if not gone:
        # "The picnic was cancelled" ends its date.
        return ending.verb == "cancel" and any(term.kind == "date" for term in state.objects)
    gone -= {"job", SELF} if state.verb == "work" else set()
    specific = gone - meanings.CONTRACTS - meanings.LIGHT
    return (specific or gone) <= held and (bool(gone) or state.verb == "work")


def _breaks_diet(diet: Claim, meal: Claim) -> bool:
    if diet.past or meal.past or meal.verb not in meanings.EATING:
        return False
    if diet.verb == "be":
        barred = {food for term in diet.objects for food in meanings.DIETS.get(term.key, ())}
        if "allerg" in diet.keys and meal.verb in ("eat", "drink"):
            barred = {term.key for term in diet.objects if term.preposition == "to"}
        substitute = not meal.keys.isdisjoint([*meanings.DIETS, "plant", "oat", "soy", "almond", "free"])
        return not substitute and not barred.isdisjoint(widened(meal.objects))
    return False
