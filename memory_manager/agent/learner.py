"""Working through the log: learning from turns, reviewing conversations, and reflecting."""

import logging
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from memory_manager.agent.actions.plan import Plan
from memory_manager.agent.actions.scene import Scene
from memory_manager.agent.backdrop import Backdrop
from memory_manager.agent.living import reflection
from memory_manager.agent.understanding import topics
from memory_manager.agent.understanding.close_reading.layout import BASE
from memory_manager.agent.understanding.examples import Classifier, Senses
from memory_manager.agent.understanding.findings import Extractor, Found, Material, Unusable
from memory_manager.agent.understanding.intents import Change, Statement
from memory_manager.agent.understanding.languages.fit import fitted
from memory_manager.agent.understanding.languages.reading import Reader, language_for
from memory_manager.agent.understanding.message import understand
from memory_manager.agent.understanding.repeats import restates
from memory_manager.agent.understanding.sentences import sentences, storable
from memory_manager.agent.understanding.vetting import vet
from memory_manager.domain.conversations import ASKED_ABOUT, ASKED_ABOUT_IN, TOPICS, Habits, Turn
from memory_manager.domain.mentions import Mentions
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.patience import in_a_request, in_background
from memory_manager.domain.types import DEFAULT_CHANNEL, Memory
from memory_manager.search.model_files import is_downloading
from memory_manager.service.conversations import turn_log
from memory_manager.service.conversations.reflections import Reflections, workspaces_with_log
from memory_manager.service.conversations.turn_log import Batch
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import trails
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.tracing import traced
from memory_manager.service.store import MemoryStore

if TYPE_CHECKING:
    from memory_manager.agent.understanding.models import Advisor

logger = logging.getLogger("memory_manager")

# About ten hours of retries. The examples then take over, so that no raw log is kept for ever.
_MODEL_ATTEMPTS = 10
_LONGEST_CHANNEL = 40
_SENTENCES_LOOKED_UP = 12


def report(what: str, error: Exception) -> None:
    """By type alone: a provider's error can quote the request."""
    logger.warning("%s failed with %s", what, type(error).__name__)


