"""The extractor that needs no model: a few English sentence shapes, kept in the person's own words.

It prefers missing a fact to storing a wrong one.
"""

import re
from collections.abc import Iterator, Sequence

from memory_manager.agent.extraction import LONGEST_FACT, Category, Finding, Findings
from memory_manager.agent.sentences import as_fact, is_question, sentences
from memory_manager.agent.shapes import traits_of
from memory_manager.agent.topics import whole_topic_of
from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.search.words import keywords

_TOPICS_PER_REVIEW = 3

_LEAD_IN = re.compile(
    r"^(?:(?:hi|hey|hello|ok|okay|oh|well|so|also|and|but|yes|yeah|no|thanks|actually|btw|fyi|by the way"
    r"|note that|please)\b[,!:]?\s+)+",
    re.IGNORECASE,
)
_NEXT_CLAUSE = re.compile(
    r"(?:,? (?:and|but|so)|[,;]| [-–—]) (?=(?:I|my|what|how|which|where|any|(?:can|could|do) you)\b)",
    re.IGNORECASE,
)
_REASON = re.compile(r"^(?:since|because|as|given that) (?=(?:I|my)\b.*\?)", re.IGNORECASE)
_NOT_ASSERTED = re.compile(
    r"\b(?:if|maybe|perhaps|might|would(?! like\b)|suppose|imagine|pretend|kidding|joking|wish|apparently"
    r"|for example|for instance|hypothetically|you (?:said|say|told|mentioned|think))\b",
    re.IGNORECASE,
)
_SOMEONE_ELSES_WORDS = re.compile(
    r"(?:(?:can|could|would) you )?(?:please )?(?:(?:translate|proofread|rewrite|rephrase|reword|summari[sz]e"
    r"|act as|pretend|role-?play|imagine|suppose|say (?:i|we|that)"
    r"|let['’]?s (?:pretend|role-?play|say|imagine)"
    r"|how (?:do|would) (?:you|i) (?:say|translate)|is this (?:\w+ )?(?:correct|grammatical)"
    r"|here(?: is|['’]s| are) (?:an? |some )?(?:example|sample)s?"
    r"|(?:write|continue|finish) (?:\w+ ){0,3}(?:story|poem|song|scene|dialogue|monologue))\b"
    r"|(?:check|fix|edit|correct|improve|reply to|here(?: is|['’]s))\b[^:]*:"
    r"|dear \w+(?: \w+)?,|.*\b(?:wrote|writes|said|says|sent)(?: me)?(?: this)?:)",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(r"(?:(?:just|only|i['’]m|i was) )*(?:kidding|joking)\b|jk\b", re.IGNORECASE)
_QUOTATION = re.compile(r'"[^"]*[.!?]\s[^"]*"|“[^“”]*[.!?]\s[^“”]*”')
_FIRST_PERSON = re.compile(r"(?:i|my)\b", re.IGNORECASE)
_ABOUT_THE_REPLY = re.compile(
    r"\b(?:make|explain|say|put|do|does|redo|rewrite|shorten|expand on|repeat) (?:it|that)\b", re.IGNORECASE
)
_FOR_NOW = re.compile(
    r"\b(?:today|tonight|tomorrow|(?:this|next) (?:week|month|weekend)|right now|at the moment|for now)\b",
    re.IGNORECASE,
)


def observe(messages: Sequence[str]) -> Findings:
    """What the person stated."""
    meant = (clause for message in messages for clause in _clauses(_meant(message)))
    statements = (clause for clause in meant if not is_question(clause))
    return Findings(facts=[found for clause in statements if (found := _finding(clause))])


def review(messages: Sequence[str]) -> Findings:
    """What the person asked about, latest first, so that the agent can pick up the thread next time."""
    asked = (clause for message in messages for clause in _clauses(message) if is_question(clause))
    questions = [question for question in asked if not _ABOUT_THE_REPLY.search(question)]
    topics: dict[frozenset[str], str] = {}
    for topic in filter(None, map(whole_topic_of, reversed(questions))):
        topics.setdefault(frozenset(keywords(topic)), topic)
    return Findings(
        facts=[
            Finding(text=f"{ASKED_ABOUT}{topic}", category="Topics", lifetime="short")
            for topic in list(topics.values())[:_TOPICS_PER_REVIEW]
        ]
    )


def _meant(message: str) -> str:
    """Without a long quotation, a joke, and whatever follows "Translate this" or "Act as"."""
    kept: list[str] = []
    for sentence in sentences(_QUOTATION.sub("?\n", message)):
        bare = _LEAD_IN.sub("", sentence)
        if _SOMEONE_ELSES_WORDS.match(bare):
            break
        if _TAKEN_BACK.match(bare):
            del kept[-1:]
        else:
            kept.append(sentence)
    return "\n".join(kept)


def _clauses(message: str) -> Iterator[str]:
    for sentence in sentences(message):
        if len(sentence) <= LONGEST_FACT and (is_question(sentence) or not _NOT_ASSERTED.search(sentence)):
            *first, last = _NEXT_CLAUSE.split(_REASON.sub("", _LEAD_IN.sub("", sentence)))
            # In "If I live in Oslo, what do I pay?" and "I'm a member and I get it free?", nothing is stated.
            asks_alone = is_question(last) == is_question(last[:-1]) or last.lower().startswith("any ")
            if asks_alone and not _NOT_ASSERTED.search(" ".join(first)):
                yield from first
            yield last


def category_of(fact: str) -> Category:
    """For a fact that the person asked to be kept, whatever its shape."""
    category: Category = (traits_of(fact) or {}).get("category", "General")
    return "About you" if category == "General" and _FIRST_PERSON.match(fact) else category


def _finding(clause: str) -> Finding | None:
    traits = traits_of(clause)
    if traits is None:
        return None
    passing = {"lifetime": "short"} if _FOR_NOW.search(clause) else {}
    return Finding(text=as_fact(clause), **{**traits, **passing})
