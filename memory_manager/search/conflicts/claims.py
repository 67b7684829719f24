"""A row of terms as claims: one for each clause, with its subject, verb, tense and polarity."""

from dataclasses import dataclass, field, replace

from memory_manager.search.conflicts import grammar, meanings
from memory_manager.search.conflicts.places import is_place
from memory_manager.search.conflicts.terms import Term, read_terms

SELF = "<self>"
_MOST_CLAUSES = 8
_PLURAL_PRONOUNS = frozenset(("i", "you", "we", "they"))
_PRONOUNS = frozenset(("he", "she", "it", "they"))
_HEDGES = frozenset(("may", "might", "could", "would"))
_DOUBTS = frozenset(("?", "if", "unless", "whether", "maybe", "perhaps", "sometimes", "occasionally"))
_VERBS = (
    meanings.LIGHT
    | meanings.CHANGING
    | meanings.ENDING
    | meanings.MANY_VALUED
    | meanings.ROLES
    | meanings.ENDS.keys()
    | {verb for verb, _ in meanings.RELATIONS}
    | grammar.stemmed("prefer answer show give add call cc start end renew open close join book format address")
)
_MOVE, _NAMED, _RENAME = "move", "name", "renam"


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
    subject: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()

    @property
    def gist(self) -> tuple[object, ...]:
        return self.negated, self.past, *(term.key for term in self.terms)

    @property
    def objects(self) -> list[Term]:
        return [term for term in self.terms if not term.in_subject and term.key != self.verb]


def read_claims(text: str) -> list[Claim]:
    claims: list[Claim] = []
    subject: list[Term] = []
    for clause in _clauses(read_terms(text))[:_MOST_CLAUSES]:
        if not _DOUBTS.isdisjoint([term.word for term in clause]):
            continue
        verb_at = _find_verb(clause, continues=bool(subject))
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


def _clauses(terms: list[Term]) -> list[list[Term]]:
    clauses: list[list[Term]] = [[]]
    aside = False
    for position, term in enumerate(terms):
        if term.kind == "grammar":
            if term.word in ".!;?" or (
                term.word in grammar.CONJUNCTIONS and len(clauses[-1]) > 1 and _opens_clause(terms, position + 1)
            ):
                clauses[-1] += [term] if term.word == "?" else []
                clauses.append([])
                aside = False
                continue
            if term.word in grammar.ASIDES or (aside and term.word == ","):
                aside = term.word != ","
                continue
        if not aside:
            clauses[-1].append(term)
    return [clause for clause in clauses if clause]


def _opens_clause(terms: list[Term], position: int) -> bool:
    if position >= len(terms):
        return False
    term = terms[position]
    if term.kind == "grammar":
        word = term.word
        return word in grammar.AUXILIARIES or word in ("not", "never", "now", "i", "we", "but") or word in _PRONOUNS
    return term.kind == "word" and term.key in _VERBS and not term.word.endswith("ing") and position + 1 < len(terms)


def _is_past(word: str) -> bool:
    return word in grammar.IRREGULAR_PAST or (word.endswith("ed") and not word.endswith("eed"))


def _find_verb(clause: list[Term], *, continues: bool) -> int:
    """Where the subject ends. Without a tagger, a verb is told by its ending and by what comes before it."""
    auxiliary = next(
        (place for place, term in enumerate(clause) if term.kind == "grammar" and term.word in grammar.AUXILIARIES),
        None,
    )
    previous: Term | None = None
    guess = None
    for place, term in enumerate(clause[:auxiliary]):
        if term.kind == "grammar":
            if term.word in ("not", "never", "now", "formerly"):
                return place
            previous = previous if term.word in grammar.FILLERS and term.word not in _PRONOUNS else term
            continue
        known = term.key in _VERBS
        if previous is None:
            if known and _opens_with_verb(clause, place, auxiliary, continues):
                return place
        elif term.kind == "word" and place + 1 != auxiliary and _may_end_subject(previous):
            inflected = _is_past(term.word) or (term.word[-1] == "s" and term.word[-2:] != "ss")
            if term.word in _HEDGES or previous.word in _PLURAL_PRONOUNS:
                return place
            if known and (inflected or previous.word[-1] == "s" or term.word in ("quit", "like", "cut")):
                return place
            if inflected and previous.kind in ("name", "grammar"):
                return place
            if inflected and guess is None:
                guess = place
        previous = term
    return next((place for place in (auxiliary, guess) if place is not None), len(clause))


