"""The Archivist: one call before the model, one after it, and one at the end."""

import asyncio
import inspect
import os
import re
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import timedelta
from typing import TYPE_CHECKING, Unpack

from memory_manager.agent import channels, obeying, prompt
from memory_manager.agent.asking import Asking, Options
from memory_manager.agent.briefing import Briefing
from memory_manager.agent.context import Context
from memory_manager.agent.learner import Learner, report
from memory_manager.agent.sentences import storable
from memory_manager.agent.topics import main_topic
from memory_manager.domain import validation
from memory_manager.domain.conversations import LivingMemory
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import to_span
from memory_manager.domain.types import Hit, Knowledge, Memory
from memory_manager.service.conversations import sessions, turn_log
from memory_manager.service.conversations.reflections import Reflections
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import handles
from memory_manager.service.store import MemoryStore

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from memory_manager.agent.models import Advisor

Search = Callable[[str, Memories | None], Iterable[Knowledge] | Awaitable[Iterable[Knowledge]]]

_WORKERS = 4
_NO_ANSWER = re.compile(
    r"\bI (?:do not|don['’]t|cannot|can['’]t|could not|couldn['’]t) (?:know|find|help|answer|have any)"
    r"|\bI(?: am|['’]m) (?:not sure|unable)",
    re.IGNORECASE,
)


