"""Two claims that differ only in a number, a date or a currency."""

from memory_manager.search.conflicts import grammar, meanings
from memory_manager.search.conflicts.alignment import Side, widened
from memory_manager.search.conflicts.claims import Claim
from memory_manager.search.conflicts.terms import Term

_BOUNDS = frozenset(("over", "under", "above", "below", "least", "within"))
_DAYS = frozenset(("weekday", "month", "day", "season", "daypart"))
# Verbs after which a labelled number is a setting: "is in room 4", "runs Postgres 14".
_SETTINGS = meanings.CHANGING | {"be", "run", "use", "live", "wear"}
_ROUNDING = 0.03


def rival_quantity(first: Side, second: Side) -> str | None:
    kinds = {term.kind for term in first.own + second.own}
    if kinds == {"currency"}:
        return None if first.claim.verb in meanings.MANY_VALUED - {"use"} else "currency"
    if kinds == {"date"}:
        return "date" if _dates_clash(first, second) else None
    return "number" if _numbers_clash(first, second) else None


def _numbers_clash(first: Side, second: Side) -> bool:
    ones, others = first.of_kind("number"), second.of_kind("number")
    if len(ones) != 1 or len(others) != 1:
        return False
    # Another date makes it another fact. One side alone may add "a month".
    dates = first.of_kind("date"), second.of_kind("date")
    if all(dates) or any(term.unit != "period" for term in dates[0] + dates[1]):
        return False
    [one], [other] = ones, others
    if one.unit != other.unit or _identifies(one, first.claim) or _identifies(other, second.claim):
        return False
    # 80 kg is 176 lb, though not to the gram.
    return one.scale == other.scale or abs(one.amount - other.amount) > _ROUNDING * one.amount


def _identifies(number: Term, claim: Claim) -> bool:
    """Whether a number says which thing is meant ("invoice 1041") and not how much."""
    place = next(place for place, term in enumerate(claim.terms) if term is number)
    label = [term for term in claim.terms[:place] if term.phrase == number.phrase and term.kind != "currency"]
    priced = any(term.kind == "currency" and term.phrase == number.phrase for term in claim.terms)
    if label and label[-1].word in _BOUNDS:
        return False
    if number.in_subject and (claim.verb or not number.unit):
        return not (priced and number.preposition)
    if claim.verb in ("have", "own") and number.determiner in grammar.INDEFINITE:
        return True
    if not label or number.unit or priced or claim.command:
        return False
    counts = any(term.phrase == number.phrase for term in claim.terms[place + 1 :])
    return not counts and not (claim.verb in _SETTINGS and claim.terms[0].in_subject)


def _dates_clash(first: Side, second: Side) -> bool:
    old, new = first.claim, second.claim
    parts = {term.unit for term in first.own}, {term.unit for term in second.own}
    differing = parts[0] & parts[1]
    if not differing or old.past or any(term.in_subject for term in first.own + second.own):
        return False
    if widened(first.own) & widened(second.own) & {term.key for term in first.own + second.own}:
        return False
    if new.changed:
        return True
    if differing & _DAYS and not old.keys.isdisjoint(meanings.MANY_DATES):
        return False
    if old.verb == "have" and any(term.determiner in grammar.INDEFINITE for term in old.objects):
        return False
    if old.verb in meanings.MANY_VALUED - meanings.SCHEDULED and not old.passive and differing != {"period"}:
        return False
    if (
        differing == {"weekday"}
        and old.is_about_someone
        and not (old.passive or old.verb in meanings.SCHEDULED)
    ):
        return False
    # "Opens at 9 on weekdays" and "at 11 on Sundays" are two rules, where "is on Monday at 9" is one event.
    return not ("time" in differing and "weekday" in parts[0] | parts[1] and old.verb != "be")
