"""A fact that says several things, as parts that can change one at a time."""

import re
from typing import NamedTuple

from memory_manager.agent.understanding.changes.propositions import Proposition, is_verb, read
from memory_manager.agent.understanding.sentences import as_fact, pattern

JOBS = frozenset(("role", "employer"))

_SEPARATOR = pattern(r"(?<!\b[md][rs])(?<!\bmrs)(?<!\bst)\. |,? (?:and|but) |[,;] | (?=with )")
_NEW_SUBJECT = pattern(r"(?:i|we|my|our|he|she|they)\b")
_BE = pattern(r"(?: (?:am|is|are)|['’]?m|['’](?:s|re))\b")
_A_STATE = pattern(r"(?:\b(?:am|is|are|im)|['’](?:m|s|re)) (?-i:[a-z]+)$")
_HAS_NO_OBJECT = pattern(r" (?:in|at|on|for|near|as|from|to|with|an?)\b")
_GOVERNS = pattern(r"(?: (?-i:[a-z]+ly))? (?!an? |the |my )(?-i:[a-z]+) (?:to|of|in|at|about|with)(?= )")
"""As "allergic to" does both items of a list."""
_NAMES_THEM = re.compile(r"[,:] [A-Z]\w+(?:, [A-Z]\w+)*,? and [A-Z]")
_EMPLOYER = re.compile(r"(?<=\w) (?:at|for) (?=(?:the )?[A-Z])")


class Part(NamedTuple):
    written: str
    """With the separator before it."""
    alone: str


def parts(text: str, *, job: bool = False) -> list[Part]:
    """In a `job`, the role and the employer are two parts."""
    main = read(text)
    found = [*_SEPARATOR.finditer(text), *(_EMPLOYER.finditer(text) if job else ())]
    if not _HAS_NO_OBJECT.match(text, main.verb_end):
        # In "I drink my coffee with sugar" the sugar is the coffee's.
        found = [cut for cut in found if cut[0] != " "]
    if named := _names_after_a_count(text, main.verb_end):
        # In "I have two cats, Salt and Pepper" neither name can go without the count.
        found = [cut for cut in found if not named.start() <= cut.start() < named.end()]
    cuts = sorted(
        (cut for cut in found if 0 < main.verb_end < cut.start() - 1 and _parts(cut)), key=re.Match.start
    )
    first = text[: cuts[0].start()] if cuts else text
    result = [Part(first, first)]
    for cut, end in zip(cuts, [*(cut.start() for cut in cuts[1:]), len(text)], strict=False):
        bare = text[cut.end() : end]
        own = read(bare)
        if cut.re is _EMPLOYER:
            alone = f"{_subject(main) or 'I'} {'works' if main.subject else 'work'}{cut[0]}{bare}"
        elif _is_a_clause(own) and not bare.startswith("with "):
            alone, main = bare, own
        else:
            alone = _completed(bare, main, among_company=" with " in result[-1].alone)
        result.append(Part(cut[0] + bare, as_fact(alone)))
    return result


def _is_a_clause(piece: Proposition) -> bool:
    """In "two guinea pigs" the last word only looks like a verb."""
    is_last = not piece.text[piece.verb_end :].strip()
    known = is_verb(piece.text.rpartition(" ")[2].lower())
    return bool(piece.subject_end and piece.verb_end) and (known or not is_last)


def _names_after_a_count(text: str, start: int = 0) -> re.Match[str] | None:
    named = _NAMES_THEM.search(text, start)
    last = text[: named.start()].rpartition(" ")[2] if named else ""
    return named if last.islower() and (last.endswith("s") or last == "children") else None


def lists_others(known: str, news: str) -> bool:
    """Whether the fact names several, of whom the news leaves some out."""
    named = _names_after_a_count(known)
    names = re.findall(r"[A-Z]\w+", known[named.start() :]) if named else []
    return 0 < sum(name.casefold() in news.casefold() for name in names) < len(names)


def _parts(cut: re.Match[str]) -> bool:
    """A comma parts a list's items, but not "long, detailed answers". "Happy with it" is one thing too."""
    if cut[0] == " ":
        return not _A_STATE.search(cut.string, max(cut.start() - 40, 0), cut.start())
    return (
        cut[0] != ", "
        or " and " in cut.string[cut.end() :]
        or bool(_NEW_SUBJECT.match(cut.string, cut.end()))
    )


def _subject(main: Proposition) -> str:
    return re.sub(r"(?i)^(i)(?:m|ve)$", r"\1", main.text[: main.subject_end])


def _completed(piece: str, main: Proposition, *, among_company: bool) -> str:
    """With the subject that it shares, and the verb too if it has none."""
    if is_verb(piece.partition(" ")[0].lower()) and not piece[:1].isupper():
        be = piece.partition(" ")[0].endswith("ing") and _BE.match(main.text, len(_subject(main)))
        return f"{_subject(main)}{be[0] if be else ''} {piece}"
    if (
        not among_company
        and not _HAS_NO_OBJECT.search(f" {piece}")
        and (state := _GOVERNS.match(main.text, main.verb_end))
    ):
        return f"{main.text[: state.end()]} {piece}"
    preposition = re.match(r" (?:in|at|to|on|for)\b", main.text[main.verb_end :])
    lead = " with" if among_company else preposition[0] if preposition and piece[:1].isupper() else ""
    return f"{main.text[: main.verb_end]}{lead} {piece}"
