"""Facts that a person told an agent to keep. The visitor limit neither counts them nor removes them."""

import sys
from dataclasses import replace

from memory_manager.domain.types import NewMemory, Offered
from memory_manager.service import comparing, presenting, sessions
from memory_manager.service.admission import admit
from memory_manager.service.drafts import draft_all
from memory_manager.service.memories import Memories
from memory_manager.storage import turns


def remember(memories: Memories, fact: NewMemory, response_id: str) -> Offered:
    """Stored and marked in one transaction, and no other fact gives way to it."""
    drafts = draft_all(memories, [fact])
    embedded = memories._embed(drafts)
    with memories._writing() as step:
        [result] = admit(replace(memories._core, visitor_limit=sys.maxsize), step, drafts, embedded)
        if result.record is None:
            return Offered(outcome=result.outcome, memory=None)
        turns.link_request(step.tx, sessions.key_of(memories), result.record.no, response_id)
        memory = presenting.one(step, result.record)
    comparing.after_write(memories._core, [result.record.no] if result.new else [])
    return Offered(outcome=result.outcome, memory=memory)


def keep(memories: Memories, memory_id: str, response_id: str) -> None:
    """For a fact that the agent already knew."""
    with memories._writing() as step:
        record = step.find(memory_id)
        if record.state != "erased":
            turns.link_request(step.tx, sessions.key_of(memories), record.no, response_id)
