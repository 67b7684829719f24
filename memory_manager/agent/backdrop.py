"""What the store knows of the turn before a message, which "that" and "actually" point at."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from memory_manager.agent.understanding.setting import Setting
from memory_manager.domain.conversations import Notice, Turn
from memory_manager.domain.types import Memory
from memory_manager.service.conflicts import pairs
from memory_manager.service.conversations import notices, sessions, turn_log
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import trails
from memory_manager.service.runtime import handles, results
from memory_manager.service.runtime.core import Step

_RELATED = 8


@dataclass(frozen=True, kw_only=True, repr=False)
class Backdrop:
    memories: Memories
    reply: str | None
    """The previous turn's response id."""
    notices: Sequence[Notice]
    """Those of the previous turn that are still open."""
    finished: bool
    """Whether the previous turn was logged or did anything. One that broke off may be taken again."""
    earlier: Sequence[Turn]
    taught: Sequence[Memory]
    relied_on: Sequence[Memory]
    disputes: Sequence[tuple[Memory, Memory]]
    paused: bool

    @classmethod
    def of(cls, memories: Memories, queued: Turn | None = None) -> "Backdrop":
        """For the conversation's next message, or for one that has waited in the log."""

        def expecting(step: Step) -> None:
            turn_log.expect(step)
            step.expect_a_search()

        with handles.reading(memories, expecting=expecting) as step:
            reply = queued.follows if queued else sessions.last_reply(step)
            earlier = [turn for turn in turn_log.recent(step) if not queued or turn.no < queued.no]
            paused = step.viewer.paused
            previous = trails.reply_of(memories, reply) if reply and not paused else None
            if previous:
                step.tx.ahead(trails.memories_in, step, previous, "match")
            told = notices.with_memories(step, reply) if reply else []
            waiting = [(notice, record) for notice, record in told if notice.state == "open"]
            records = [record for notice, record in waiting if record and notice.kind in ("saved", "updated")]
            nos = [record.no for record in records]
            step.tx.ahead(pairs.sides_involving, step, nos)
            hits = trails.memories_in(step, previous, "match") if previous else []
            taught = results.several(step, records)
            relied_on = [hit.current for hit in hits if hit.current]
            order = list(dict.fromkeys(memory.id for memory in (*relied_on, *taught)))
            disputes = []
            disputed = any(hit.disputed for hit in hits) or pairs.sides_involving(step, nos)
            for pair in pairs.open_for(step, order) if disputed else ():
                first, second = sorted((pair.first, pair.second), key=lambda m: [*order, m.id].index(m.id))
                disputes.append((first, second))
        return cls(
            memories=memories,
            reply=reply,
            notices=[notice for notice, _ in waiting],
            finished=bool(told) or any(turn.response_id == reply for turn in earlier),
            earlier=earlier,
            taught=taught,
            relied_on=relied_on,
            disputes=disputes,
            paused=paused,
        )

    def quoted(self) -> list[Memory]:
        """The quotes that the previous reply relied on, best first."""
        hits = self.memories.recalled_for(self.reply) if self.reply and not self.paused else []
        return [hit.current for hit in hits if hit.via == "quote" and hit.current]

    def related(self, text: str) -> list[Memory]:
        return [hit.memory for hit in self.memories.recall(text, k=_RELATED, min_score=0)]

    def setting(self, now: datetime) -> Setting:
        return Setting(
            now=now,
            agent=self.memories.agent,
            earlier=[turn.message for turn in self.earlier],
            last_said=next((turn.message for turn in self.earlier if turn.response_id == self.reply), ""),
            taught=self.taught,
            at_hand=list({memory.id: memory for memory in (*self.taught, *self.relied_on)}.values()),
            disputes=self.disputes,
            took_back=any(notice.kind == "removed" for notice in self.notices),
            awaits_a_yes=[notice.kind for notice in self.notices].count("asked") == 1,
            related=functools.cache(self.related),
        )
