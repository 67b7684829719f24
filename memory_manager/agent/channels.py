"""Opening a turn: the conversation it belongs to, its name, and its channel."""

from typing import NamedTuple

from memory_manager.agent.context import Familiarity
from memory_manager.agent.understanding.reading import Reading
from memory_manager.agent.understanding.topics import announced, is_among
from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.search.words import keywords
from memory_manager.service.conversations import channels, sessions
from memory_manager.service.runtime.core import Step

_FREQUENT_FROM = 5
_COMPARED_WITH = 50


class Opening(NamedTuple):
    """`epoch` is None when nothing of this turn may be logged."""

    epoch: str | None
    familiarity: Familiarity


class Situation(NamedTuple):
    """What opening a turn can change, of all that decides which memories apply."""

    channel: str
    turns: int | None
    """None if the session is over, and opening will begin another."""

    @classmethod
    def of(cls, step: Step) -> "Situation":
        return cls(step.viewer.channel, sessions.turns_so_far(step))


def expect(step: Step) -> None:
    """What `open_turn` always reads, to go with the next round trip."""
    sessions.expect(step)
    step.tx.ahead(sessions.count_others, step)


def open_turn(step: Step, reading: Reading, idle_after: int, channel: str | None) -> Opening:
    """While memory is paused, not even the conversation is recorded."""
    if step.viewer.paused:
        return Opening(None, "first-time")
    familiarity = _familiarity(sessions.count_others(step))
    row = sessions.carry_on(step, idle_after)
    if reading.topic and not row.topic:
        sessions.set_topic(step, reading.topic)
    may_be_filed = channel is None and row.channel == DEFAULT_CHANNEL and reading.topic
    if may_be_filed:
        step.tx.ahead(channels.can_move, step, row)
        step.tx.ahead(channels.names, step)
        step.tx.ahead(channels.unfiled, step, _COMPARED_WITH)
    if may_be_filed and channels.can_move(step, row):
        channels.move(step, row, _channel_for(step, reading.own_words))
    elif channel is not None:
        channels.move(step, row, channel, chosen=True)
    return Opening(row.epoch, familiarity)


def _familiarity(earlier_conversations: int) -> Familiarity:
    if earlier_conversations >= _FREQUENT_FROM:
        return "frequent"
    return "returning" if earlier_conversations else "first-time"


def _channel_for(step: Step, message: str) -> str:
    """One that the message names; else a new one, for a topic that is announced or that comes up again."""
    words = set(keywords(message))
    named = [name for name in channels.names(step) if is_among(words, name)]
    if named:
        return max(named, key=len)
    if topic := announced(message):
        return topic.lower()
    for other in channels.unfiled(step, _COMPARED_WITH):
        if " " in other.topic and is_among(words, other.topic) and channels.can_move(step, other):
            name: str = other.topic.lower()
            channels.move(step, other, name)
            return name
    return DEFAULT_CHANNEL
