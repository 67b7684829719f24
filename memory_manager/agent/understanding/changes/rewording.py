"""Making a changed fact read well alone."""

import re

from memory_manager.agent.understanding.changes import propositions
from memory_manager.agent.understanding.dates import WEEKDAYS
from memory_manager.agent.understanding.sentences import as_fact, pattern
from memory_manager.agent.understanding.vocabulary import cues, words_of
from memory_manager.search.conflicts.clauses import is_past

_WEEKDAY = pattern(rf"({'|'.join(WEEKDAYS)})(s?)")
_OF_AN_EMPLOYER = ("at", "for", "a", "an")
_BOUND = pattern(r"(?:under|over|below|above|within|at (?:least|most)|up to) ")
_ARTICLE = pattern(r"\ban? $")
_POINTS_ELSEWHERE = pattern(r"\b(?:it|them|they|those|there|that|the (?:other|old|idea|plan|whole))\b")
_COPULA = pattern(r"(?:(?:i|we)(?:['’]?m|['’]re| am| are)|(?!i |we )(?:[\w'’-]+ ){1,5}?(?:is|are))(?= )")
_OWN_VERB = pattern(r"(?:i|we)(?= (?!have been |had |was |were |will |would |can )(\w+) )")


def spliced(before: str, old: str, after: str, lead_in: str, new: str, follows: str) -> str:
    """With `new` in place of `old`. Each is given with the text on either side of it."""
    if " " in old and re.match(rf"(?i) {re.escape(noun := old.rpartition(' ')[2])}\b", follows):
        new += f" {noun}"
    if (was := _WEEKDAY.fullmatch(old)) and (now := _WEEKDAY.fullmatch(new)):
        new = now[1] + was[2]
    if (bound := _BOUND.match(old)) and new[:1].isdigit():
        new = bound[0] + new
    first, last = new.partition(" ")[0], new.rpartition(" ")[2]
    if f" {before}".casefold().endswith(f" {first} ".casefold()):
        before = before[: -len(first) - 1]
    if f"{after} ".casefold().startswith(f" {last} ".casefold()):
        after = after[len(last) + 1 :]
    if article := _ARTICLE.search(before):
        theirs = _ARTICLE.search(lead_in)
        an = theirs[0].lower() == "an " if theirs else re.match(r"(?i)[aeio]|u[^nst]|un[^i]", new)
        before = f"{before[: article.start() + 1]}{'n' if an else ''} "
    return before + new + after


def carries_too_much(known: str, swapped: str) -> bool:
    """The nights and the warehouse of "I work nights at an Amazon warehouse" go with the employer."""
    old = propositions.read(known)
    gone = [name for name in old.names if name.text not in swapped and name.before in _OF_AN_EMPLOYER]
    if old.verb != "work" or not gone or " as " in known:
        return False
    return bool({*known[old.verb_end :].replace(gone[0].text, "").split()} - {*_OF_AN_EMPLOYER})


def leans_on_the_chat(news: str, known: str) -> bool:
    """Whether it does not say what it is about, as "They took them off" does not, of "I wear braces"."""
    named = words_of(news) & words_of(known) or propositions.read(news).names
    return not named and _POINTS_ELSEWHERE.search(news) is not None


def no_longer(known: str) -> str | None:
    """None unless it is one plain statement in the present."""
    if "NOT" in cues(known) or re.search(r"[,.;] | and | but ", known):
        return None
    verb = _OWN_VERB.match(known)
    subject = _COPULA.match(known) or (verb if verb and not is_past(verb[1].lower()) else None)
    return as_fact(f"{subject[0]} no longer{known[subject.end() :]}") if subject else None
