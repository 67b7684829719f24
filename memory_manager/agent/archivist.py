"""The Archivist: one call before the model, one after it, and one at the end."""

import asyncio
import functools
import inspect
import os
import re
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Unpack

from memory_manager.agent import channels
from memory_manager.agent.actions.additions import said_back
from memory_manager.agent.actions.outcomes import SIGNED_OUT, Outcome
from memory_manager.agent.actions.plan import Plan
from memory_manager.agent.actions.scene import Scene
from memory_manager.agent.channels import Opening
from memory_manager.agent.context import Context, Message, Prepared
from memory_manager.agent.learner import Learner, report
from memory_manager.agent.prompt import text
from memory_manager.agent.prompt.briefing import Briefed, Briefing
from memory_manager.agent.prompt.budget import DEFAULT_BUDGET
from memory_manager.agent.prompt.overview import Loading
from memory_manager.agent.prompt.plain_reply import plain_reply
from memory_manager.agent.prompt.unfiled import Unfiled
from memory_manager.agent.quoting import Exchange
from memory_manager.agent.request import Options, Request
from memory_manager.agent.turn import Turn
from memory_manager.agent.understanding.close_reading.reader import CloseReader
from memory_manager.agent.understanding.examples import Classifier
from memory_manager.agent.understanding.findings import CATEGORIES
from memory_manager.agent.understanding.host_extractor import HostExtractor, HostFunction
from memory_manager.agent.understanding.sentences import storable
from memory_manager.domain import interrupts, memo, validation
from memory_manager.domain.conversations import LivingMemory
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import to_datetime, to_span
from memory_manager.domain.types import Knowledge, Memory
from memory_manager.service.conversations import sessions, turn_log
from memory_manager.service.conversations.quotes import keeping, retention
from memory_manager.service.conversations.reflections import Reflections
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.tracing import traced
from memory_manager.service.store import MemoryStore

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from memory_manager.agent.understanding.models import Advisor

Search = Callable[[str, Memories | None], Iterable[Knowledge] | Awaitable[Iterable[Knowledge]]]

