"""What a sentence is about, by a plain rule: runs of words between the words that carry no topic."""

import re
from collections.abc import Callable, Sequence, Set
from itertools import takewhile

from memory_manager.agent.understanding.examples import Sense, Senses
from memory_manager.agent.understanding.sentences import is_question, sentences
from memory_manager.search.conflicts.clauses import is_past
from memory_manager.search.words import STOP_WORDS, fold, keywords

_EDGE = re.compile(r"\b")
_COMPLETION = re.compile(r"( (?:(?:of|with)(?: the| an?| my)?|an?|my|our)) (.+)")
_TOKEN = re.compile(r"[^\W_]+(?:(?:['’&\-]| & (?=[A-Z]))[^\W_]+)*|\S")
_FILLER = STOP_WORDS | frozenset(
    """
    monday tuesday wednesday thursday friday saturday sunday fix fixing longer sense shorter simpler tonight
    actually ago already always another anyone around ask asked available back best better bye come cool
    describe discuss discussed done else even ever everything explain find fine first get give go going good
    goodbye got great happen happens hello help hey hi interested keep kind know last later let like little
    live long look looking lot love made make may maybe mean mention mentioned morning much must name need
    needs never new next nice nothing now offer often oh ok okay one possible prefer put question questions
    really remember right said say see send show someone something soon sorry sort start still support sure
    take takes talk tell thank thanks thing things think time today told tomorrow try use used using want
    wants way well won work working works wouldn write yeah yes yesterday yet
    btw lol haha fyi pls rid tho usually normally without safe
    """.split()  # noqa: SIM905
)
_INTRODUCERS = ("about", "regarding", "discuss", "on")
_ANNOUNCED = re.compile(
    r"\b(?:let['’]?s|let us|(?:i|we)(?:['’]d like| want) to) "
    r"(?:talk about|discuss|work on|focus on) ([^.!?\n]+)",
    re.IGNORECASE,
)
_OF_THE_REPLY = re.compile(
    r"(?i)\b(?:make|explain|say|put|do|does|redo|rewrite|shorten|repeat) (?:it|that)\b"
)
_ITS_VERB = re.compile(r"(?i)\b(?:do|can|could|should|would|will) (?:you|i|we) \w+(?= \w)|['’]s \w+ed\b")
_SUPPOSED = re.compile(r"(?i)\bif (?:i|we) (?:was|were|had)\b|^what if\b")
_MOST_WORDS = 4
_MOST_SUBJECTS = 3
_LINES_REVIEWED = 60
_LONGEST_QUESTION = 300
_LONGEST_WORD = 30


def _carries_topic(token: str) -> bool:
    return token[0].isalnum() and len(token) <= _LONGEST_WORD and fold(token).partition("'")[0] not in _FILLER


def _runs(sentence: str) -> list[tuple[list[str], bool]]:
    """Each run of topic words, and whether a word like "about" led up to it."""
    runs: list[tuple[list[str], bool]] = []
    inside = introduced = False
    for token in _TOKEN.findall(sentence):
        if not _carries_topic(token):
            inside, introduced = False, introduced or token.lower() in _INTRODUCERS
        elif inside:
            runs[-1][0].append(token)
        else:
            runs.append(([token], introduced))
            inside, introduced = True, False
    return runs


def phrases(text: str) -> list[list[str]]:
    return [words for sentence in sentences(text) for words, _ in _runs(sentence)]


def _candidates(sentence: str) -> list[str]:
    """The runs that "about" introduces, or else the longest. "Porto" says more than "moved"."""
    found = _runs(_ITS_VERB.sub("", sentence)) or _runs(sentence)
    runs = [(led, words[:_MOST_WORDS]) for words, led in found if not all(map(str.isdigit, words))]
    ranks = [(led, len(words), not is_past(words[-1].lower())) for led, words in runs]
    best = max(ranks, default=None)
    return [" ".join(words) for (_, words), rank in zip(runs, ranks, strict=True) if rank == best]


def topic_of(sentence: str) -> str:
    """The first of the likeliest runs. Empty if there is none."""
    return next(iter(_candidates(sentence)), "")


def whole_topic_of(sentence: str) -> str:
    """With the words that complete it: "dose of quetiapine", not "dose". The longest says the most."""
    return max((_completed(topic, sentence) for topic in _candidates(sentence)), key=len, default="")


def _completed(topic: str, sentence: str) -> str:
    completed, at = None, -1
    while completed is None and (at := sentence.find(topic, at + 1)) >= 0:
        completed = _COMPLETION.match(sentence, at + len(topic)) if _EDGE.match(sentence, at) else None
    if completed is None:
        return topic
    more = list(takewhile(_carries_topic, _TOKEN.findall(completed[2])))[:_MOST_WORDS]
    return " ".join([topic + completed[1], *more]) if more else topic


def main_topic(message: str) -> str:
    """That of the first question, or failing that of the first sentence that has one."""
    ordered = sorted(sentences(message), key=lambda sentence: not is_question(sentence))
    return next(filter(None, map(topic_of, ordered)), "")


def subject_of(clause: str, sense: Sense) -> str:
    """What a question is about, if that is a real subject and not small talk or the reply in hand."""
    topic = whole_topic_of(clause)
    named = " " in topic or not topic.islower()
    if sense.vector is not None:
        return topic if sense.of("subject") >= (0.5 if named else 0.8) else ""
    return topic if named and is_question(clause) and not _OF_THE_REPLY.search(clause) else ""


def asked_about(
    messages: Sequence[str], senses: Senses, known: Sequence[str], foreign: Callable[[str], str] | None = None
) -> list[str]:
    """The latest few real subjects, leaving out those that a `known` fact has every word of.

    `foreign` gives a sentence's subject, if they are not in English.
    """
    lines = [line for message in messages for line in sentences(message) if len(line) <= _LONGEST_QUESTION]
    subjects: dict[frozenset[str], str] = {}
    for line in reversed(lines[-_LINES_REVIEWED:]):
        if _SUPPOSED.search(line):
            continue
        subject = foreign(line) if foreign else subject_of(line, senses(line))
        if subject and not any(covers(text, subject) for text in known):
            subjects.setdefault(frozenset(keywords(subject)), subject)
    return list(subjects.values())[:_MOST_SUBJECTS]


def announced(message: str) -> str:
    """As in "Let's talk about character arcs"."""
    found = _ANNOUNCED.search(message)
    return topic_of(found[1]) if found else ""


def covers(text: str, topic: str) -> bool:
    """Whether every word of a topic is in a text, in any inflection."""
    return is_among(set(keywords(text)), topic)


def is_among(words: Set[str], topic: str) -> bool:
    wanted = set(keywords(topic))
    return bool(wanted) and wanted <= words
