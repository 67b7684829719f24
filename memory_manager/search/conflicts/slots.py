"""Two claims agree except in one slot. Whether that is a conflict depends on the kind of slot."""

from typing import NamedTuple

from memory_manager.search.conflicts import grammar, meanings
from memory_manager.search.conflicts.claims import SELF, Claim
from memory_manager.search.conflicts.denials import same_subject, widened
from memory_manager.search.conflicts.places import is_place, may_overlap
from memory_manager.search.conflicts.terms import Term

_VALUES = frozenset(("number", "date", "currency"))
_BOUNDS = frozenset(("over", "under", "above", "below", "least", "within"))
_ROUNDING = 0.03
_MOST_WORDS = 4


class _Side(NamedTuple):
    claim: Claim
    own: list[Term]
    """The terms that the other claim lacks."""

    def of_kind(self, kind: str) -> list[Term]:
        return [term for term in self.own if term.kind == kind]

    @property
    def filler(self) -> list[Term]:
        """The whole phrase in which the claim first differs."""
        return [term for term in self.claim.terms if term.phrase == self.own[0].phrase and term.kind != "verb"]


def rival_value(old: Claim, new: Claim) -> str | None:
    if old.negated or new.negated or old.past != new.past:
        return None
    if old.verb == new.verb and _reverses_preference(old, new):
        return "value"
    if old.verb == "prefer" and _ranking(old)[0] == _ranking(new)[0]:
        return None
    first, second = _Side(old, _own_terms(old, new)), _Side(new, _own_terms(new, old))
    if not first.own or not second.own or not (old.keys & new.keys or (old.subject == new.subject)):
        return None
    if old.past and old.verb not in ("be", "have", "cost"):
        return None
    if all(term.kind in _VALUES for term in first.own + second.own):
        return _rival_number(first, second) or _rival_date(first, second) or _rival_currency(first, second)
    if old.past or max(len(first.own), len(second.own)) > _MOST_WORDS:
        return None
    reason = _rival_holder(first, second) or _rival_word(first, second)
    return "change" if reason == "value" and new.changed else reason


def _own_terms(claim: Claim, other: Claim) -> list[Term]:
    """What `claim` says and `other` does not, less the words that make no difference."""
    own: list[Term] = []
    for term in claim.terms:
        if term.key in other.keys or term.key == SELF:
            continue
        if term.kind == "verb" and _is_neutral_verb(claim, other):
            continue
        if term.kind == "word" and term.word in ("long", "aged", "every", "each", "new", "due", "up", "cost"):
            if term.word != "long" or any(value.kind == "number" for value in claim.terms):
                continue
        if term.kind == "name" and term.in_subject and same_subject(claim, other):
            continue
        own.append(term)
    if claim.changed and own:
        # A change may go on to say when or why: "moved to Lisbon in May for work".
        value = next((term for term in own if term.preposition == "to"), own[0])
        own = [
            term
            for term in own
            if term.phrase <= value.phrase
            or term.preposition not in ("in", "for", "with", "on", "during")
            or (value.kind == "date" and term.kind == "date")
        ]
        if len(own) > 2 and own[-2].word in ("last", "next"):
            del own[-2:]
    return own


def _is_neutral_verb(claim: Claim, other: Claim) -> bool:
    if claim.verb in meanings.CHANGING:
        return claim.changed
    if other.changed and other.verb in meanings.CHANGING:
        return claim.verb not in meanings.ATTITUDES
    return claim.verb in meanings.LIGHT or (claim.verb == "live" and other.verb == "be")


def _rival_number(first: _Side, second: _Side) -> str | None:
    ones, others = first.of_kind("number"), second.of_kind("number")
    if len(ones) != 1 or len(others) != 1 or first.of_kind("date") and second.of_kind("date"):
        return None
    [one], [other] = ones, others
    if one.unit != other.unit or _identifies(one, first.claim) or _identifies(other, second.claim):
        return None
    if any(term.unit != "period" for term in first.of_kind("date") + second.of_kind("date")):
        return None
    converted = one.unit in ("mass", "length", "duration") and one.word != other.word
    if converted and abs(one.amount - other.amount) < _ROUNDING * one.amount and _written_apart(one, other):
        return None
    return "number"


def _written_apart(one: Term, other: Term) -> bool:
    """Whether two close amounts are in different units, and so probably one amount rounded."""
    try:
        return not 0.9 < float(one.word) / float(other.word) < 1.1
    except (ValueError, ZeroDivisionError):
        return True


def _identifies(number: Term, claim: Claim) -> bool:
    """Whether a number says which thing is meant ("invoice 1041") and not how much."""
    place = next(place for place, term in enumerate(claim.terms) if term is number)
    before = [term for term in claim.terms[:place] if term.phrase == number.phrase and term.kind != "currency"]
    if before and before[-1].word in _BOUNDS:
        return False
    if number.in_subject and (claim.verb or not number.unit):
        return not any(term.kind == "currency" for term in claim.terms) or not number.preposition
    if before and not number.unit:
        counted = any(term.phrase == number.phrase for term in claim.terms[place + 1 :])
        labelled = claim.verb in ("be", "run", "use", "live", "wear") or claim.verb in meanings.CHANGING
        return not (labelled or claim.command or counted or claim.terms[place - 1].kind == "currency")
    return False


