"""The channels that a person's conversations are filed under."""

from typing import Any

from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.service.conversations import sessions
from memory_manager.service.runtime.core import Step
from memory_manager.storage import conversations
from memory_manager.storage.conversations import Key


def names(step: Step) -> list[str]:
    """All but the default, in order."""
    viewer = step.viewer
    return sorted(
        conversations.channels(step.tx, viewer.user, viewer.workspace, viewer.agent) - {DEFAULT_CHANNEL}
    )


def unfiled(step: Step, limit: int) -> list[Any]:
    """This agent's other recent conversations that are still in the default channel."""
    key, agent = sessions.key_of(step.viewer), step.viewer.agent
    recent = conversations.latest(
        step.tx, key.person, key.workspace, limit=limit, archived=False, agent=agent, channel=DEFAULT_CHANNEL
    )
    return [row for row in recent if row.id != key.id]


def can_move(step: Step, row: Any) -> bool:
    """Not if someone chose its channel, or if it would leave its own channel memories behind."""
    taught = sessions.memories_from(step.tx, Key(row.person, row.workspace, row.id))
    return not row.channel_chosen and all(record.scope != "channel" for record in taught)


def move(step: Step, row: Any, channel: str, *, chosen: bool = False) -> None:
    key = Key(row.person, row.workspace, row.id)
    conversations.change(step.tx, key, channel=channel, channel_chosen=chosen or row.channel_chosen)
    if key.id == step.viewer.conversation:
        step.viewer = step.viewer._replace(channel=channel)
