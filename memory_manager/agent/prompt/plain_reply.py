"""The answer for when there is no model: what became of the message, or what was recalled, in quotes."""

import functools
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import dropwhile

from memory_manager.agent.actions.lines import Line, line
from memory_manager.agent.actions.outcomes import SIGNED_OUT, Outcome, quoted
from memory_manager.agent.turn import Turn
from memory_manager.agent.understanding.dates import MONTHS
from memory_manager.agent.understanding.inquiry import only_asks, subjects
from memory_manager.agent.understanding.intents import Statement
from memory_manager.agent.understanding.languages.grammar import LANGUAGES
from memory_manager.agent.understanding.periods import ANY_TIME
from memory_manager.domain.types import Hit, Memory
from memory_manager.search.conflicts import contradiction
from memory_manager.search.words import keywords
from memory_manager.service.retrieval.matches import as_of

_REMEMBERED = line("remembered", "Here is what I remember:")
_UNSURE = line("unsure", "I am not sure, because my memories disagree:")
_SAID_BEFORE = line("said_before", "From our earlier conversations:")
_DOCUMENTS = line("documents", "From your documents:")
_THANKS = line("thanks", "Thanks for telling me.")
_THE_REST = line("the_rest", "Thanks for telling me the rest.")
_OKAY = line("okay", "Okay.")
_NOTHING = line("nothing", "I don't know. Nothing that I can recall bears on that.")
_NOTHING_THEN = line(None, "I remember nothing from then.")
_NOTHING_BEFORE = line(None, "I remember nothing from an earlier conversation.")
_NOT_THEN = line(None, "I remember nothing on that from then.")
_NOTHING_ABOUT_THEM = line("nothing_about_them", "I have no memories of you.")
_HEADINGS = (_REMEMBERED, _UNSURE, _SAID_BEFORE, _DOCUMENTS)
_STOCK_REPLIES = (_THANKS, _OKAY, _NOTHING, _NOTHING_THEN, _NOTHING_BEFORE, _NOTHING_ABOUT_THEM)
_QUOTES_SHOWN = 3
_QUOTES_LISTED = 10


def plain_reply(turn: Turn, hits: Sequence[Hit], doubted: Collection[str], outcome: Outcome) -> str:
    reading, inquiry, language = turn.reading, turn.inquiry, turn.reading.language
    facts = [hit.memory for hit in hits if hit.via == "match"]
    only_tells = not inquiry.asks and bool(reading.tells or outcome.changed or outcome.forgotten)
    parts = [said.worded(language) for said in outcome.said]
    kept = [fact for fact in turn.statements if fact.text not in outcome.refused]
    if rivals := _rivals(kept, facts):
        parts.append(_differs(rivals).worded(language))
    elif only_tells and not parts:
        parts.append(_THANKS.worded(language))
    elif outcome.refused and kept:
        parts.append(_THE_REST.worded(language))
    unsure = [hit.memory for hit in hits if hit.memory.id in doubted]
    if not rivals and not only_tells:
        quotes = [hit.memory for hit in hits if hit.via == "quote"]
        recalled, period = [*facts, *quotes], inquiry.period
        if (
            period
            and inquiry.query
            and recalled
            and not any(period.holds(memory.source.at) for memory in recalled)
        ):
            parts.append(_NOT_THEN.worded(language))
        sections = [
            _section(_REMEMBERED.worded(language), [f for f in facts if f.id not in doubted]),
            _section(_UNSURE.worded(language), unsure),
        ]
        parts += reversed(sections) if facts and facts[0].id in doubted else sections
        parts.append(_said_before(turn, quotes, facts))
    elif not rivals and not outcome.said:
        parts.append(_section(_UNSURE.worded(language), unsure))
    parts.append(
        _section(_DOCUMENTS.worded(language), [hit.memory for hit in hits if hit.via == "knowledge"])
    )
    return "\n".join(filter(None, parts)) or _nothing(turn).worded(language)


def is_plain_reply(text: str) -> bool:
    """Such a reply only repeats what memory held, so there is nothing in it to recall."""
    return text in _openings(whole=True) or not _openings(whole=False).isdisjoint(text.splitlines())


@functools.cache
def _openings(*, whole: bool) -> frozenset[str]:
    """The stock replies, or else the headings, in every language."""
    lines = _STOCK_REPLIES if whole else (*_HEADINGS, _differs([]))
    return frozenset(one.worded(language).splitlines()[0] for one in lines for language in ("en", *LANGUAGES))


def _differs(rivals: Sequence[Memory]) -> Line:
    said = f"That differs from what I remember:\n{quoted(rivals)}\nI have kept both. Which is right?"
    return line("differs", said, quoted=quoted(rivals))


def _said_before(turn: Turn, quotes: Sequence[Memory], facts: Sequence[Memory]) -> str:
    """The best few that say more than the facts do."""
    known = {word for fact in facts for word in keywords(fact.text)}
    news = [quote for quote in quotes if subjects(quote.text) - known or only_asks(quote.text)]
    # Questions that got no answer come last, and are worth showing only for want of anything else.
    telling = list(dropwhile(lambda quote: quote.speaker == "user" and only_asks(quote.text), reversed(news)))
    if turn.inquiry.query and (telling or facts):
        news = telling[::-1]
    shown = news[: _QUOTES_SHOWN if turn.inquiry.query else _QUOTES_LISTED]
    lines = [_SAID_BEFORE, *(_attributed(quote, turn.now) for quote in shown)] if shown else []
    return "\n".join(one.worded(turn.reading.language) for one in lines)


def _attributed(quote: Memory, now: datetime) -> Line:
    day = as_of(quote).astimezone(now.tzinfo)
    date = f"{day.day} {MONTHS[day.month - 1]}" + (f" {day.year}" if day.year != now.year else "")
    key, who = ("user_said", "You") if quote.speaker == "user" else ("assistant_said", "I")
    return line(key, f"{who} said, {date}: “{quote.text}”", date=day.date().isoformat(), text=quote.text)


def _section(heading: str, memories: Sequence[Memory]) -> str:
    return f"{heading}\n{quoted(memories)}" if memories else ""


def _nothing(turn: Turn) -> Line:
    inquiry = turn.inquiry
    if (inquiry.about_them or inquiry.period) and turn.request.memories is None:
        return SIGNED_OUT.said[0]
    if inquiry.about_them:
        return _NOTHING_ABOUT_THEM
    if inquiry.period and not inquiry.query:
        return _NOTHING_BEFORE if inquiry.period == ANY_TIME else _NOTHING_THEN
    return _NOTHING if inquiry.asks else _OKAY


def _rivals(statements: Sequence[Statement], facts: Sequence[Memory]) -> list[Memory]:
    """What this message's statements will be in conflict with."""
    rivals = [memory for fact in statements for memory in fact.disputes]
    rivals += (m for m in facts if any(contradiction(m.text, fact.text) for fact in statements))
    return list({memory.id: memory for memory in rivals}.values())
