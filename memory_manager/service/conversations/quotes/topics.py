"""A topic note is a few words of a question, so it is deleted and restored with that question."""

from collections.abc import Iterator, Mapping, Sequence

from memory_manager.domain.policy import Content
from memory_manager.domain.quotes import Quote
from memory_manager.domain.record import Record, quote_partition
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes.likeness import Gist
from memory_manager.service.runtime.core import Step
from memory_manager.storage import ledger, quotes, topic_notes

_UNASKED = "agent_choice"
"""The person took back a question and not its subject, which may be noted again."""


def delete(step: Step, deleted: Sequence[Quote], conversation: str | None = None) -> None:
    """The notes of these quotes, or of a whole conversation, unless a kept question also raised them."""
    for note, turns in _notes(step, deleted, conversation):
        standing = note.state == "live" or note.reason in ("faded", "over_limit")
        if standing and not note.pinned and not _is_still_asked(step, note, turns):
            ledger.change(step.tx, step.actor, "deleted", note, state="deleted", reason=_UNASKED)


def restore(step: Step, restored: Sequence[Quote]) -> None:
    for note, _ in _notes(step, restored, None):
        if (note.state, note.reason) == ("deleted", _UNASKED) and not step.tx.refusal(Content.of(note)):
            ledger.change(step.tx, step.actor, "restored", note, state="live", reason=None)


def _notes(
    step: Step, sides: Sequence[Quote], conversation: str | None
) -> Iterator[tuple[Record, Mapping[str, str]]]:
    viewer = step.viewer
    asked = {(quote.agent, quote.response_id): quote.text for quote in sides if quote.speaker == "user"}
    if not asked and conversation is None:
        return
    notes = [
        note
        for note in topic_notes.of_person(step.tx, viewer.user)
        if note.workspace == viewer.workspace and viewer.agent in (None, note.learned_by)
    ]
    reviewed = topic_notes.reviewed_turns(step.tx, notes)
    for note in notes:
        turns = reviewed[note.no]
        questions = (asked.get((note.learned_by or "", response_id), "") for response_id in turns)
        if conversation in turns.values() or any(_raises(text, note) for text in questions if text):
            yield note, turns


def _raises(question: str, note: Record) -> bool:
    return Gist(note.text).words.issubset(keywords(question))


def _is_still_asked(step: Step, note: Record, turns: Mapping[str, str]) -> bool:
    partition = quote_partition(note.workspace, note.owner, note.learned_by or "")
    return any(
        (quote.speaker, quote.state) == ("user", "live") and _raises(quote.text, note)
        for response_id in turns
        for quote in quotes.of_reply(step.tx, partition, response_id)
    )
