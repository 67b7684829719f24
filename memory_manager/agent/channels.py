"""Opening a turn: the conversation it belongs to, its name, and its channel."""

import re
from typing import NamedTuple

from memory_manager.agent.context import Familiarity
from memory_manager.agent.topics import covers, main_topic, topic_of
from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.service.conversations import channels, sessions
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.core import Step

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
    with handles.writing(memories) as step:
        if step.viewer.paused:
            return Opening(None, "first-time", first_turn=False)
        row = sessions.carry_on(step, idle_after)
        topic = main_topic(message)
        if topic and not row.topic:
            sessions.set_topic(step, topic)
        if channel is not None:
            channels.move(step, row, channel, chosen=True)
        elif row.channel == DEFAULT_CHANNEL and topic and channels.can_move(step, row):
            channels.move(step, row, _channel_for(step, message))
        earlier = sessions.count_others(step)
    return Opening(row.epoch, _familiarity(earlier), first_turn=row.turns == 0)


def _familiarity(earlier_conversations: int) -> Familiarity:
    if earlier_conversations >= _FREQUENT_FROM:
        return "frequent"
    return "returning" if earlier_conversations else "first-time"


def _channel_for(step: Step, message: str) -> str:
    """One that the message names; else a new one, for a topic that is announced or that comes up again."""
    named = [name for name in channels.names(step) if covers(message, name)]
    if named:
        return max(named, key=len)
    if (announced := _ANNOUNCED.search(message)) and (topic := topic_of(announced[1])):
        return topic.lower()
    for other in channels.unfiled(step, _COMPARED_WITH):
        if " " in other.topic and covers(message, other.topic) and channels.can_move(step, other):
            name: str = other.topic.lower()
            channels.move(step, other, name)
            return name
    return DEFAULT_CHANNEL