def _rival_date(first: _Side, second: _Side) -> str | None:
    if any(term.kind != "date" or term.in_subject for term in first.own + second.own):
        return None
    parts = {term.unit for term in first.own}, {term.unit for term in second.own}
    differing = parts[0] & parts[1]
    old, new = first.claim, second.claim
    if not differing or old.past or widened(first.own) & new.keys - old.keys or widened(second.own) & old.keys - new.keys:
        return None
    if new.changed:
        return "date"
    if differing & {"weekday", "month", "day", "season", "daypart"} and not old.keys.isdisjoint(meanings.MANY_DATES):
        return None
    if old.verb == "have" and any(term.determiner in grammar.INDEFINITE for term in old.objects):
        return None
    if old.verb in meanings.MANY_VALUED and differing != {"period"}:
        return None
    # "Opens at 9 on weekdays" and "at 11 on Sundays" are two rules, where "is on Monday at 9" is one event.
    if "time" in differing and "weekday" in parts[0] | parts[1] and old.verb != "be":
        return None
    return "date"


def _rival_currency(first: _Side, second: _Side) -> str | None:
    if any(term.kind != "currency" for term in first.own + second.own):
        return None
    return None if first.claim.verb in meanings.MANY_VALUED - {"use"} else "currency"


def _reverses_preference(old: Claim, new: Claim) -> bool:
    if old.verb not in ("prefer", "like") or not same_subject(old, new):
        return False
    (chosen, passed_over), (now_chosen, now_passed_over) = _ranking(old), _ranking(new)
    if old.verb == "like" and not (passed_over and now_passed_over):
        return False
    if now_chosen and now_chosen == passed_over:
        return not now_passed_over or now_passed_over == chosen
    if bool(chosen) and chosen == now_passed_over:
        return not passed_over
    # "Email over phone for invoices" and "phone over email for invoices".
    return bool(passed_over) and old.keys == new.keys and chosen != now_chosen and now_chosen <= passed_over


def _ranking(claim: Claim) -> tuple[set[str], set[str]]:
    chosen: set[str] = set()
    passed_over: set[str] = set()
    side = chosen
    for term in claim.objects:
        if term.word == "over" or (chosen and term.preposition in ("to", "than")):
            side = passed_over
        if term.word != "over":
            side.add(term.key)
    return chosen, passed_over


def _rival_holder(first: _Side, second: _Side) -> str | None:
    """Two people in a role that only one can hold: "Priya is on call for billing", "Tom is"."""
    if not all(term.kind == "name" for term in first.own + second.own):
        return None
    in_subject = [side.own[0].in_subject for side in (first, second)]
    if not any(in_subject) or any(len({term.phrase for term in side.own}) > 1 for side in (first, second)):
        return None
    for side, is_subject in zip((first, second), in_subject, strict=True):
        claim = side.claim
        if not is_subject:
            continue
        if claim.subject != {term.key for term in side.own} or not claim.objects:
            return None
        definite = claim.objects[0].determiner in ("the", "'s") or any(t.determiner == "'s" for t in claim.objects)
        titled = claim.verb == "be" and definite and not claim.objects[0].preposition
        if titled and claim.keys.isdisjoint(meanings.SEVERAL):
            continue
        if claim.keys.isdisjoint(meanings.ROLES) or claim.objects[0].determiner in grammar.INDEFINITE:
            return None
        if claim.verb in ("own", "run") and not definite:
            return None
    return "name"


def _rival_word(first: _Side, second: _Side) -> str | None:
    old, new = first.claim, second.claim
    if any(term.in_subject for term in first.own + second.own):
        return None
    verbs_differ = any(term.kind == "verb" for term in first.own + second.own)
    if _related(first, second, meanings.OPPOSITES) and _only_that_differs(first, second):
        several = old.verb in ("have", "own", "buy") and first.own[0].determiner in grammar.INDEFINITE
        return None if several else "value"
    if verbs_differ or any(len({term.phrase for term in side.own}) > 2 for side in (first, second)):
        return None
    one, other = first.own[0], second.own[0]
    if {one.kind, other.kind} & {"date", "currency"}:
        return None
    if reason := _rival_in_relation(first, second):
        return reason
    if len({term.phrase for term in first.own}) > 1:
        return None
    if old.verb in ("be", "have") and not one.preposition and (reason := _rival_attribute(first, second)):
        return reason
    if len({term.phrase for term in second.own}) > 1:
        return None
    if _related(first, second, meanings.ALTERNATIVES) and _only_that_differs(first, second) and _chooses(first):
        return "value"
    head = first.filler[-1]
    if head.key == second.filler[-1].key and old.verb in (new.verb, "be"):
        if old.verb == "prefer" or (head.key in meanings.MEMBERSHIPS and old.verb == "be" and one.preposition):
            return "value"
    if new.verb in ("promot", "demot") and old.verb in ("be", "work") and one.determiner in grammar.INDEFINITE:
        return "value" if any(term.key in meanings.ALTERNATIVES for term in first.filler) or old.verb == "work" else None
    return None