def _may_end_subject(term: Term) -> bool:
    return term.kind != "grammar" or term.word in _PLURAL_PRONOUNS or term.word in _PRONOUNS or term.word == "user"


def _opens_with_verb(clause: list[Term], place: int, auxiliary: int | None, continues: bool) -> bool:
    """Tell "Send invoices to Sam" and "Lives in Paris" from "Support costs $20" and "Bill has a dog"."""
    if continues and clause[place].kind == "word":
        return True
    following = clause[place + 1 : place + 2]
    return auxiliary is None and not any(
        term.word == "'s" or (term.kind == "word" and term.key in _VERBS and _agrees(clause[place], term))
        for term in following
    )


def _agrees(noun: Term, verb: Term) -> bool:
    if noun.key in ("use", "keep", "send", "show", "prefer", "like", "write", "give", "includ"):
        return False
    return _is_past(verb.word) or (noun.word[-1] == "s") != (verb.word[-1] == "s")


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
        if place >= verb_at and not claim.verb:
            phrase += 1
            if not (determiner or preposition) and _is_main_verb(term, auxiliary):
                claim.verb, term.kind = term.key, "verb"
                claim.command = not auxiliary.strip("do") and not claim.terms and word[-1] != "s"
                # "Is billed" and "was approved" describe a state; "billed" and "has billed" tell of an event.
                claim.past = (claim.past or _is_past(word)) and auxiliary != "be" and not claim.negated
                claim.terms.append(term)
                continue
            claim.verb = auxiliary if auxiliary in ("be", "have") else "be"
        term.preposition, term.determiner, term.phrase = preposition, determiner, phrase
        term.in_subject = place < verb_at
        claim.terms.append(term)
    return claim


def _is_main_verb(term: Term, auxiliary: str) -> bool:
    if auxiliary in ("be", "have"):
        participle = _is_past(term.word) or term.word in ("born", "quit", "cut", "set", "like", "works", "handles")
        return term.kind == "word" and (participle or (auxiliary == "be" and term.word.endswith("ing")))
    return term.kind in ("word", "name")


def _spell_out_change(claim: Claim) -> list[Claim]:
    """Read "moved from A to B" as two claims: A has ended, and B holds."""
    verb = claim.verb
    if claim.negated:
        return [claim]
    if verb in meanings.ENDING or verb in meanings.ENDS:
        if claim.past or claim.terms[-1].key == verb or any(term.word in ("quit", "stop") for term in claim.terms):
            claim.negated = claim.ended = claim.changed = True
            claim.past = False
        return [claim]
    objects = claim.objects
    towards = any(term.preposition == "to" for term in objects)
    happened = claim.past or any(term.kind == "verb" and _is_past(term.word) for term in claim.terms)
    if verb == "go" and happened and towards and objects[0].kind in ("number", "currency"):
        _restate(claim, "chang", "to")
    elif verb == "join" and happened and objects and objects[0].kind == "name" and not objects[0].determiner:
        _restate(claim, "work", "at")
    elif verb in meanings.CHANGING and happened:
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
    if verb == _MOVE and towards and _is_home(claim, objects):
        _restate(claim, "live", "in")
    elif verb == _RENAME:
        _restate(claim, _NAMED, "")
    if not former or any(term.kind in ("number", "date") for term in former):
        return [claim]
    subject = [term for term in claim.terms if term.in_subject]
    return [claim, Claim(subject + former, "quit", negated=True, changed=True, ended=True)]


def _is_home(claim: Claim, objects: list[Term]) -> bool:
    destination = [term for term in objects if term.phrase == objects[0].phrase]
    if destination[0].preposition != "to":
        return False
    person = all(term.kind in ("name", "self") for term in claim.terms if term.in_subject)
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
