"""Working through the log: learning from turns, reviewing conversations, and reflecting."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memory_manager.agent import reflection, rules
from memory_manager.agent.extraction import LONGEST_FACT, Finding, Findings, looks_secret, restates
from memory_manager.agent.obeying import source_of
from memory_manager.agent.sentences import storable
from memory_manager.domain.conversations import Habits
from memory_manager.domain.mentions import Mentions
from memory_manager.domain.record import normalise
from memory_manager.domain.types import DEFAULT_CHANNEL, Memory, NewMemory
from memory_manager.search.words import keywords
from memory_manager.service.conversations import turn_log
from memory_manager.service.conversations.reflections import Reflections, workspaces_with_log
from memory_manager.service.conversations.turn_log import Batch
from memory_manager.service.memories import Memories
from memory_manager.service.store import MemoryStore

if TYPE_CHECKING:
    from memory_manager.agent.models import Advisor

logger = logging.getLogger("memory_manager")

# About ten hours of retries. The rules then take over, so that no raw log is kept for ever.
_MODEL_ATTEMPTS = 10
_MOST_FINDINGS = 20
_LONGEST_CHANNEL = 40
_BREADTH = ("conversation", "channel", "workspace", "account")


def report(what: str, error: Exception) -> None:
    """By type alone: a provider's error can quote the request."""
    logger.warning("%s failed with %s", what, type(error).__name__)


@dataclass(frozen=True, kw_only=True, eq=False)
class Learner:
    """Any number of these may run at once, in any number of processes."""

    store: MemoryStore
    agent: str
    agent_only: bool
    extractor: "Advisor | None"
    reflector: "Advisor | None"
    lease_for: int
    patience: int = 0
    """How long a turn must have been due before maintenance takes it."""

    @property
    def habits(self) -> Habits:
        return Habits(bool(self.agent_only), self.extractor is not None, self.reflector is not None)

    def __call__(self) -> None:
        """Do all that is due. `store.maintain()` calls this."""
        self.learn_everywhere()
        for workspace in workspaces_with_log(self.store, self.agent):
            self.reflect(workspace)

    def learn(self, memories: Memories) -> list[Memory]:
        """Work through one conversation's turns. Returns the new memories."""
        learned: list[Memory] = []
        while batch := turn_log.take(memories, self.lease_for):
            told = [hit.memory for turn in batch.turns for hit in memories.recalled_for(turn.response_id)]
            try:
                findings = self._find(memories, batch, told)
            except Exception as error:
                report("Learning, which will be tried again,", error)
                turn_log.put_back(memories, batch)
                break
            channel = " ".join(storable(findings.channel).lower().split())
            if batch.channel == DEFAULT_CHANNEL and 0 < len(channel) <= _LONGEST_CHANNEL:
                batch = batch._replace(channel=turn_log.file_under(memories, batch, channel))
            learned += turn_log.settle(memories, batch, *self._sift(memories, batch, findings.facts, told))
        return learned

    def reflect(self, workspace: str) -> None:
        reflections = Reflections(self.store, workspace, self.agent)
        log = reflections.take(self.lease_for)
        if log is None:
            return
        text = ""
        enough = len(reflection.visitor_numbers(log.turns)) >= reflection.SEVERAL
        if self.reflector and enough and log.attempts <= _MODEL_ATTEMPTS:
            try:
                text = reflection.vetted(self.reflector.reflect(log.turns), log.turns)
            except Exception as error:
                report("Reflection, which will be tried again,", error)
                reflections.put_back(log)
                return
        if reflections.settle(
            log, text or reflection.extractive(log.turns), "model" if text else "extractive"
        ):
            # A reflected turn stays only until it is reviewed, so that is done now.
            self.learn_everywhere()

    def learn_everywhere(self) -> None:
        for key in turn_log.waiting(self.store, self.agent, self.patience):
            self.learn(self.store.as_user(key.person, key.workspace, agent=self.agent, conversation=key.id))

    def _find(self, memories: Memories, batch: Batch, told: Sequence[Memory]) -> Findings:
        messages = [turn.message for turn in batch.turns if turn.message]
        if self.extractor is None or not messages or batch.turns[0].attempts > _MODEL_ATTEMPTS:
            return (rules.review if batch.review else rules.observe)(messages)
        known = [m.text for m in told if m.kind == "fact" and m.state == "live"]
        known += (text for text, stands in batch.learned if stands)
        channels = memories.channels()[1:]
        return self.extractor.extract(messages, list(dict.fromkeys(known)), channels, review=batch.review)

    def _sift(
        self, memories: Memories, batch: Batch, findings: Sequence[Finding], told: Sequence[Memory]
    ) -> tuple[list[NewMemory], list[str]]:
        """The facts to offer, and the ids of the memories that the other findings repeat."""
        withdrawn = [text for text, stands in batch.learned if not stands]
        # A review rereads old messages, so it must not bring back in other words what was since corrected.
        reworded = Mentions(withdrawn if batch.review else ())
        facts: list[NewMemory] = []
        heard: list[str] = []
        for finding in findings[:_MOST_FINDINGS]:
            fact = self._placed(memories, batch, finding)
            if fact is None or fact.text in reworded or any(restates(fact.text, old) for old in withdrawn):
                continue
            known = [hit.memory for hit in memories.recall(fact.text) if _reaches_as_far(hit.memory, fact)]
            repeated = [memory for memory in (*told, *known) if restates(fact.text, memory.text)]
            heard += (memory.id for memory in repeated)
            if not repeated or all(
                memory not in told and _is_twin(memory, fact, memories) for memory in repeated
            ):
                facts.append(fact)
        return facts, heard

    def _placed(self, memories: Memories, batch: Batch, finding: Finding) -> NewMemory | None:
        text = " ".join(storable(finding.text).split())
        if not keywords(text) or len(text) > LONGEST_FACT or looks_secret(text):
            return None
        scope, lifetime = finding.scope, finding.lifetime
        if "conversation" in (scope, lifetime):
            if not batch.active:
                return None
            scope = lifetime = "conversation"
        elif scope == "channel" and batch.channel == DEFAULT_CHANNEL:
            scope = "workspace"
        return NewMemory(
            text=text,
            category=finding.category,
            source=source_of(memories),
            scope=scope,
            lifetime=lifetime,
            agent_only=self.agent_only,
        )


def _reaches_as_far(known: Memory, fact: NewMemory) -> bool:
    return _BREADTH.index(known.scope) >= _BREADTH.index(fact.scope)


def _is_twin(known: Memory, fact: NewMemory, memories: Memories) -> bool:
    """Whether the store would take the fact for a duplicate, which restarts the known one's fading."""
    return (known.owner, known.audience, known.scope, known.agent is not None, normalise(known.text)) == (
        memories.user,
        "me",
        fact.scope,
        fact.agent_only,
        normalise(fact.text),
    )
