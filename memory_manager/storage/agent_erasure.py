"""What an erasure removes from the agents' tables, inside the erasure's own transaction."""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import delete, select, union, update

from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.domain.mentions import Mentions, raises_topic
from memory_manager.domain.quotes import Quote
from memory_manager.domain.record import Record
from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.storage import conversations, partitions, records, topic_notes, turns
from memory_manager.storage.agent_tables import CONVERSATION, NOTICE, ORIGIN, TURN
from memory_manager.storage.conversations import Key
from memory_manager.storage.tables import MEMORY, TALLY, USAGE, VERSION
from memory_manager.storage.transaction import Transaction, batches


@dataclass
class _Exposure:
    """What one person said or was told of the doomed facts. Pairs start with the workspace."""

    texts: set[str] = field(default_factory=set)
    conversations: set[tuple[str, str]] = field(default_factory=set)
    replies: set[tuple[str, str]] = field(default_factory=set)


def purge_traces(tx: Transaction, doomed: Sequence[Record]) -> list[Record]:
    """Drop the logs, queued learning and names that these memories came from or were repeated in.

    Runs before the memories' own rows go. Returns the working notes and topic notes that must go with them.
    """
    erased = {record.no for record in doomed}
    notes = _purge(tx, _exposures(tx, doomed), _said_by_owner(tx, doomed))
    return [note for note in notes if note.no not in erased]


def purge_words(tx: Transaction, doomed: Sequence[Quote], whole: Key | None = None) -> list[Record]:
    """`purge_traces`, for quotes, and for a `whole` conversation whether or not it still has any."""
    exposures: dict[str, _Exposure] = defaultdict(_Exposure)
    if whole:
        exposures[whole.person].conversations.add((whole.workspace, whole.id))
    for quote in doomed:
        exposure = exposures[quote.person]
        if quote.speaker == "user":
            exposure.texts.add(quote.text)
            exposure.replies.add((quote.workspace, quote.response_id or ""))
    said = {person: exposure.texts for person, exposure in exposures.items()}
    return _purge(tx, exposures, said, _topic_notes_of(tx, whole) if whole else ())


def purge_topic_notes(tx: Transaction, doomed: Sequence[Quote]) -> list[Record]:
    """Only those that a review made from these very quotes."""
    made = []
    for quote in (quote for quote in doomed if quote.speaker == "user"):
        notes = [n for n in topic_notes.of_person(tx, quote.person) if raises_topic(quote.text, n.text)]
        reviewed = topic_notes.reviewed_turns(tx, notes)
        made += [note for note in notes if quote.response_id in reviewed[note.no]]
    return _purge(tx, {}, {}, made)


def _topic_notes_of(tx: Transaction, key: Key) -> list[Record]:
    here = [note for note in topic_notes.of_person(tx, key.person) if note.workspace == key.workspace]
    reviewed = topic_notes.reviewed_turns(tx, here)
    return [note for note in here if key.id in reviewed[note.no].values()]


def _purge(
    tx: Transaction,
    exposures: Mapping[str, _Exposure],
    said: Mapping[str, set[str]],
    known: Sequence[Record] = (),
) -> list[Record]:
    notes = {note.no: note for note in known}
    for person, exposure in exposures.items():
        mentions = Mentions(exposure.texts)
        _purge_log(tx, person, exposure, mentions)
        _purge_names(tx, person, exposure, mentions)
        _purge_labels(tx, person, exposure, mentions)
        for note in _notes(tx, person):
            if (note.workspace, note.conversation) in exposure.conversations or any(
                text in mentions for text in (note.key or "", *_wordings(tx, [note.no])[note.no])
            ):
                notes[note.no] = note
    notes.update((note.no, note) for note in _topic_notes(tx, said))
    for some in batches(list(notes)):
        tx.execute(delete(ORIGIN).where(ORIGIN.c.memory_no.in_(some)))
    return list(notes.values())


def purge_person(tx: Transaction, user: str) -> None:
    for table in (CONVERSATION, TURN, ORIGIN, NOTICE):
        tx.execute(delete(table).where(table.c.person == user))


def _wordings(tx: Transaction, nos: Sequence[int]) -> dict[int, set[str]]:
    found = defaultdict(set)
    for no, text in tx.rows(select(VERSION.c.memory_no, VERSION.c.text).where(VERSION.c.memory_no.in_(nos))):
        found[no].add(text)
    return found