def _related(first: _Side, second: _Side, families: dict[str, frozenset[int]]) -> bool:
    return any(
        not families[one.key].isdisjoint(families.get(other.key, ()))
        for one in first.own
        if one.key in families
        for other in second.own
    )


def _only_that_differs(first: _Side, second: _Side) -> bool:
    """One side differs by one word, and the other adds at most a qualifier to it."""
    shorter, longer = sorted((first, second), key=lambda side: len(side.own))
    extra = [term for term in longer.own if term.key not in meanings.MEMBERSHIPS]
    if len({term.key for term in shorter.own}) == len({term.key for term in extra}) == 1:
        return True
    copula = first.claim.verb == "be" and second.claim.verb in ("be", "becom")
    return len(shorter.own) == 1 and len({term.phrase for term in extra}) == 1 and copula


def _chooses(side: _Side) -> bool:
    claim = side.claim
    if claim.verb == "have":
        return side.own[0].determiner not in grammar.INDEFINITE and len(side.filler) > 1
    if claim.verb == "be":
        # Not "is fluent in Dutch" or "is afraid of dogs".
        return claim.objects[0].phrase == side.own[0].phrase and claim.subject.isdisjoint(meanings.SEVERAL)
    return claim.command or claim.verb not in meanings.MANY_VALUED | {"work"}


def _rival_in_relation(first: _Side, second: _Side) -> str | None:
    """Another value where the verb allows one: "lives in", "works at", "is written in"."""
    old, new = first.claim, second.claim
    one, other = first.own[0], second.own[0]
    before = [term.key for term in old.terms if term.phrase < one.phrase and not term.in_subject]
    governors = [old.verb, *before[-1:]] if old.verb != "be" or not before else before[-1:]
    reason = next(filter(None, (meanings.RELATIONS.get((verb, one.preposition)) for verb in governors)), None)
    if reason is None:
        return None
    moved = new.changed and new.verb in meanings.CHANGING and other.preposition == "to"
    if not moved and meanings.RELATIONS.get((new.verb, other.preposition)) != reason:
        if one.preposition != other.preposition:
            return None
    if not moved and (one.preposition == "from") != (other.preposition == "from"):
        return None
    if any(len({term.phrase for term in side.own}) > 1 for side in (first, second)) and one.preposition != "as":
        return None
    names = [[term.word for term in side.filler] for side in (first, second)]
    if moved and not (old.keys & new.keys) - old.subject - {SELF} and reason != "name":
        return None if not all(map(is_place, names)) or may_overlap(*names) else "place"
    person = all(term.kind in ("name", "self") for term in old.terms if term.in_subject)
    if old.verb in ("be", "go") and person and one.preposition != "from" and not before and old.subject <= {SELF}:
        return None
    if one.preposition == "as" or old.verb in meanings.PLAIN_VALUED:
        return reason
    if not all(_is_name(side, reason) for side in (first, second)):
        return None
    return None if reason == "place" and may_overlap(*names) else reason


def _is_name(side: _Side, reason: str) -> bool:
    if any(term.kind in ("name", "address") for term in side.own):
        return True
    return reason == "place" and is_place([term.word for term in side.filler])


def _rival_attribute(first: _Side, second: _Side) -> str | None:
    """Another value after "is" for something that one has one of: "Ben's manager is", "my timezone is"."""
    old, new = first.claim, second.claim
    one, other = first.own[0], second.own[0]
    if new.verb not in ("be", "have") and new.verb not in meanings.CHANGING:
        return None
    if other.preposition not in ("", "to") or any(term.key in meanings.SEVERAL for term in old.terms):
        return None
    attribute = [
        term
        for term in old.terms
        if term.kind == "word" and term.key in new.keys and (term.in_subject or term.key in ("manag", "spous"))
    ]
    if not attribute:
        return None
    named = [any(term.kind in ("name", "address", "number") for term in side.own) for side in (first, second)]
    if all(named):
        names = [[term.word for term in side.filler] for side in (first, second)]
        if all(map(is_place, names)) and may_overlap(*names):
            return None
        return "name" if one.kind == other.kind == "name" else "value"
    if any(term.key in meanings.ATTRIBUTES for term in attribute) and old.verb == "be":
        # "Ben's manager is Carla" and "is supportive" answer different questions.
        describes = any(term.key in ("manag", "spous", "job", "employ", "owner", "plan") for term in attribute)
        return None if describes or any(named) and not one.determiner == other.determiner else "value"
    return None
