"""Which earlier quotes a reply drew on. Having one in its prompt or its history is not enough."""

import re
from collections.abc import Collection, Mapping, Sequence

from memory_manager.domain.quotes import Basis, Quote
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes.likeness import names_in, values_in

_EVERYDAY = frozenset(
    keywords(
        """
        able absolutely actually always another answer ask back bad best better big bit certainly come course
        day detail done earlier else enjoy enough even ever every everything feel find fine first free get
        give glad go good great happy hello help hey hi hope idea keep kind know last later less let like
        little long look lot love make may maybe mean mention need never new next nice note nothing now ok
        okay one perhaps problem put question quite really recommend remember remind right say see something
        soon sorry sound start still suggest sure take talk tell thank thing think time today try two use
        want way welcome well yeah yes yet
        """
    )
)
_LOOKS_BACK = re.compile(
    r"\b(?:did (?:i|we|you)|(?:have|had|was|were) (?:i|we)|(?:i|we|you) (?:said|told|mentioned|suggested)"
    r"|(?:what|where|who|which|when)(?:['’]s|(?: \w+)? (?:is|are|was|were)) (?:my|our)|(?<!how )(?:do|am) i"
    r"|remind me|remember|earlier|last time|about me)\b",
    re.IGNORECASE,
)
_AS_GOOD = 0.1
"""How far below the best match a quote may score, and still be what a question looks back to."""


def find(
    reply: str,
    asked: str,
    earlier: Sequence[Quote],
    *,
    recalled: Mapping[int, float],
    alike: Collection[int],
    facts: Sequence[str],
) -> list[Basis]:
    """Oldest first.

    Args:
        reply: Its text.
        asked: The message that it answers.
        earlier: The quotes in its prompt, and the last of its own conversation.
        recalled: By number, the score of each of those in its prompt.
        alike: The numbers of those whose meaning is near the reply's.
        facts: The facts in its prompt. A word that they or `asked` have need not have come from a quote.
    """
    fresh = frozenset(keywords(reply)).difference(*map(keywords, [asked, *facts]))
    values = values_in(reply)
    subject, named = frozenset(keywords(asked)) - _EVERYDAY, values_in(asked)
    # A message with no subject of its own, such as "And then?", is about whatever it brought up.
    looks_back = not subject or _LOOKS_BACK.search(asked) is not None
    near_the_best = max(recalled.values(), default=0) - _AS_GOOD
    bases = []
    for quote in sorted(earlier):
        words = frozenset(keywords(quote.text))
        shared, in_prompt = fresh & words, quote.no in recalled
        telling = shared - _EVERYDAY
        copied = (in_prompt or quote.speaker == "user") and " " in quote.text and quote.text in reply
        if copied or shared & (values | names_in(quote.text)) or (telling and len(words) <= 2 * len(shared)):
            bases.append(Basis(quote.no, repeated=True))
            # Later quotes that have these words are not where they came from.
            fresh -= shared
        elif in_prompt:
            is_subject = named <= words and 0 < len(subject) <= 2 * len(subject & words)
            is_meant = looks_back and recalled[quote.no] >= near_the_best
            if telling or is_subject or is_meant or quote.no in alike:
                bases.append(Basis(quote.no, repeated=False))
    return bases
