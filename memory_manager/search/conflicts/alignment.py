"""Two claims side by side: what each says that the other does not."""

from typing import NamedTuple

from memory_manager.search.conflicts import meanings
from memory_manager.search.conflicts.claims import SELF, Claim
from memory_manager.search.conflicts.terms import Term

_PADDING = frozenset(("aged", "every", "each", "new", "due", "up", "cost", "date"))
_CIRCUMSTANCES = frozenset(("in", "for", "with", "on", "during"))


class Side(NamedTuple):
    claim: Claim
    own: list[Term]
    """The terms that the other claim lacks."""

    @property
    def filler(self) -> list[Term]:
        """The whole phrase in which the claim first differs."""
        phrase = self.own[0].phrase
        return [term for term in self.claim.terms if term.phrase == phrase and term.kind != "verb"]

    @property
    def name(self) -> list[str]:
        return [term.word for term in self.filler]

    @property
    def places(self) -> int:
        """In how many phrases the claim differs."""
        return len({term.phrase for term in self.own})

    def of_kind(self, *kinds: str) -> list[Term]:
        return [term for term in self.own if term.kind in kinds]


def align(old: Claim, new: Claim) -> tuple[Side, Side]:
    return Side(old, _own_terms(old, new)), Side(new, _own_terms(new, old))


def same_subject(one: Claim, other: Claim) -> bool:
    """Equal subjects, or one name that is part of the other: "Dana" and "Dana Ortiz"."""
    if one.subject == other.subject:
        return True
    shorter, longer = (one, other) if len(one.subject) < len(other.subject) else (other, one)
    if not shorter.subject or not shorter.subject < longer.subject:
        return False
    subject = [term for term in longer.terms if term.in_subject]
    return all(term.kind == "name" and term.phrase == subject[0].phrase for term in subject)


def widened(terms: list[Term]) -> set[str]:
    """The terms' keys, and everything that they are a kind of."""
    keys = set()
    for term in terms:
        key: str | None = term.key
        while key is not None:
            keys.add(key)
            key = meanings.WIDER.get(key)
    return keys


def _own_terms(claim: Claim, other: Claim) -> list[Term]:
    own = [term for term in claim.terms if term.key not in other.keys and not _is_idle(term, claim, other)]
    if not claim.changed or not own:
        return own
    # A change may go on to say when or why: "moved to Lisbon in May for work", "last week".
    value = next((term for term in own if term.preposition == "to"), own[0])
    own = [
        term
        for term in own
        if term.phrase <= value.phrase
        or term.preposition not in _CIRCUMSTANCES
        or value.kind == term.kind == "date"
    ]
    return own[:-2] if len(own) > 2 and own[-2].word in ("last", "next", "this") else own


def _is_idle(term: Term, claim: Claim, other: Claim) -> bool:
    """Whether a term makes no difference to what is claimed."""
    if term.kind == "word":
        measured = term.word == "long" and any(value.kind == "number" for value in claim.terms)
        return measured or term.word in _PADDING
    if term.kind == "name":
        return term.in_subject and same_subject(claim, other)
    if term.kind != "verb":
        return term.key == SELF
    if claim.verb in meanings.CHANGING:
        return claim.changed
    if other.verb == "be" and claim.objects:
        # "Starts at 7" and "is at 6"; "works as a driver" and "is a barista".
        lead = claim.objects[0]
        if (claim.verb, lead.kind) == ("start", "date") or (claim.verb, lead.preposition) == ("work", "as"):
            return True
    if other.changed and other.verb in meanings.CHANGING:
        return claim.verb not in meanings.ATTITUDES
    return claim.verb in meanings.LIGHT or (claim.verb == "live" and other.verb == "be")