def _exposures(tx: Transaction, doomed: Sequence[Record]) -> dict[str, _Exposure]:
    """By person: the owner, whoever taught it, and whoever had an answer that drew on it."""
    found: dict[str, _Exposure] = defaultdict(_Exposure)
    for some in batches(doomed):
        nos = [record.no for record in some]
        wordings = _wordings(tx, nos)
        for record in some:
            found[record.owner].texts |= wordings[record.no]
            if record.kind == "fact" and record.conversation is not None:
                found[record.owner].conversations.add((record.workspace, record.conversation))
        told = union(
            *(select(t.c.memory_no, t.c.person).where(t.c.memory_no.in_(nos)) for t in (USAGE, TALLY))
        )
        for no, person in tx.rows(told):
            found[person].texts |= wordings[no]
        for origin in tx.rows(delete(ORIGIN).where(ORIGIN.c.memory_no.in_(nos)).returning(ORIGIN)):
            found[origin.person].texts |= wordings[origin.memory_no]
            found[origin.person].conversations.add((origin.workspace, origin.conversation))
            found[origin.person].replies.add((origin.workspace, origin.response_id))
    return found


def _purge_log(tx: Transaction, person: str, exposure: _Exposure, mentions: Mentions) -> None:
    """Their other messages still wait to be learned from. Any reply may have put the fact in other words."""
    tainted = [
        turn.no
        for turn in turns.of_person(tx, person)
        if (turn.workspace, turn.conversation) in exposure.conversations or turn.message in mentions
    ]
    turns.drop(tx, tainted)
    tx.execute(update(TURN).where(TURN.c.person == person).values(reply=""))
    # A policy's reason may quote what it refused.
    tx.execute(delete(NOTICE).where(NOTICE.c.person == person, NOTICE.c.kind == "refused"))
    tx.execute(update(CONVERSATION).where(CONVERSATION.c.person == person).values(epoch=secrets.token_hex(8)))


def _purge_names(tx: Transaction, person: str, exposure: _Exposure, mentions: Mentions) -> None:
    """Topics, and the channels named after them, are the person's own words."""
    theirs = tx.rows(select(CONVERSATION).where(CONVERSATION.c.person == person))
    for row in theirs:
        origin = (row.workspace, row.id) in exposure.conversations
        blanked = {part: "" for part in ("name", "topic") if getattr(row, part) in mentions}
        if origin or blanked:
            conversations.change(tx, Key(person, row.workspace, row.id), **{**blanked, "topic": ""})
    chosen = {(row.workspace, row.channel) for row in theirs if row.channel_chosen}
    for workspace, channel in {(row.workspace, row.channel) for row in theirs} - chosen:
        if channel != DEFAULT_CHANNEL and channel in mentions:
            _rename_channel(tx, person, workspace, channel)


def _purge_labels(tx: Transaction, person: str, exposure: _Exposure, mentions: Mentions) -> None:
    uses = select(*USAGE.c["no", "workspace", "response_id", "label"])
    labelled = tx.rows(uses.where(USAGE.c.person == person, USAGE.c.label.is_not(None)))
    telling = {label for label in {use.label for use in labelled} if label in mentions}
    tainted = [
        use.no
        for use in labelled
        if (use.workspace, use.response_id) in exposure.replies or use.label in telling
    ]
    for some in batches(tainted):
        tx.execute(update(USAGE).where(USAGE.c.no.in_(some)).values(label=None))


def _rename_channel(tx: Transaction, person: str, workspace: str, channel: str) -> None:
    name = f"channel {secrets.token_hex(3)}"
    for table, who in ((CONVERSATION, CONVERSATION.c.person), (MEMORY, MEMORY.c.owner)):
        in_it = update(table).where(who == person, table.c.workspace == workspace, table.c.channel == channel)
        tx.execute(in_it.values(channel=name))
    moved = select(MEMORY.c.partition).where(MEMORY.c.owner == person, MEMORY.c.channel == name).distinct()
    partitions.start_again(tx, [key for (key,) in tx.rows(moved)])


def _said_by_owner(tx: Transaction, doomed: Sequence[Record]) -> dict[str, set[str]]:
    said: dict[str, set[str]] = defaultdict(set)
    for some in batches([r for r in doomed if r.kind == "fact" and not r.text.startswith(ASKED_ABOUT)]):
        wordings = _wordings(tx, [record.no for record in some])
        for record in some:
            said[record.owner] |= wordings[record.no]
    return said


def _topic_notes(tx: Transaction, said: Mapping[str, set[str]]) -> Iterator[Record]:
    """A review's unedited "Visitor asked about…", which can name the very thing that is being erased."""
    for owner, texts in said.items():
        mentions = Mentions(texts)
        for note in topic_notes.of_person(tx, owner):
            if note.text in mentions or mentions.raise_topic(note.text):
                yield note


def _notes(tx: Transaction, person: str) -> list[Record]:
    theirs = select(MEMORY.c.no).where(
        MEMORY.c.owner == person, MEMORY.c.kind == "working_note", MEMORY.c.state != "erased"
    )
    return list(records.by_numbers(tx, [no for (no,) in tx.rows(theirs)]).values())
