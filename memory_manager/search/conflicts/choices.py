"""Two claims that make different choices: opposites, members of one family, or a reversed preference."""

from memory_manager.search.conflicts import grammar, meanings
from memory_manager.search.conflicts.alignment import Side, same_subject
from memory_manager.search.conflicts.claims import Claim

_SWITCHING = grammar.stemmed("switch migrate move change")
_PROMOTING = grammar.stemmed("promote demote")


def ranking(claim: Claim) -> tuple[set[str], set[str]]:
    """What "prefers A over B" chooses, and what it passes over."""
    chosen: set[str] = set()
    passed_over: set[str] = set()
    side = chosen
    for term in claim.objects:
        if term.word == "over" or (chosen and term.preposition in ("to", "than") and "name" not in chosen):
            side = passed_over
        if term.word != "over":
            side.add(term.key)
    return chosen, passed_over


def reverses_preference(old: Claim, new: Claim) -> bool:
    if old.verb != new.verb or old.verb not in ("prefer", "like") or not same_subject(old, new):
        return False
    (chosen, passed_over), (now_chosen, now_passed_over) = ranking(old), ranking(new)
    if old.verb == "like" and not (passed_over and now_passed_over):
        return False
    if now_chosen and now_chosen == passed_over:
        return not now_passed_over or now_passed_over == chosen
    if chosen and chosen == now_passed_over:
        return not passed_over
    # "Email over phone for invoices" and "phone over email for invoices".
    return bool(passed_over) and old.keys == new.keys and chosen != now_chosen and now_chosen <= passed_over


def are_opposites(first: Side, second: Side) -> bool:
    one_of_several = first.claim.verb in ("have", "own") and first.own[0].determiner in grammar.INDEFINITE
    return not one_of_several and _in_one_family(first, second, meanings.OPPOSITES)


def are_alternatives(first: Side, second: Side) -> bool:
    old, new = first.claim, second.claim
    one, other = first.own[0], second.own[0]
    switched = new.verb in _SWITCHING and old.verb not in meanings.ATTITUDES
    if _in_one_family(first, second, meanings.ALTERNATIVES) and (switched or _chooses(first)):
        return True
    head, other_head = first.filler[-1].key, second.filler[-1].key
    named = one.kind == other.kind == "name"
    if (
        old.verb == "be"
        and one.determiner in grammar.INDEFINITE
        and not one.preposition
        and head in meanings.JOBS
    ):
        return new.verb in _PROMOTING or (other_head != head and other_head in meanings.JOBS)
    if head != other_head or old.verb not in (new.verb, "be"):
        # "Uses MySQL as its database".
        return named and old.verb == "use" and old.terms[-1].preposition == "as"
    if old.verb == "prefer":
        # Quiet restaurants and Italian restaurants differ in unrelated respects.
        return not meanings.is_classed(*(term.key for term in first.own + second.own))
    if old.verb == "be" and one.preposition:
        return head in meanings.MEMBERSHIPS
    return named and one.determiner == "the" and head in meanings.ATTRIBUTES


def _in_one_family(first: Side, second: Side, families: dict[str, frozenset[int]]) -> bool:
    """Whether the sides differ by two members of a family, and by at most a qualifier of one of them."""
    if not any(
        not families[one.key].isdisjoint(families.get(other.key, ()))
        for one in first.own
        if one.key in families
        for other in second.own
    ):
        return False
    shorter, longer = sorted((first, second), key=lambda side: len(side.own))
    extra = [term for term in longer.own if term.key not in meanings.MEMBERSHIPS]
    if len({term.key for term in shorter.own}) == len({term.key for term in extra}) == 1:
        return True
    copula = first.claim.verb == "be" and second.claim.verb in ("be", "becom")
    return copula and len(shorter.own) == 1 and len({term.phrase for term in extra}) == 1


def _chooses(side: Side) -> bool:
    """Whether the claim settles on one of a family, where it could have been listing some."""
    claim, choice = side.claim, side.own[0]
    if claim.verb == "have":
        # "Has brown eyes", but not "has a red scarf".
        return choice.determiner not in grammar.INDEFINITE and len(side.filler) > 1
    if claim.verb == "be":
        # "Is red", but not "is fluent in Dutch".
        return claim.objects[0].phrase == choice.phrase and claim.subject.isdisjoint(meanings.SEVERAL)
    if claim.verb in ("want", "need", "like"):
        # "Wants answers in French", but not "wants tea".
        return choice.preposition in ("in", "by", "as") and claim.objects[0] is not choice
    if claim.verb == "work":
        return choice.preposition == "in"
    return claim.command or claim.verb not in meanings.MANY_VALUED
