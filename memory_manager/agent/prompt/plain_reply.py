"""The answer for when there is no model: what became of the message, or what was recalled, in quotes."""

from collections.abc import Collection, Sequence

from memory_manager.agent.actions.outcomes import SIGNED_OUT, Outcome, quoted
from memory_manager.agent.turn import Turn
from memory_manager.domain.types import Hit, Memory
from memory_manager.search.conflicts import contradiction

_REMEMBERED = "Here is what I remember:"
_UNSURE = "I am not sure, because my memories disagree:"
_DOCUMENTS = "From your documents:"
_THANKS = "Thanks for telling me."
_OKAY = "Okay."
_NOTHING = "I don't know. Nothing that I can recall bears on that."
_NOTHING_THEN = "I remember nothing from then."
_NOT_THEN = "I remember nothing on that from then."
_NOTHING_ABOUT_THEM = "I have no memories of you."


def plain_reply(turn: Turn, hits: Sequence[Hit], doubted: Collection[str], outcome: Outcome) -> str:
    reading, inquiry = turn.reading, turn.inquiry
    facts = [hit.memory for hit in hits if hit.via == "match"]
    only_tells = not inquiry.asks and bool(reading.tells or outcome.changed or outcome.forgotten)
    parts = [outcome.said] if outcome.said else []
    if rivals := _rivals(turn, facts):
        parts.append(
            f"That differs from what I remember:\n{quoted(rivals)}\nI have kept both. Which is right?"
        )
    elif only_tells and not parts:
        parts.append(_THANKS)
    unsure = [hit.memory for hit in hits if hit.memory.id in doubted]
    if not rivals and not only_tells:
        if inquiry.period and facts and not any(inquiry.period.holds(fact.source.at) for fact in facts):
            parts.append(_NOT_THEN)
        sections = [
            _section(_REMEMBERED, [f for f in facts if f.id not in doubted]),
            _section(_UNSURE, unsure),
        ]
        parts += reversed(sections) if facts and facts[0].id in doubted else sections
    elif not rivals and not outcome.said:
        parts.append(_section(_UNSURE, unsure))
    parts.append(_section(_DOCUMENTS, [hit.memory for hit in hits if hit.via == "knowledge"]))
    return "\n".join(filter(None, parts)) or _nothing(turn)


def _section(heading: str, memories: Sequence[Memory]) -> str:
    return f"{heading}\n{quoted(memories)}" if memories else ""


def _nothing(turn: Turn) -> str:
    inquiry = turn.inquiry
    if (inquiry.about_them or inquiry.period) and turn.request.memories is None:
        return SIGNED_OUT.said
    if inquiry.about_them:
        return _NOTHING_ABOUT_THEM
    if inquiry.period and not inquiry.query:
        return _NOTHING_THEN
    return _NOTHING if inquiry.asks else _OKAY


def _rivals(turn: Turn, facts: Sequence[Memory]) -> list[Memory]:
    """What this message's statements will be in conflict with."""
    rivals = [memory for fact in turn.statements for memory in fact.disputes]
    rivals += (m for m in facts if any(contradiction(m.text, fact.text) for fact in turn.statements))
    return list({memory.id: memory for memory in rivals}.values())
