"""The extractor that needs no model: a few English sentence shapes, kept in the person's own words.

It prefers missing a fact to storing a wrong one.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from memory_manager.agent.extraction import LONGEST_FACT, Finding, Findings
from memory_manager.agent.sentences import as_fact, is_question, sentences
from memory_manager.agent.topics import whole_topic_of
from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.search.words import STOP_WORDS, keywords

_TOPICS_PER_REVIEW = 3

_LEAD_IN = re.compile(
    r"^(?:(?:hi|hey|hello|ok|okay|oh|well|so|also|and|but|yes|yeah|no|thanks|actually|btw|fyi|by the way"
    r"|please)\b[,!:]?\s+)+",
    re.IGNORECASE,
)
_NEXT_CLAUSE = re.compile(
    r"(?:,? (?:and|but|so)|[,;]) (?=(?:I|my|what|how|(?:can|could|do) you)\b)", re.IGNORECASE
)
_NOT_ASSERTED = re.compile(
    r"\b(?:if|maybe|perhaps|might|would|suppose|imagine|pretend|kidding|joking|wish|apparently"
    r"|you (?:said|say|told|mentioned|think))\b",
    re.IGNORECASE,
)
_SOMEONE_ELSES_WORDS = re.compile(
    r"(?:(?:can|could|would) you )?(?:please )?(?:(?:translate|proofread|rewrite|rephrase|reword|summari[sz]e"
    r"|act as|pretend|role-?play|let['’]?s (?:pretend|role-?play))\b"
    r"|(?:check|fix|edit|correct|improve|reply to|here(?: is|['’]s))\b[^:]*:)",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(r"(?:(?:just|only|i['’]m|i was) )*(?:kidding|joking)\b|jk\b", re.IGNORECASE)
_QUOTATION = re.compile(r'"[^"]*[.!?]\s[^"]*"|“[^“”]*[.!?]\s[^“”]*”')
_I_AM = r"(?:i am|i'm)(?: not| now| currently| also| still)?"
_WE_ARE = r"we(?: are|'re)(?: now| currently)?"
_HABIT = (
    r"(?: (?:really|usually|always|never|mostly|much|generally|now|also|just|recently|no longer"
    r"|don't|do not|can't|cannot))*"
)
_SOMETHING = (
    r" (?!(?:it|that|this|these|those|them|you|your|how|what|when|where|option|to (?:ask|say|tell|let)"
    r"|the (?:first|second|last|idea|way|\w+ one))\b)\S"
)
_NAME = r"(?-i:[A-Z])[\w'-]*"
_MOOD = r"(?!(?:ok|okay|sorry|done|back|here|fine|good|ready|lost|stuck|confused|tired|not|so|sure)\b)"
_NAMED_OR_NUMBERED = r" (?!(?:not |still )?(?-i:[a-z]+ing)\b|.*\b(?:late|broken)\b)(?=.*(?-i:[A-Z0-9]))"
_REPLY_STYLE = r"(?=.*\b(?:responses?|repl(?:y|ies)|answers|explanations|bullet points|tone)\b)"
_PASSING = (
    "question|problem|issue|point|guess|concern|thought|bad|mistake|answer|last|previous|first|error"
    "|thing|output|result"
)
_CONDITION = r"vegetarian|vegan|pescatarian|diabetic|co?eliac|colou?r[ -]?blind|retired|\w+[ -]intolerant"

# The first that matches decides.
_SHAPES: tuple[tuple[str, dict[str, Any]], ...] = (
    (
        rf"{_REPLY_STYLE}i{_HABIT} (?:prefer|like|hate|dislike){_SOMETHING}",
        {"category": "Preferences", "scope": "account"},
    ),
    (
        r"(?:always|never|from now on,?(?: please)?) (?:answer|reply|respond|write|use|call me) \S"
        r"|keep (?:your )?(?:answers|replies|responses) \S",
        {"category": "Preferences"},
    ),
    (rf"i{_HABIT} (?:prefer|like|love|enjoy|hate|dislike){_SOMETHING}", {"category": "Preferences"}),
    (
        rf"(?:{_I_AM}|{_WE_ARE}|(?:i|we)(?:'ve| have) been) "
        r"(?:working on|looking for(?! the\b)|planning|preparing"
        rf"|writing|building|learning|studying|hiring|focusing on|travell?ing to|moving to|visiting)"
        rf"{_SOMETHING}",
        {"category": "Projects", "scope": "channel", "lifetime": "short"},
    ),
    (
        rf"(?:my name(?: is|'s)|call me|{_I_AM}) {_MOOD}{_NAME}(?: {_NAME})*(?:[.!]?$|, an? )"
        rf"|my name(?: is|'s) {_MOOD}\w+[.!]?$|my e-?mail(?: address)? is \S+@"
        rf"|{_I_AM} (?:allergic to|interested in|based in|from|responsible for|married to){_SOMETHING}"
        rf"|{_I_AM} an? (?!(?:bit|little|lot|tad|idiot|fool|mess)\b)\S"
        rf"|{_I_AM} (?:{_CONDITION}|\d+ years old)\b"
        rf"|i{_HABIT} (?:run an? (?:\w+ )?(?:business|company|shop|bakery|team|agency|studio)\b|teach\b)"
        r"|i(?: have|'ve got| have got) an? (?:[\w-]+ ){1,2}(?:allergy|intolerance)\b"
        rf"|i{_HABIT} (?:live in|moved to|grew up in|was born|work (?:at|as|for|in)|speak|own|eat|drink|use)"
        rf"{_SOMETHING}"
        r"|i have (?:an?|two|three|\d+) (?:dogs?|cats?|kids?|child|children|sons?|daughters?)\b"
        rf"|my (?!(?:{_PASSING})s?\b)[\w'-]+(?: [\w'-]+){{0,2}} (?:is|are){_NAMED_OR_NUMBERED}"
        r"|my favou?rite [\w -]+ (?:is|are) \S",
        {"category": "About you"},
    ),
    (
        rf"(?:the|our) (?!(?:{_PASSING})s?\b)[\w'-]+(?: [\w'-]+){{0,3}} (?:is|are|has){_NAMED_OR_NUMBERED}"
        rf"|our(?: [\w'-]+){{1,3}} (?:starts|ends|opens|closes){_NAMED_OR_NUMBERED}"
        rf"|{_WE_ARE} based in{_SOMETHING}"
        rf"|we{_HABIT} (?:use|bill|ship|sell|deploy|meet){_SOMETHING}",
        {},
    ),
)
_RULES = [(re.compile(shape, re.IGNORECASE), traits) for shape, traits in _SHAPES]
_ABOUT_A_NAME = re.compile(
    rf"{_NAME}(?P<more>(?: (?:& )?{_NAME})*) (?:now )?(?:is|has|prefers|works|lives|owns|leads|manages|uses)"
    r" (?!.*\bthan\b)(?P<rest>.+)"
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
    questions = [clause for message in messages for clause in _clauses(message) if is_question(clause)]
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
            *first, last = _NEXT_CLAUSE.split(_LEAD_IN.sub("", sentence))
            # In "If I live in Oslo, what do I pay?" and "I'm a member and I get it free?", nothing is stated.
            if not _NOT_ASSERTED.search(" ".join(first)) and is_question(last) == is_question(last[:-1]):
                yield from first
            yield last


def _finding(clause: str) -> Finding | None:
    plain = clause.replace("’", "'")
    traits = next((traits for shape, traits in _RULES if shape.match(plain)), None)
    if traits is None and not _is_about_a_name(plain):
        return None
    passing = {"lifetime": "short"} if _FOR_NOW.search(plain) else {}
    return Finding(text=as_fact(clause), **{**(traits or {}), **passing})


def _is_about_a_name(clause: str) -> bool:
    """Every sentence starts with a capital, so one word is a name only beside another name or a number."""
    found = _ABOUT_A_NAME.match(clause)
    if found is None or re.split(r"\W", clause.lower())[0] in STOP_WORDS | {
        "today",
        "tomorrow",
        "everything",
    }:
        return False
    return bool(found["more"] or re.search(r"[A-Z0-9]", found["rest"]))
