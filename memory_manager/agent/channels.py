"""Opening a turn: the conversation it belongs to, its name, and its channel."""

import re
from typing import Any, NamedTuple

from memory_manager.agent.context import Familiarity
from memory_manager.agent.topics import covers, main_topic, topic_of
from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.service import sessions
from memory_manager.service.core import Step
from memory_manager.service.memories import Memories
from memory_manager.storage import conversations
from memory_manager.storage.conversations import Key

_FREQUENT_FROM = 5
_COMPARED_WITH = 50
_ANNOUNCED = re.compile(
    r"\b(?:let['’]?s|let us|(?:i|we)(?:['’]d like| want) to) "
    r"(?:talk about|discuss|work on|focus on) ([^.!?\n]+)",
    re.IGNORECASE,
)


class Opening(NamedTuple):
    """`epoch` is None when nothing of this turn may be logged."""

    epoch: str | None
    familiarity: Familiarity
    first_turn: bool


def open_turn(memories: Memories, message: str, idle_after: int, channel: str | None) -> Opening:
    """While memory is paused, not even the conversation is recorded."""
    key = sessions.key_of(memories)
    with memories._writing() as step:
        if step.viewer.paused:
            return Opening(None, "first-time", first_turn=False)
        row = sessions.carry_on(step.tx, key, memories.agent, step.now, idle_after)
        topic = main_topic(message)
        if topic and not row.topic:
            conversations.change(step.tx, key, topic=topic)
        if channel is not None:
            conversations.change(step.tx, key, channel=channel, channel_chosen=True)
        elif row.channel == DEFAULT_CHANNEL and topic and sessions.can_move(step.tx, row):
            conversations.change(step.tx, key, channel=_channel_for(step, key, message))
        earlier = conversations.count_others(step.tx, key, memories.agent)
    return Opening(row.epoch, _familiarity(earlier), first_turn=row.turns == 0)


def _familiarity(earlier_conversations: int) -> Familiarity:
    if earlier_conversations >= _FREQUENT_FROM:
        return "frequent"
    return "returning" if earlier_conversations else "first-time"


def _channel_for(step: Step, key: Key, message: str) -> str:
    """One that the message names; else a new one, for a topic that is announced or that comes up again."""
    existing = conversations.channels(step.tx, key.person, key.workspace, step.viewer.agent)
    named = [name for name in sorted(existing - {DEFAULT_CHANNEL}) if covers(message, name)]
    if named:
        return max(named, key=len)
    if (announced := _ANNOUNCED.search(message)) and (topic := topic_of(announced[1])):
        return topic.lower()
    for other in _unfiled(step, key):
        if " " in other.topic and covers(message, other.topic) and sessions.can_move(step.tx, other):
            name: str = other.topic.lower()
            conversations.change(step.tx, key._replace(id=other.id), channel=name)
            return name
    return DEFAULT_CHANNEL


def _unfiled(step: Step, key: Key) -> list[Any]:
    recent = conversations.latest(
        step.tx,
        key.person,
        key.workspace,
        limit=_COMPARED_WITH,
        archived=False,
        agent=step.viewer.agent,
        channel=DEFAULT_CHANNEL,
    )
    return [row for row in recent if row.id != key.id]