_WORKERS = 4
_TIMEOUTS_PER_JOB = 5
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
        budget: int = DEFAULT_BUDGET,
        load_all: bool = False,
        idle_after: timedelta = timedelta(minutes=30),
        timeout: float = 60.0,
        instructions: str = "",
        categories: Iterable[str] = CATEGORIES,
        extractor: HostFunction | None = None,
        context_window: int = 4_096,
        past_conversations: bool | timedelta = False,
        close_reading: bool = True,
    ) -> None:
        """From now on, `store.maintain()` also does this agent's pending learning and reflection.

        Args:
            store: Where memories, conversations and living memory are kept.
            agent: The agent's name, which people see on what it learned.
            model: A Pydantic AI model or its name, for learning. Without one, examples do the work.
            reflection_model: The model for living memory. The default is `model`.
            search: Your own search, as `search(query, memories)`. Its results become Knowledge.
            agent_only: Keep what it learns from other agents, and within the store's visitor limit.
            budget: The most characters of facts in a prompt, and separately of knowledge.
            load_all: Put all that it learned about the person in every prompt, whatever the budget.
            idle_after: How long a conversation may be quiet before maintenance ends it.
            timeout: Seconds to wait for one request to a model, or for an async extractor.
            instructions: Tells the model what is worth keeping in your product, and what is not.
            categories: The headings that the model may file a fact under.
            extractor: Your own `extractor(message)` or `extractor(message, known)`, in place of a model.
                It may be async, and returns strings, dicts or Findings.
            context_window: The tokens that the model's server allows. The default suits Ollama's.
            past_conversations: Keep and search both sides of each turn: True, or for how long.
            close_reading: Read English with a small local network too, which is a download of 292 MB.
        """
        if not isinstance(store, MemoryStore):
            raise InvalidInput(f"store must be a MemoryStore, not {type(store).__name__}.")
        if not isinstance(idle_after, timedelta) or not timedelta(0) < idle_after <= timedelta(days=365):
            raise InvalidInput("idle_after must be a timedelta above zero, and at most a year.")
        if not isinstance(timeout, int | float) or not 0 < timeout <= 3_600:
            raise InvalidInput("timeout must be a number of seconds above zero, and at most an hour.")
        for name, function in (("search", search), ("extractor", extractor)):
            if function is not None and not callable(function):
                raise InvalidInput(f"{name} must be a function.")
        instructions = validation.string(instructions, "instructions", validation.MAX_TEXT)
        headings = [validation.category(name) for name in validation.several(categories, "categories")]
        self.store = store
        self.agent = validation.identifier(agent, "agent")
        self.past_conversations = past_conversations
        self._search = search
        budget = validation.whole_number(budget, "budget", least=0)
        self._idle_after = to_span(idle_after)
        self._workers: dict[int, ThreadPoolExecutor] = {}
        time_limit = timeout * (1 if model is None and reflection_model is None else _TIMEOUTS_PER_JOB)
        window = validation.whole_number(context_window, "context_window")

        def advisor_for(chosen: object) -> "Advisor | None":
            if chosen is None:
                return None
            from memory_manager.agent.understanding.models import Advisor

            return Advisor(
                chosen,
                timeout=timeout,
                time_limit=time_limit,
                context_window=window,
                instructions=instructions,
                categories=headings,
            )

        advisor, reader = advisor_for(model), CloseReader(handles.model_supply(store))
        self._learner = Learner(
            store=store,
            agent=self.agent,
            agent_only=agent_only,
            classifier=Classifier(functools.partial(handles.embed, store), reader if close_reading else None),
            extractor=advisor if extractor is None else HostExtractor(extractor, timeout),
            reflector=advisor_for(reflection_model) or advisor,
            lease_for=to_span(timedelta(minutes=2, seconds=time_limit)),
        )
        self._loading = Loading(store, self.agent, budget, bool(load_all), Unfiled(self._learner.classifier))
        retention.declare(store, self.agent, past_conversations)
        chores = handles.chores(store)
        others = [c for c in chores if not (isinstance(c, Learner | Loading) and c.agent == self.agent)]
        chores[:] = [*others, self._learner, self._loading]

    @traced("prepare")
    def prepare(self, memories: Memories | None, message: str, **options: Unpack[Options]) -> Context:
        """Before the model: obey commands and changes, then load what is relevant and record it.

        Args:
            memories: The person's handle, or None for an anonymous visitor, of whom nothing is stored.
            message: What they just wrote.
            conversation: Its id. The default is that of the handle.
            history: The earlier messages, as {"role": ..., "content": ...}, or as OpenAI's or Anthropic's
                client takes and returns them.
            response_id: The reply's id. The default is a new one.
            label: How a memory's "last used" link names this reply. The default is the message's topic.
            exclude: Ids to leave out, when a reply is regenerated.
            channel: Put the conversation in this channel, in place of one chosen by topic.
            workspace: Whose living memory an anonymous visitor gets.
            regenerate: True if this message was prepared before, so that it is answered and nothing more.
            timezone: The person's, for today's date and for "yesterday" and "tomorrow". The default is UTC.
            query: What to search for, in place of the message and the turns before it.
            k: The most facts to match, and the most quotes. The default for facts is 5.
            min_score: The score that a match needs, in place of the default floor.
        """
        turn = self._read(memories, message, options)
        found = self._look_up(turn)
        if inspect.iscoroutine(found):
            found.close()
        if inspect.isawaitable(found):
            raise InvalidInput("An async search needs aprepare().")
        return self._prepare(turn, found)

    @traced("observe")
    @memo.keeping()
    def observe(
        self, context: Context, reply: str, *, answered: bool | None = None, wait: bool = False
    ) -> list[Memory]:
        """After the model: log the turn, keep it if the host asked, and learn from the person's side of it.

        Returns the new memories. A model learns in the background, so with one they come only if you `wait`.
        `answered=False` marks a hard question for living memory; the default goes by the reply's wording.
        """
        if not isinstance(context, Prepared) or not isinstance(reply, str):
            raise InvalidInput("observe() takes the Context from prepare(), and the reply as a string.")
        context = context.within(self.store)
        memories, entry, scene, exchange = context.memories, context.entry, context.scene, context.exchange
        if memories is None or scene is None or (entry is None and exchange is None):
            return []
        if memories.store is not self.store or memories.agent != self.agent:
            raise InvalidInput("That Context was prepared by another Archivist.")
        with handles.glancing():
            facts = context.statements
            told = said_back(scene, facts, exchange.expect if exchange else None) if facts else []
            quotes = exchange.draft(memories, reply) if exchange else None
            plan = Plan(replace(scene, told=told), facts)
        reply = storable(reply[: validation.MAX_TEXT]) if context.keeps_reply else ""
        answered = _NO_ANSWER.search(reply) is None if answered is None else bool(answered)

        def expecting(step: Step) -> None:
            turn_log.expect_to_log(step)
            if quotes:
                keeping.expect(step, quotes)

        with plan.writing(expecting) as write:
            logged = entry and turn_log.log(
                write, entry, reply, answered=answered, habits=self._learner.habits
            )
            if quotes and facts:
                keeping.expect(write, quotes)
            learned = plan.run(write).saved if logged else []
            if exchange and quotes and (logged or exchange.again):
                keeping.keep(write, quotes, exchange.epoch, again=exchange.again)
        return [*learned, *self._learn(memories, wait, hurried=not wait)]

    @traced("end")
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

    @traced("prepare")
    async def aprepare(self, memories: Memories | None, message: str, **options: Unpack[Options]) -> Context:
        """`prepare`, off the event loop. An async `search` runs on it."""
        turn = await asyncio.to_thread(self._read, memories, message, options)
        found = await asyncio.to_thread(self._look_up, turn)
        return await asyncio.to_thread(
            self._prepare, turn, await found if inspect.isawaitable(found) else found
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

    @interrupts.guarded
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

    @memo.keeping()
    def _read(self, memories: Memories | None, message: str, options: Options) -> Turn:
        request = Request.of(self._acting(memories, options.get("conversation")), message, options)
        now, learner = to_datetime(handles.now(self.store)), self._learner
        with handles.glancing():
            return Turn.read(
                request, learner.classifier, now, agent=self.agent, by_model=learner.extractor is not None
            )

    def _look_up(self, turn: Turn) -> list[Knowledge] | Awaitable[Iterable[Knowledge]]:
        query = turn.inquiry.query or (turn.reading.query if turn.request.query is None else "")
        found = self._search(query, turn.request.memories) if self._search and query else []
        return found if inspect.isawaitable(found) else validation.several(found, "The search's result")

    @memo.keeping()
    def _prepare(self, turn: Turn, found: Iterable[Knowledge]) -> Context:
        knowledge = validation.several(found, "The search's result")
        if not all(isinstance(chunk, Knowledge) for chunk in knowledge):
            raise InvalidInput("search must return Knowledge items.")
        request, reading, memories = turn.request, turn.reading, turn.request.memories
        if memories is not None:
            self._loading.save()
        scene = turn.scene(self._learner.agent_only)
        briefing = Briefing(
            turn=turn,
            label=request.label or (f"“{reading.label}”" if reading.label else None),
            excluded=request.excluded,
            budget=self._loading.budget,
            everything=self._loading.load_all,
            unfiled=self._loading.unfiled,
            knowledge=knowledge,
            living=Knowledge(text=self._reflections(request.workspace).cached_text(), document=self.agent),
        )
        if scene is None:
            opening, outcome = Opening(None, "anonymous"), SIGNED_OUT if turn.orders else Outcome()
            hits, doubted = briefing.unrecorded(handles.now(self.store)), frozenset[str]()
        else:
            opening, outcome, (hits, doubted) = self._apply_and_recall(turn, scene, briefing)
        return Prepared(
            response_id=request.response_id,
            prompt=text.build(hits, doubted, opening.familiarity, outcome, turn.now),
            messages=[*request.history.messages, Message(role="user", content=request.message)],
            plain_reply=plain_reply(turn, hits, doubted, outcome),
            hits=hits,
            familiarity=opening.familiarity,
            command=turn.command,
            saved=list(outcome.saved),
            forgotten=list(outcome.forgotten),
            memories=memories,
            scene=scene,
            entry=turn.entry(opening.epoch),
            statements=turn.statements,
            # A reply can repeat what was kept out of the log: a secret, or a fact that was just forgotten.
            keeps_reply=bool(reading.own_words) and not reading.withheld,
            exchange=Exchange.of(turn, opening.epoch, hits, outcome) if self.past_conversations else None,
        )

    def _apply_and_recall(
        self, turn: Turn, scene: Scene, briefing: Briefing
    ) -> tuple[Opening, Outcome, Briefed]:
        """Most messages change nothing that recall looks at, so it goes first and shares their write."""
        plan, memories = turn.plan(scene), scene.memories
        found = None if turn.orders else briefing.find_early(memories)

        def expecting(step: Step) -> None:
            channels.expect(step)
            if found:
                briefing.expect(step, found)

        with plan.writing(expecting) as write:
            before = channels.Situation.of(write)
            opening, outcome = turn.apply(write, scene, plan, self._idle_after)
            if found and found.situation == before and write.viewer.channel == before.channel:
                return opening, outcome, briefing.record(write, found)
        return opening, outcome, briefing.recall(memories)

    def _learn(self, memories: Memories, wait: bool, *, hurried: bool = False) -> list[Memory]:
        """Whatever calls a model runs in the background, unless the caller waits for it."""
        learner = self._learner
        if wait or not (learner.extractor or learner.reflector):
            return learner.learn_and_reflect(memories, hurried=hurried)
        learned = [] if learner.extractor else learner.learn(memories)
        # Threads do not survive a fork, and Reflex forks its workers after importing the app.
        workers = self._workers.setdefault(
            os.getpid(), ThreadPoolExecutor(_WORKERS, "memory-manager-learner")
        )
        workers.submit(learner.learn_and_reflect, memories).add_done_callback(_report_failure)
        return learned


def _report_failure(work: Future[list[Memory]]) -> None:
    if isinstance(error := work.exception(), Exception):
        report("Learning, which maintenance will try again,", error)
