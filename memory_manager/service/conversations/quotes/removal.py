"""Deleting quotes, which can be undone, and finding those that a command to forget means."""

from collections.abc import Collection, Iterable, Sequence

from memory_manager.domain import access
from memory_manager.domain.errors import NotFound
from memory_manager.domain.quotes import Quote
from memory_manager.domain.types import Memory
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes import archives, echoes, topics
from memory_manager.service.conversations.quotes.likeness import Gist
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle
from memory_manager.storage import conversations, erasure, quote_ties, quotes, turns


def parted(step: Step, ids: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those that are a quote's, and the others. Unchecked."""
    said = {quote.id for quote in quotes.by_ids(step.tx, ids)}
    return [id_ for id_ in ids if id_ in said], [id_ for id_ in ids if id_ not in said]


def held(step: Step, ids: Sequence[str], *, erased_too: bool = False) -> list[Quote]:
    """All of them, or `NotFound`. An erasure that could not clean the files is repeated to finish it."""
    stored = quotes.by_ids(step.tx, list(set(ids)))
    theirs = [q for q in stored if access.reaches_quotes(step.viewer, q.person, q.workspace, q.agent)]
    found = theirs if erased_too else _held(step, theirs)
    if len(found) < len(set(ids)):
        raise access.not_found()
    return found


def of_turn(step: Step, response_id: str, *, missing_ok: bool = False) -> list[Quote]:
    found = _held(
        step, (q for a in archives.of(step) for q in quotes.of_reply(step.tx, a.partition, response_id))
    )
    if not found and not missing_ok:
        raise NotFound("There is no such turn.")
    return found


def of_conversation(step: Step, conversation: str) -> list[Quote]:
    found = _held(
        step, (q for a in archives.of(step) for q in quotes.latest(step.tx, a.partition, conversation))
    )
    row = conversations.get(step.tx, conversations.Key(step.viewer.user, step.viewer.workspace, conversation))
    if not found and (row is None or step.viewer.agent not in (None, row.agent)):
        raise NotFound("There is no such conversation.")
    return found


def delete(step: Step, doomed: Iterable[Quote]) -> list[str]:
    """Returns the ids of those that were not deleted already. Nothing more is learned from their turns."""
    live = sorted(quote for quote in doomed if quote.state == "live")
    if live:
        quotes.change(step.tx, live, state="deleted", deleted_at=step.now)
        sides = {(quote.workspace, quote.response_id, quote.speaker) for quote in live}
        logged = turns.of_person(step.tx, step.viewer.user)
        turns.drop(step.tx, [t.no for t in logged if (t.workspace, t.response_id, "user") in sides])
        turns.change(
            step.tx, [t.no for t in logged if (t.workspace, t.response_id, "assistant") in sides], reply=""
        )
        topics.delete(step, live)
        step.tell_panels()
    return [quote.id for quote in live]


def restore(step: Step, ids: Sequence[str]) -> None:
    found = held(step, ids)
    access.require_person(step.viewer, "restore a quote")
    deleted = [quote for quote in found if quote.state == "deleted"]
    quotes.change(step.tx, deleted, state="live", deleted_at=None)
    topics.restore(step, deleted)
    step.tell_panels()


def delete_turn(step: Step, response_id: str, *, missing_ok: bool = False) -> list[str]:
    return delete(step, of_turn(step, response_id, missing_ok=missing_ok))


def delete_conversation(step: Step, conversation: str) -> list[str]:
    """Its log and its topic notes go even where their turns were not kept, or have run out."""
    viewer, deleted = step.viewer, delete(step, of_conversation(step, conversation))
    logged = [turn for turn in turns.of_person(step.tx, viewer.user) if viewer.agent in (None, turn.agent)]
    turns.drop(
        step.tx, [t.no for t in logged if (t.workspace, t.conversation) == (viewer.workspace, conversation)]
    )
    topics.delete(step, (), conversation)
    return deleted


def discard_turn(step: Step, response_id: str) -> None:
    """For good, because the person has said that it was off the record. Maintenance cleans the files."""
    if found := of_turn(step, response_id, missing_ok=True):
        erasure.discard_quotes(step.tx, step.actor, [quote.no for quote in found])
        step.tell_panels()


def sweep(step: Step, ids: Collection[str] | None = None, *, here: bool = False) -> list[str]:
    """Delete these quotes, or this conversation's, or all. Call it after deleting the facts that go too.

    A turn that taught one of those facts is silent already, and is left to come back if the fact does.
    """
    doomed: list[Quote] = []
    named = None if ids is None else quotes.by_ids(step.tx, list(ids))
    for archive in archives.of(step):
        if named is not None:
            found = [quote for quote in named if quote.partition == archive.partition]
        elif here:
            found = quotes.latest(step.tx, archive.partition, step.viewer.conversation or "")
        else:
            found = quotes.after(step.tx, archive.partition)
        fallen = quote_ties.fallen_with_facts(step.tx, archive.partition, step.now)
        doomed += (
            q for q in found if q.no not in fallen and not (q.speaker == "assistant" and q.follows in fallen)
        )
    return delete(step, _held(step, doomed))


def about(handle: Handle, subject: str) -> list[Memory]:
    """The undeleted quotes that have every word of a subject, or mean the same. Newest first.

    Silenced ones are among them, and a pause hides none, so this is for deleting and not for a prompt.
    """
    gist, memories = Gist(subject), list[Memory]()
    with archives.reading(handle) as step:
        for archive in archives.of(step) if gist.words else ():
            with archives.unjudged(step, archive) as index:
                nos = [
                    no
                    for no in index.holding(gist.words)
                    if gist.words.issubset(keywords(index.words_of(no)))
                ]
                nos += echoes.Listener(step, index).in_other_words(gist, nos)
            found = sorted(_held(step, quotes.by_numbers(step.tx, nos).values()), reverse=True)
            memories += (
                archives.as_memory(step, quote, silenced=False) for quote in found if quote.state == "live"
            )
    return memories


def _held(step: Step, found: Iterable[Quote]) -> list[Quote]:
    return [quote for quote in found if access.holds_quote(step.viewer, quote, step.now)]