@dataclass(frozen=True, kw_only=True, eq=False)
class Learner:
    """Any number of these may run at once, in any number of processes."""

    store: MemoryStore
    agent: str
    agent_only: bool
    classifier: Classifier
    extractor: Extractor | None
    reflector: "Advisor | None"
    lease_for: int
    patience: int = 0
    """How long a turn must have been due before maintenance takes it."""
    _problems: dict[object, str] = field(default_factory=dict, init=False)
    """Why the extractor or the reflector is unusable. One that works says nothing about the other."""
    _fitting: list[Future[None]] = field(default_factory=list, init=False)
    _unreviewed: deque[Memories] = field(default_factory=deque, init=False)
    """Conversations that a reflection left for later turns to review. Maintenance finds them too."""

    @property
    def habits(self) -> Habits:
        return Habits(bool(self.agent_only), self.extractor is not None, self.reflector is not None)

    def __call__(self) -> None:
        """`store.maintain()` calls this. An app does that as it starts, so no message waits for the fit."""
        self._fit()
        self.catch_up()

    def _fit(self) -> None:
        """A server's upkeep, and so its shutdown, does not wait for a download. The fit follows that."""
        if not in_a_request():
            self._prepare()
            return
        if all(fit.done() for fit in self._fitting):
            self._fitting[:] = [in_background(self._prepare)]
        [fit] = self._fitting
        while not wait([fit], 0.1).done:
            if is_downloading() or is_downloading(BASE):
                return
        fit.result()

    def _prepare(self) -> None:
        self.classifier.prepare()
        fitted(self.classifier)

    def catch_up(self) -> None:
        self.learn_everywhere()
        for workspace in workspaces_with_log(self.store, self.agent):
            if Reflections(self.store, workspace, self.agent).seems_due() and self._reflect(workspace):
                self.learn_everywhere()

    def learn_and_reflect(self, memories: Memories, *, hurried: bool = False) -> list[Memory]:
        """A reflected turn stays only until it is reviewed, so a reflection is followed by the reviews.

        `hurried` is for a turn that someone waits for. It reviews one conversation, and the next turns
        the others.
        """
        reflections, due = Reflections(self.store, memories.workspace, self.agent), list[bool]()
        # Each look for work also finds out whether a reflection is due, which it seldom is.
        learned = self.learn(memories, besides=lambda tx: due.append(reflections.is_due(tx)))
        if not (due[-1] and self._reflect(memories.workspace)):
            self._review_the_next()
        elif hurried:
            self.learn(memories)
            self._unreviewed.clear()
            self._unreviewed.extend(self._waiting())
        else:
            self.learn_everywhere()
        return learned

    def _review_the_next(self) -> None:
        memories = None
        with suppress(IndexError):
            memories = self._unreviewed.popleft()
        if memories:
            self.learn(memories, briefly=True)

    @traced("learn")
    def learn(
        self, memories: Memories, *, briefly: bool = False, besides: turn_log.Besides | None = None
    ) -> list[Memory]:
        """Work through one conversation's turns. Returns the new memories."""
        learned: list[Memory] = []
        while batch := turn_log.take(memories, self.lease_for, briefly=briefly, besides=besides):
            replies = [turn.response_id for turn in batch.turns]
            scene = Scene(
                backdrop=Backdrop.of(memories, batch.turns[0]),
                response_ids=replies,
                agent_only=self.agent_only,
                told=_told_in(memories, replies),
                quiet=batch.review,
                language=language_for("\n".join(turn.message for turn in batch.turns), self.classifier),
            )
            try:
                intents = self._find(scene, batch)
            except Exception as error:
                report("Learning, which will be tried again,", error)
                turn_log.put_back(memories, batch)
                break
            plan = Plan(scene, [intent for intent in intents if _still_wanted(intent, batch)])
            with plan.writing(partial(turn_log.expect_to_settle, batch)) as write:
                learned += plan.run(write).saved if turn_log.settle(write, batch) else []
        return learned

    def _reflect(self, workspace: str) -> bool:
        """Says whether it did."""
        reflections = Reflections(self.store, workspace, self.agent)
        log = reflections.take(self.lease_for)
        if log is None:
            return False
        text = ""
        enough = len(reflection.visitor_numbers(log.turns)) >= reflection.SEVERAL
        if self.reflector and enough and log.attempts <= _MODEL_ATTEMPTS:
            try:
                text = reflection.vetted(self.reflector.reflect(log.turns), log.turns)
                self._set_problem(self.reflector, None)
            except Unusable as error:
                self._set_problem(self.reflector, f"{error} {self.agent} is reflecting without it.")
            except Exception as error:
                report("Reflection, which will be tried again,", error)
                reflections.put_back(log)
                return False
        return reflections.settle(
            log, text or reflection.extractive(log.turns), "model" if text else "extractive"
        )

    def learn_everywhere(self) -> None:
        self._unreviewed.clear()
        for memories in self._waiting():
            self.learn(memories, briefly=True)

    def _waiting(self) -> list[Memories]:
        return [
            self.store.as_user(key.person, key.workspace, agent=self.agent, conversation=key.id)
            for key in turn_log.waiting(self.store, self.agent, self.patience)
        ]

    def _find(self, scene: Scene, batch: Batch) -> list[Statement | Change]:
        messages = [turn.message for turn in batch.turns if turn.message]
        if not messages:
            return []
        now = self._time_of(batch.turns[-1])
        extracted = self._extract(scene, batch, messages, now)
        if batch.review:
            return [*(extracted or ()), *self._notes(scene, messages)]
        if extracted is not None:
            return extracted
        reading = understand(messages[0], self.classifier, scene.backdrop.setting(now))
        return [intent for intent in reading.intents if isinstance(intent, Statement | Change)]

    def _extract(
        self, scene: Scene, batch: Batch, messages: Sequence[str], now: datetime
    ) -> list[Statement | Change] | None:
        """None if it is left to the examples."""
        extractor = self.extractor
        if extractor is None or (batch.review and not extractor.is_model):
            return None
        material = _material(scene, batch, messages, now)
        try:
            if batch.turns[0].attempts > _MODEL_ATTEMPTS:
                what = "model" if extractor.is_model else "extractor"
                raise Unusable(f"The {what} failed {_MODEL_ATTEMPTS} times in a row.")
            found = extractor.extract(material)
        except Unusable as error:
            self._set_problem(extractor, f"{error} {self.agent} is learning without it.")
            return None
        self._set_problem(extractor, None)
        senses = Senses(self.classifier)
        intents, dropped = vet(found, material, senses, by_model=extractor.is_model)
        for reason, count in dropped.items():
            level = logging.INFO if extractor.is_model else logging.WARNING
            logger.log(level, "Dropped %d of %d findings: %s", count, len(found.findings), reason)
        if found.channel and (intents or topics.asked_about(messages, senses, [])):
            _file(scene.memories, batch, found)
        return intents

    def _set_problem(self, source: object, problem: str | None) -> None:
        if problem is None:
            self._problems.pop(source, None)
        else:
            self._problems[source] = problem
        handles.report_model(self.store, self.agent, " ".join(self._problems.copy().values()) or None)

    def _notes(self, scene: Scene, messages: Sequence[str]) -> list[Statement]:
        """What they asked about, so that the agent can pick up the thread. Not what it remembers already."""
        known = [memory.text for memory in scene.told if memory.category != TOPICS]
        foreign = None if scene.language == "en" else Reader(scene.language, self.classifier).asked_about
        subjects = topics.asked_about(messages, Senses(self.classifier), known, foreign)
        opening = ASKED_ABOUT_IN[scene.language]
        return [Statement(f"{opening}{subject}", TOPICS, lifetime="short") for subject in subjects]

    def _time_of(self, turn: Turn) -> datetime:
        return datetime.fromisoformat(turn.said_at) if turn.said_at else to_datetime(handles.now(self.store))


