"""Where a text's clauses begin, and where each one's subject ends."""

from memory_manager.search.conflicts import grammar, meanings
from memory_manager.search.conflicts.terms import Term
from memory_manager.search.words import IRREGULAR_PAST

_PLURAL_PRONOUNS = frozenset(("i", "you", "we", "they"))
_PRONOUNS = frozenset(("he", "she", "it", "they"))
_HEDGES = frozenset(("may", "might", "could", "would"))
VERBS = (
    meanings.LIGHT
    | meanings.CHANGING
    | meanings.ENDING
    | meanings.MANY_VALUED
    | meanings.ROLES
    | meanings.ENDS.keys()
    | {verb for verb, _ in meanings.RELATIONS}
    | grammar.stemmed(
        """
        prefer answer show give add call cc start end renew open close join book format address ask mention
        limit explain cite sign greet refer summarise summarize remind notify round
        """
    )
)


def split_clauses(terms: list[Term]) -> list[list[Term]]:
    clauses: list[list[Term]] = [[]]
    aside = False
    for position, term in enumerate(terms):
        if term.kind == "grammar":
            if term.word in ".!;?" or (
                term.word in grammar.CONJUNCTIONS
                and len(clauses[-1]) > 1
                and _opens_clause(terms, position + 1)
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
        return (
            word in grammar.AUXILIARIES
            or word in ("not", "never", "now", "i", "we", "but")
            or word in _PRONOUNS
        )
    return (
        term.kind == "word"
        and term.key in VERBS
        and not term.word.endswith("ing")
        and position + 1 < len(terms)
    )


def is_past(word: str) -> bool:
    return word in IRREGULAR_PAST or (len(word) > 3 and word.endswith("ed") and not word.endswith("eed"))


def find_verb(clause: list[Term], *, continues: bool) -> int:
    """Where the subject ends. Without a tagger, a verb is told by its ending and by what comes before it."""
    auxiliary = next(
        (
            place
            for place, term in enumerate(clause)
            if term.kind == "grammar" and term.word in grammar.AUXILIARIES
        ),
        None,
    )
    previous: Term | None = None
    guess = None
    for place, term in enumerate(clause[:auxiliary]):
        if term.kind == "grammar":
            if term.word in ("not", "never", "now", "formerly"):
                return place
            if place == 0 and term.word in ("always", "please") and auxiliary is None:
                return 1
            previous = previous if term.word in grammar.FILLERS and term.word not in _PRONOUNS else term
            continue
        known = term.key in VERBS
        if previous is None:
            if known and _opens_with_verb(clause, place, auxiliary, continues):
                return place
        elif term.kind == "word" and place + 1 != auxiliary and _may_end_subject(previous):
            inflected = is_past(term.word) or (term.word[-1] == "s" and term.word[-2:] != "ss")
            if term.word in _HEDGES or previous.word in _PLURAL_PRONOUNS:
                return place
            if known and (inflected or previous.word[-1] == "s" or term.word in ("quit", "like", "cut")):
                return place
            if inflected and previous.kind in ("name", "grammar"):
                return place
            if inflected and guess is None and previous.kind != "number":
                guess = place
        previous = term
    if auxiliary is not None or guess is not None:
        return next(place for place in (auxiliary, guess) if place is not None)
    # "Lines wrap at 80", "Indent with tabs": a verb with no ending, known by the preposition after it.
    for place, term in enumerate(clause[1:4]):
        if term.word in ("at", "with", "to", "within") and clause[place].kind in ("word", "name"):
            return place
    return len(clause)


def _may_end_subject(term: Term) -> bool:
    return (
        term.kind != "grammar"
        or term.word in _PLURAL_PRONOUNS
        or term.word in _PRONOUNS
        or term.word == "user"
    )


def _opens_with_verb(clause: list[Term], place: int, auxiliary: int | None, continues: bool) -> bool:
    """Tell "Send invoices to Sam" and "Lives in Paris" from "Support costs $20" and "Bill has a dog"."""
    if continues and clause[place].kind == "word":
        return True
    following = clause[place + 1 : place + 2]
    return auxiliary is None and not any(
        term.word == "'s" or (term.kind == "word" and term.key in VERBS and _agrees(clause[place], term))
        for term in following
    )


def _agrees(noun: Term, verb: Term) -> bool:
    if verb.word.endswith(("ing", "ings")):
        return False
    if noun.key in ("use", "keep", "send", "show", "prefer", "like", "write", "give", "includ"):
        return False
    return is_past(verb.word) or (noun.word[-1] == "s") != (verb.word[-1] == "s")
