"""A review's "Visitor asked about…" notes, which hold a person's own words until somebody edits them."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import select

from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.domain.record import Record
from memory_manager.storage import records
from memory_manager.storage.agent_tables import ORIGIN
from memory_manager.storage.tables import MEMORY
from memory_manager.storage.transaction import Transaction, batches


def of_person(tx: Transaction, person: str) -> list[Record]:
    """In every workspace, and in any state but erased."""
    theirs = select(MEMORY.c.no).where(
        MEMORY.c.owner == person,
        MEMORY.c.learned_by.is_not(None),
        MEMORY.c.lifetime == "short",
        MEMORY.c.audience == "me",
        MEMORY.c.edited_at.is_(None),
        MEMORY.c.state != "erased",
    )
    found = records.by_numbers(tx, [no for (no,) in tx.rows(theirs)]).values()
    return [note for note in found if note.text.startswith(ASKED_ABOUT)]


def reviewed_turns(tx: Transaction, notes: Sequence[Record]) -> dict[int, dict[str, str]]:
    """By note, the response ids of the reviews that made or repeated it, each with its conversation."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    origins = select(ORIGIN.c.memory_no, ORIGIN.c.response_id, ORIGIN.c.conversation)
    for some in batches([note.no for note in notes]):
        for no, response_id, conversation in tx.rows(origins.where(ORIGIN.c.memory_no.in_(some))):
            found[no][response_id] = conversation
    return found
