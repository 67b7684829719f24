"""Two claims that put different names or places where only one fits."""

from memory_manager.search.conflicts import grammar, meanings
from memory_manager.search.conflicts.alignment import Side
from memory_manager.search.conflicts.claims import SELF, Claim
from memory_manager.search.conflicts.places import is_place, may_overlap
from memory_manager.search.conflicts.terms import Term

# These follow "has" too, since "reports to Diego" is read as "has manager Diego".
_PEOPLE = grammar.stemmed("manager spouse")
# Attributes that are as often described as named: "Ben's manager is supportive".
_DESCRIBED = _PEOPLE | grammar.stemmed("job employer owner plan")


def rival_holder(first: Side, second: Side) -> str | None:
    """Two people in a role that only one can hold: "Priya is on call for billing", "Tom is"."""
    sides = first, second
    if any(len(side.of_kind("name")) < len(side.own) or side.places > 1 for side in sides):
        return None
    holders = [side for side in sides if side.own[0].in_subject]
    return "name" if holders and all(map(_holds_sole_role, holders)) else None


def _holds_sole_role(side: Side) -> bool:
    claim, objects = side.claim, side.claim.objects
    if not objects or claim.subject != {term.key for term in side.own}:
        return False
    definite = objects[0].determiner == "the" or any(term.determiner == "'s" for term in objects)
    if claim.verb == "be" and definite and not objects[0].preposition:
        return claim.keys.isdisjoint(meanings.SEVERAL)
    if claim.keys.isdisjoint(meanings.ROLES) or objects[0].determiner in grammar.INDEFINITE:
        return False
    return definite or claim.verb not in ("own", "run")


def rival_in_relation(first: Side, second: Side) -> str | None:
    """Another value where the verb allows one: "lives in", "works at", "is written in"."""
    old, new = first.claim, second.claim
    one, other = first.own[0], second.own[0]
    reason = _relation(old, one)
    moved = new.changed and new.verb in meanings.CHANGING and other.preposition == "to"
    renamed = one.kind == other.kind == "name" and first.places == second.places == 1 and one.preposition
    if reason is None and renamed and new.changed and old.verb not in meanings.ATTITUDES:
        # "Now teaches at Harrow" and "the repo moved to GitLab" say themselves that the old value is gone.
        same_way = old.verb == new.verb and one.preposition == other.preposition
        return "change" if same_way or (moved and old.verb == "be" and not old.is_about_someone) else None
    if reason is None or not (moved or one.preposition == other.preposition):
        return None
    if one.preposition == "as":
        return reason
    if not (_is_one_value(first) and _is_one_value(second)):
        return None
    both_places = is_place(first.name) and is_place(second.name)
    if moved and reason != "name" and (old.keys & new.keys) <= old.subject | {SELF}:
        # Nothing but the subject says what moved.
        placed = both_places or (old.verb == "be" and not old.is_about_someone and other.kind == "name")
        return "place" if placed and not may_overlap(first.name, second.name) else None
    if old.verb == "be" and one.preposition != "from" and old.objects[0].phrase == one.phrase:
        # A person is in many places over time, and a report is in German.
        named = old.is_about_someone
        if not old.subject or meanings.is_classed(one.key, other.key) or (named and not both_places):
            return None
    if old.verb in meanings.PLAIN_VALUED:
        return reason
    if (
        old.verb == "work"
        and reason == "place"
        and not all(is_place(side.name[:1]) for side in (first, second))
    ):
        return None
    if not all(side.of_kind("name", "address") or is_place(side.name) for side in (first, second)):
        return None
    return None if reason == "place" and may_overlap(first.name, second.name) else reason


def _relation(claim: Claim, value: Term) -> str | None:
    if any(term.word == "going" for term in claim.terms):
        return None
    earlier = [term for term in claim.terms if not term.in_subject and term.phrase < value.phrase]
    nearest = earlier[-1].key if earlier else claim.verb
    if value.preposition == "at" and nearest in meanings.JOBS:
        return "name"
    if any(term.word in ("called", "named") for term in claim.objects) and claim.verb in ("prefer", "like"):
        return "name"
    governors = (nearest,) if claim.verb == "be" else (claim.verb, nearest)
    return next(filter(None, (meanings.RELATIONS.get((key, value.preposition)) for key in governors)), None)


def _is_one_value(side: Side) -> bool:
    """One phrase, or names in a row such as "Portland, Oregon"."""
    start = side.own[0]
    return not side.of_kind("date") and all(
        term.phrase == start.phrase or (term.kind, term.preposition) == ("name", start.preposition)
        for term in side.own
    )


def rival_attribute(first: Side, second: Side) -> str | None:
    """Another value for something that one has one of: "Ben's manager is", "my timezone is"."""
    old, new = first.claim, second.claim
    one, other = first.own[0], second.own[0]
    if old.verb not in ("be", "have") or one.preposition or other.preposition not in ("", "to"):
        return None
    if new.verb not in meanings.CHANGING | {"be", "have"} or not old.keys.isdisjoint(meanings.SEVERAL):
        return None
    attribute = {
        term.key
        for term in old.terms
        if term.key in new.keys
        and (term.in_subject or term.key in _PEOPLE)
        and (term.kind == "word" or term.key in meanings.ATTRIBUTES or term.determiner == "'s")
    }
    if not attribute:
        return None
    single = not attribute.isdisjoint(meanings.ATTRIBUTES)
    named = [bool(side.of_kind("name", "address", "number")) for side in (first, second)]
    if not any(named):
        plain = old.verb == "be" and second.places == 1 and attribute.isdisjoint(_DESCRIBED)
        return "value" if single and plain else None
    # "My car is a Honda" and "is Japanese" answer different questions.
    if not all(named) or (not single and meanings.is_classed(one.key) != meanings.is_classed(other.key)):
        return None
    if is_place(first.name) and is_place(second.name):
        return None if may_overlap(first.name, second.name) else "place"
    return "name" if one.kind == other.kind == "name" else "value"
