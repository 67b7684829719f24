"""A row of terms as claims: one for each clause, with its subject, verb, tense and polarity."""

from dataclasses import dataclass, field, replace

from memory_manager.search.conflicts import grammar, meanings
from memory_manager.search.conflicts.clauses import find_verb, is_past, split_clauses
from memory_manager.search.conflicts.places import is_place
from memory_manager.search.conflicts.terms import Term, read_terms

SELF = "<self>"
_MOST_CLAUSES = 8
_DOUBTS = frozenset(("?", "if", "unless", "whether", "maybe", "perhaps", "sometimes", "occasionally"))


@dataclass(slots=True)
class Claim:
    terms: list[Term] = field(default_factory=list)
    """What carries meaning, the verb included."""
    verb: str = ""
    negated: bool = False
    past: bool = False
    """Tells of something that happened or used to hold."""
    changed: bool = False
    """States a change: "now", "moved to"."""
    ended: bool = False
    """States that something stopped: "quit", "sold"."""
    command: bool = False
    passive: bool = False
    subject: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()

    @property
    def gist(self) -> tuple[object, ...]:
        return self.negated, self.past, *(term.key for term in self.terms)

    @property
    def is_about_someone(self) -> bool:
        """Whether the subject is the speaker or a bare name."""
        subject = [term for term in self.terms if term.in_subject]
        return bool(subject) and all(term.kind in ("name", "self") for term in subject)

    @property
    def objects(self) -> list[Term]:
        return [term for term in self.terms if not term.in_subject and term.key != self.verb]


def read_claims(text: str) -> list[Claim]:
    claims: list[Claim] = []
    subject: list[Term] = []
    for clause in split_clauses(read_terms(text))[:_MOST_CLAUSES]:
        if not _DOUBTS.isdisjoint([term.word for term in clause]):
            continue
        verb_at = find_verb(clause, continues=bool(subject))
        claim = _read_clause(clause, verb_at)
        if own_subject := [term for term in claim.terms if term.in_subject]:
            subject = own_subject
        else:
            claim.terms[:0] = subject
            claim.command &= not subject
        for part in _spell_out_change(claim):
            part.subject = frozenset([term.key for term in part.terms if term.in_subject]) - {SELF}
            part.keys = frozenset([term.key for term in part.terms])
            claims.append(part)
    return claims


def _read_clause(clause: list[Term], verb_at: int) -> Claim:
    claim = Claim()
    preposition = determiner = auxiliary = ""
    phrase = 0
    for place, term in enumerate(clause):
        word = term.word
        if place == verb_at:
            preposition = determiner = ""
            phrase += 1
        if term.kind == "grammar" and not (word == "on" and place == len(clause) - 1):
            phrase += 1
            if word in grammar.PREPOSITIONS:
                preposition, determiner = word, ""
            elif word in grammar.DETERMINERS or word == "'s":
                determiner = word
            elif word in grammar.NEGATIONS:
                claim.negated = not claim.negated
            elif word in grammar.CHANGE_MARKERS:
                claim.changed = True
            elif word == "formerly":
                claim.negated = claim.ended = claim.past = True
            elif word in grammar.SELF:
                determiner = "'s" if word in ("my", "your", "our") else ""
                if place < verb_at:
                    claim.terms.append(Term(word, SELF, "self", phrase=phrase, in_subject=True))
            elif word in grammar.AUXILIARIES and not claim.verb:
                auxiliary = grammar.AUXILIARIES[word]
                claim.past |= word in grammar.PAST_AUXILIARIES
            continue
        if (
            word in ("started", "began")
            and place + 1 < len(clause)
            and clause[place + 1].word.endswith("ing")
        ):
            claim.changed, auxiliary = True, "be"
            continue
        if place >= verb_at and not claim.verb:
            phrase += 1
            if not (determiner or preposition) and _is_main_verb(term, auxiliary):
                claim.verb, term.kind = term.key, "verb"
                claim.command = not auxiliary.strip("do") and not claim.terms and word[-1] != "s"
                # "Is billed" and "was approved" describe a state; "billed" and "has billed" tell of an event.
                claim.past = (claim.past or is_past(word)) and auxiliary != "be" and not claim.negated
                claim.past |= claim.ended
                claim.passive = auxiliary == "be" and is_past(word)
                claim.terms.append(term)
                continue
            claim.verb = auxiliary if auxiliary in ("be", "have") else "be"
        term.preposition, term.determiner, term.phrase = preposition, determiner, phrase
        term.in_subject = place < verb_at
        claim.terms.append(term)
    return claim


def _is_main_verb(term: Term, auxiliary: str) -> bool:
    if auxiliary in ("be", "have"):
        participle = is_past(term.word) or term.word in (
            "born",
            "quit",
            "cut",
            "set",
            "like",
            "works",
            "handles",
        )
        return term.kind == "word" and (participle or (auxiliary == "be" and term.word.endswith("ing")))
    return term.kind in ("word", "name")


def _spell_out_change(claim: Claim) -> list[Claim]:
    """Read "moved from A to B" as two claims: A has ended, and B holds."""
    verb = claim.verb
    if claim.negated:
        return [claim]
    if verb in meanings.ENDING or verb in meanings.ENDS:
        if (
            claim.past
            or claim.terms[-1].key == verb
            or any(term.word in ("quit", "stop") for term in claim.terms)
        ):
            claim.negated = claim.ended = claim.changed = True
            claim.past = False
        return [claim]
    objects = claim.objects
    towards = any(term.preposition == "to" for term in objects)
    happened = claim.past or any(term.kind == "verb" and is_past(term.word) for term in claim.terms)
    if verb == "go" and happened and towards and objects[0].kind in ("number", "currency"):
        _restate(claim, "chang", "to")
    elif verb == "join" and happened and objects and objects[0].kind == "name" and not objects[0].determiner:
        _restate(claim, "work", "at")
    elif verb in meanings.CHANGING and happened and (towards or verb != "rais"):
        claim.past, claim.changed = False, True
    if not claim.changed:
        return [claim]

    if verb == "replac":
        former = [term for term in objects if not term.preposition]
    else:
        former = [term for term in objects if term.preposition == "from" and (towards or verb == "handl")]
        former += [term for term in objects if term.preposition == "insteadof"]
    claim.terms = [term for term in claim.terms if not any(term is old for old in former)]
    objects = claim.objects
    if verb == "move" and towards and _is_home(claim, objects):
        _restate(claim, "live", "in")
    elif verb == "renam":
        _restate(claim, "name", "")
    if not former or any(term.kind in ("number", "date") for term in former):
        return [claim]
    subject = [term for term in claim.terms if term.in_subject]
    return [claim, Claim(subject + former, "quit", negated=True, changed=True, ended=True)]


def _is_home(claim: Claim, objects: list[Term]) -> bool:
    destination = [term for term in objects if term.phrase == objects[0].phrase]
    if destination[0].preposition != "to":
        return False
    person = claim.is_about_someone or not claim.terms[0].in_subject
    named = destination[0].kind == "name" and not destination[0].determiner
    return is_place([term.word for term in destination]) or (person and named)


def _restate(claim: Claim, verb: str, preposition: str) -> None:
    first = claim.objects[0].phrase if claim.objects else None
    claim.terms = [
        replace(term, key=verb)
        if term.kind == "verb"
        else replace(term, preposition=preposition)
        if term.phrase == first
        else term
        for term in claim.terms
    ]
    claim.verb, claim.past, claim.changed = verb, False, True
