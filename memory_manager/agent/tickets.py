"""A turn between `prepare` and `observe`, as a string that can wait in a checkpoint or go to a client."""

import base64
import json
import zlib
from datetime import datetime

from pydantic import BaseModel

from memory_manager.agent.actions.scene import Scene
from memory_manager.agent.backdrop import Backdrop
from memory_manager.agent.context import Prepared
from memory_manager.agent.quoting import Exchange
from memory_manager.agent.understanding.intents import Statement
from memory_manager.domain import validation
from memory_manager.domain.errors import InvalidInput, NotFound
from memory_manager.service.conversations.turn_log import Entry
from memory_manager.service.memories import Memories
from memory_manager.service.store import MemoryStore

_MOST_BYTES = 2**25


class _Ticket(BaseModel):
    user: str
    workspace: str
    agent: str | None
    conversation: str | None
    response_id: str
    agent_only: bool
    entry: Entry | None
    statements: list[Statement]
    keeps_reply: bool
    exchange: Exchange | None


def issue(context: Prepared) -> str:
    """Empty for an anonymous visitor, of whom nothing is learned."""
    memories, scene = context.memories, context.scene
    if memories is None or scene is None:
        return ""
    ticket = _Ticket.model_construct(
        user=memories.user,
        workspace=memories.workspace,
        agent=memories.agent,
        conversation=memories.conversation,
        response_id=context.response_id,
        agent_only=scene.agent_only,
        entry=context.entry,
        statements=list(context.statements),
        keeps_reply=context.keeps_reply,
        exchange=context.exchange,
    )
    # Pydantic's own JSON fails on a lone surrogate, which an earlier message may hold.
    written = json.dumps(ticket.model_dump(), default=datetime.isoformat)
    return base64.urlsafe_b64encode(zlib.compress(written.encode(), 1)).decode()


def redeem(text: str, store: MemoryStore, holder: Memories | None = None) -> Prepared:
    """A ticket proves nothing, so one that came from outside needs its `holder`."""
    ticket = _read(text)
    if holder and (holder.user, holder.workspace) != (ticket.user, ticket.workspace):
        raise NotFound("There is no such turn.")
    memories = store.as_user(
        ticket.user, ticket.workspace, agent=ticket.agent, conversation=ticket.conversation
    )
    return Prepared(
        response_id=ticket.response_id,
        prompt="",
        messages=[],
        plain_reply="",
        hits=[],
        familiarity="returning",
        command=None,
        saved=[],
        forgotten=[],
        ticket=text,
        memories=memories,
        scene=Scene(
            backdrop=Backdrop.of(memories), response_ids=[ticket.response_id], agent_only=ticket.agent_only
        ),
        entry=ticket.entry,
        statements=ticket.statements,
        keeps_reply=ticket.keeps_reply,
        exchange=ticket.exchange,
    )


def _read(text: str) -> _Ticket:
    try:
        written = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text), _MOST_BYTES)
        ticket = _Ticket.model_validate(json.loads(written))
        validation.identifier(ticket.response_id, "response_id")
        if entry := ticket.entry:
            validation.identifier(entry.response_id, "response_id")
            validation.optional_identifier(entry.follows, "follows")
            validation.string(entry.message, "message", None)
            validation.moment(datetime.fromisoformat(entry.said_at), "said_at")
    except (ValueError, TypeError, RecursionError, zlib.error):
        raise InvalidInput("ticket is not one that prepare() gave.") from None
    return ticket
