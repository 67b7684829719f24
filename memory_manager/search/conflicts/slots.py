"""Two claims agree except in one slot. Whether that is a conflict depends on the kind of slot."""

from memory_manager.search.conflicts.alignment import Side, align
from memory_manager.search.conflicts.choices import (
    are_alternatives,
    are_opposites,
    ranking,
    reverses_preference,
)
from memory_manager.search.conflicts.claims import Claim
from memory_manager.search.conflicts.names import rival_attribute, rival_holder, rival_in_relation
from memory_manager.search.conflicts.quantities import rival_quantity

_QUANTITIES = frozenset(("number", "date", "currency"))
_LONGEST_VALUE = 4


def rival_value(old: Claim, new: Claim) -> str | None:
    if old.negated or new.negated or old.past != new.past:
        return None
    if old.subject != new.subject and old.keys.isdisjoint(new.keys):
        return None
    # Someone's own name is no rival to that of "a cat named Joey".
    if ("name" in old.subject) != ("name" in new.subject) and "have" in (old.verb, new.verb):
        return None
    if reverses_preference(old, new):
        return "value"
    if old.verb == "prefer" and ranking(old)[0] == ranking(new)[0]:
        return None
    first, second = align(old, new)
    if not first.own or not second.own:
        return None
    if all(term.kind in _QUANTITIES for term in first.own + second.own):
        # Two events can both have happened, so the past conflicts only over how things stood.
        return None if old.past and old.verb not in ("be", "have", "cost") else rival_quantity(first, second)
    if old.past or max(len(first.own), len(second.own)) > _LONGEST_VALUE:
        return None
    reason = rival_holder(first, second) or _rival_object(first, second)
    return "change" if reason == "value" and new.changed else reason


def _rival_object(first: Side, second: Side) -> str | None:
    if any(term.in_subject for term in first.own + second.own):
        return None
    if are_opposites(first, second):
        return "value"
    for side in (first, second):
        if side.of_kind("verb") or side.places > 2 or side.own[0].kind in ("date", "currency"):
            return None
    if reason := rival_in_relation(first, second):
        return reason
    if first.places > 1:
        return None
    if reason := rival_attribute(first, second):
        return reason
    return "value" if second.places == 1 and are_alternatives(first, second) else None