class Archivist:
    """Decides what one agent remembers and when it comes up again. Make one per agent and share it."""

    def __init__(
        self,
        store: MemoryStore,
        *,
        agent: str,
        model: "str | Model | None" = None,
        reflection_model: "str | Model | None" = None,
        search: Search | None = None,
        agent_only: bool = True,
        budget: int = 2_000,
        load_all: bool = False,
        idle_after: timedelta = timedelta(minutes=30),
        timeout: float = 60.0,
    ) -> None:
        """From now on, `store.maintain()` also does this agent's pending learning and reflection.

        Args:
            store: Where memories, conversations and living memory are kept.
            agent: The agent's name, which people see on what it learned.
            model: A Pydantic AI model or its name, for learning. Without one, plain rules do the work.
            reflection_model: The model for living memory. The default is `model`.
            search: Your own search, as `search(query, memories)`. Its results become Knowledge.
            agent_only: Keep what it learns from other agents, and within the store's visitor limit.
            budget: The most characters of facts in a prompt, and separately of knowledge.
            load_all: Put all that it learned about the person in every prompt, whatever the budget.
            idle_after: How long a conversation may be quiet before maintenance ends it.
            timeout: Seconds to wait for a model.
        """
        if not isinstance(store, MemoryStore):
            raise InvalidInput(f"store must be a MemoryStore, not {type(store).__name__}.")
        if not isinstance(idle_after, timedelta) or not timedelta(0) < idle_after <= timedelta(days=365):
            raise InvalidInput("idle_after must be a timedelta above zero, and at most a year.")
        if not isinstance(timeout, int | float) or not 0 < timeout <= 3_600:
            raise InvalidInput("timeout must be a number of seconds above zero, and at most an hour.")
        if search is not None and not callable(search):
            raise InvalidInput("search must be a function.")
        self.store = store
        self.agent = validation.identifier(agent, "agent")
        self._search = search
        self._budget = validation.whole_number(budget, "budget", least=0)
        self._load_all = load_all
        self._idle_after = to_span(idle_after)
        self._workers: dict[int, ThreadPoolExecutor] = {}
        extractor = _advisor(model, timeout)
        self._learner = Learner(
            store=store,
            agent=self.agent,
            agent_only=agent_only,
            extractor=extractor,
            reflector=_advisor(reflection_model, timeout) or extractor,
            lease_for=to_span(timedelta(minutes=2, seconds=timeout)),
        )
        chores = handles.chores(store)
        others = [chore for chore in chores if not (isinstance(chore, Learner) and chore.agent == agent)]
        chores[:] = [*others, self._learner]

    def prepare(self, memories: Memories | None, message: str, **options: Unpack[Options]) -> Context:
        """Before the model: obey any command, load what is relevant, and record it against the reply.

        Args:
            memories: The person's handle, or None for an anonymous visitor, of whom nothing is stored.
            message: What they just wrote.
            conversation: Its id. The default is that of the handle.
            history: The earlier messages, as {"role": ..., "content": ...}.
            response_id: The reply's id. The default is a new one.
            label: How a memory's "last used" link names this reply. The default is the message's topic.
            exclude: Ids to leave out, when a reply is regenerated.
            channel: Put the conversation in this channel, in place of one chosen by topic.
            workspace: Whose living memory an anonymous visitor gets.
        """
        asking = Asking.of(self._acting(memories, options.get("conversation")), message, options)
        found = self._look_up(asking)
        if inspect.iscoroutine(found):
            found.close()
        if inspect.isawaitable(found):
            raise InvalidInput("An async search needs aprepare().")
        return self._prepare(asking, found)

    def observe(
        self, context: Context, reply: str, *, answered: bool | None = None, wait: bool = False
    ) -> list[Memory]:
        """After the model: log the turn and learn from the person's side of it.

        Returns the new memories. A model learns in the background, so with one they come only if you `wait`.
        `answered=False` marks a hard question for living memory; the default goes by the reply's wording.
        """
        if not isinstance(context, Context) or not isinstance(reply, str):
            raise InvalidInput("observe() takes the Context from prepare(), and the reply as a string.")
        if context.memories is None or context._epoch is None:
            return []
        if context.memories.store is not self.store or context.memories.agent != self.agent:
            raise InvalidInput("That Context was prepared by another Archivist.")
        reply = storable(reply[: validation.MAX_TEXT]) if context._keeps_reply else ""
        turn_log.log(
            context.memories,
            context._epoch,
            context.response_id,
            context._to_learn,
            reply,
            answered=_NO_ANSWER.search(reply) is None if answered is None else bool(answered),
            habits=self._learner.habits,
        )
        return self._learn(context.memories, wait)

    def end(
        self, memories: Memories | None, *, conversation: str | None = None, wait: bool = False
    ) -> list[Memory]:
        """At the end: clear what was only for this conversation, and review it for what was missed."""
        acting = self._acting(memories, conversation)
        if acting is None:
            return []
        with handles.writing(acting) as step:
            sessions.end(step)
        return self._learn(acting, wait)

    async def aprepare(self, memories: Memories | None, message: str, **options: Unpack[Options]) -> Context:
        """`prepare`, off the event loop. An async `search` runs on it."""
        acting = self._acting(memories, options.get("conversation"))
        asking = await asyncio.to_thread(Asking.of, acting, message, options)
        found = await asyncio.to_thread(self._look_up, asking)
        return await asyncio.to_thread(
            self._prepare, asking, await found if inspect.isawaitable(found) else found
        )

    async def aobserve(
        self, context: Context, reply: str, *, answered: bool | None = None, wait: bool = False
    ) -> list[Memory]:
        """`observe`, off the event loop."""
        return await asyncio.to_thread(self.observe, context, reply, answered=answered, wait=wait)

    async def aend(
        self, memories: Memories | None, *, conversation: str | None = None, wait: bool = False
    ) -> list[Memory]:
        """`end`, off the event loop."""
        return await asyncio.to_thread(self.end, memories, conversation=conversation, wait=wait)

    def living_memory(self, workspace: str = "default") -> LivingMemory:
        """The latest reflection, read past the cache."""
        return self._reflections(workspace).read()

    def reset_living_memory(self, workspace: str = "default") -> None:
        """Empty it until the next reflection. Other processes follow within five minutes."""
        self._reflections(workspace).reset()

    def _reflections(self, workspace: str) -> Reflections:
        return Reflections(self.store, validation.identifier(workspace, "workspace"), self.agent)

    def _acting(self, memories: Memories | None, conversation: str | None) -> Memories | None:
        if memories is None:
            return None
        if not isinstance(memories, Memories) or memories.store is not self.store:
            raise InvalidInput("memories must be None, or store.as_user(...) of this Archivist's store.")
        conversation = memories.conversation if conversation is None else conversation
        acting = self.store.as_user(
            memories.user, memories.workspace, agent=self.agent, conversation=conversation
        )
        sessions.key_of(acting)
        return acting

    def _look_up(self, asking: Asking) -> list[Knowledge] | Awaitable[Iterable[Knowledge]]:
        found = self._search(asking.query, asking.memories) if self._search and asking.query else []
        return found if inspect.isawaitable(found) else validation.several(found, "The search's result")

    def _prepare(self, asking: Asking, found: Iterable[Knowledge]) -> Context:
        knowledge = validation.several(found, "The search's result")
        if not all(isinstance(chunk, Knowledge) for chunk in knowledge):
            raise InvalidInput("search must return Knowledge items.")
        memories = asking.memories
        opening = channels.Opening(None, "anonymous", first_turn=False)
        if memories is not None:
            opening = channels.open_turn(memories, asking.own_words, self._idle_after, asking.channel)
        outcome = obeying.obey(memories, asking.commands, asking.response_id, self._learner.agent_only)
        topic = main_topic(asking.own_words)
        briefing = Briefing(
            response_id=asking.response_id,
            query=asking.query,
            label=asking.label or (f"“{topic}”" if topic else None),
            excluded=asking.excluded,
            budget=self._budget,
        )
        asked = any(command.name == "recall" for command in asking.commands)
        hits: list[Hit] = []
        if memories is not None and asking.about_the_person:
            hits += briefing.about_the_person(memories)
        elif memories is not None and asking.query:
            hits += briefing.facts(
                memories, asked=asked, first_turn=opening.first_turn, everything=self._load_all
            )
        living = Knowledge(text=self._reflections(asking.workspace).cached_text(), document=self.agent)
        now = handles.now(self.store)
        hits += briefing.chunks(memories, knowledge, "knowledge", now)
        hits += briefing.chunks(memories, [living], "living_memory", now)
        return Context(
            response_id=asking.response_id,
            prompt=prompt.build(hits, opening.familiarity, outcome.note if outcome else None),
            messages=asking.messages,
            plain_reply=prompt.plain_answer(asking, hits, outcome),
            hits=hits,
            familiarity=opening.familiarity,
            command=asking.commands[0].name if asking.commands else None,
            saved=list(outcome.saved) if outcome else [],
            forgotten=list(outcome.forgotten) if outcome else [],
            memories=memories,
            _epoch=opening.epoch,
            _to_learn=asking.own_words,
            # A reply can repeat what was kept out of the log: a secret, or a fact that was just forgotten.
            _keeps_reply=bool(asking.own_words) and not asking.withheld,
        )

    def _learn(self, memories: Memories, wait: bool) -> list[Memory]:
        """Whatever calls a model runs in the background, unless the caller waits for it."""
        learner = self._learner

        def learn_and_reflect() -> list[Memory]:
            learned = learner.learn(memories)
            learner.reflect(memories.workspace)
            return learned

        if wait or learner.reflector is None:
            return learn_and_reflect()
        learned = [] if learner.extractor else learner.learn(memories)
        # Threads do not survive a fork, and Reflex forks its workers after importing the app.
        workers = self._workers.setdefault(
            os.getpid(), ThreadPoolExecutor(_WORKERS, "memory-manager-learner")
        )
        workers.submit(learn_and_reflect).add_done_callback(_report_failure)
        return learned


def _report_failure(work: Future[list[Memory]]) -> None:
    if isinstance(error := work.exception(), Exception):
        report("Learning, which maintenance will try again,", error)


def _advisor(model: object, timeout: float) -> "Advisor | None":
    if model is None:
        return None
    from memory_manager.agent.models import Advisor

    return Advisor(model, timeout)