def _told_in(memories: Memories, response_ids: Sequence[str]) -> list[Memory]:
    def expecting(step: Step) -> None:
        step.tx.ahead(trails.ever_told, step, response_ids)

    with handles.reading(memories, expecting=expecting) as step:
        return [memory for memory in trails.ever_told(step, response_ids) if memory.kind == "fact"]


def _material(scene: Scene, batch: Batch, messages: Sequence[str], now: datetime) -> Material:
    before = scene.backdrop
    looked_up = [] if batch.review else sentences(messages[0])[:_SENTENCES_LOOKED_UP]
    by_rank = chain.from_iterable(zip_longest(*map(before.related, looked_up)))
    related: Sequence[Memory] = [memory for memory in by_rank if memory]
    if batch.review:
        related = scene.memories.browse(conversation=scene.memories.conversation).items
    at_hand = [] if batch.review else _facts([*before.taught, *before.relied_on])
    return Material(
        messages=messages,
        earlier=[turn.message for turn in reversed(before.earlier) if turn.message],
        known=_facts([*at_hand, *related]),
        at_hand=at_hand,
        channels=scene.memories.channels()[1:],
        now=now,
        review=batch.review,
    )


def _facts(memories: Sequence[Memory]) -> list[Memory]:
    return list(
        {m.id: m for m in memories if m.kind == "fact" and not m.text.startswith(ASKED_ABOUT)}.values()
    )


def _file(memories: Memories, batch: Batch, found: Found) -> None:
    channel = " ".join(storable(found.channel).lower().split())
    if batch.channel == DEFAULT_CHANNEL and 0 < len(channel) <= _LONGEST_CHANNEL:
        turn_log.file_under(memories, batch, channel)


def _still_wanted(intent: Statement | Change, batch: Batch) -> bool:
    """A review rereads old messages, so it must not bring back in other words what was since corrected."""
    if isinstance(intent, Change):
        return True
    if intent.scope == "conversation" and not batch.active:
        return False
    withdrawn = [text for text, stands in batch.learned if not stands and batch.review]
    return intent.text not in Mentions(withdrawn) and not any(restates(intent.text, old) for old in withdrawn)
