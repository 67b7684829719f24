"""A known fact with the value from some news in place of its own, where it is plain which that is."""

from itertools import pairwise

from memory_manager.agent.understanding.changes import propositions
from memory_manager.agent.understanding.changes.news import News
from memory_manager.agent.understanding.changes.signs import right_way_round
from memory_manager.agent.understanding.changes.values import swapped
from memory_manager.agent.understanding.vocabulary import words_of


def requantified(known: str, news: News) -> str | None:
    old = propositions.read(known)
    new = [value for said in news.clauses for value in said.claim.quantities]
    text = swapped(known, old.quantities, new)
    # Of "Tuesday and Friday", one alone would be wrong.
    listed = any(value.before == "and" and value.kind == other.kind for other, value in pairwise(new))
    return None if listed else text


def renamed(known: str, news: News) -> str | None:
    """Where the old name is the subject, as in "Greta went back to Sweden", the other is no new one."""
    old = propositions.read(known)
    # "Marguerite is our contact at Tessel" has two names, though the first word's capital shows nothing.
    if len(old.names) != 1 or right_way_round(known) != known:
        return None
    was = words_of(old.names[0].text)
    named = [(said.claim, name) for said in news.clauses for name in said.claim.names]
    fresh = [(claim, name) for claim, name in named if not words_of(name.text) <= old.words]
    if len(fresh) != 1 or was & words_of(fresh[0][0].text[: fresh[0][0].subject_end]):
        return None
    return swapped(known, old.names, [fresh[0][1]])
