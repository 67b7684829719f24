"""One person's memory as functions that a model can call."""

import asyncio
import inspect
import json
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, overload

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, validate_call

from memory_manager.domain import interrupts, validation
from memory_manager.domain.conversations import NoticeKind
from memory_manager.domain.errors import (
    InvalidInput,
    MemoryManagerError,
    NotAllowed,
    NotRemembered,
    Refused,
    StaleVersion,
)
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.policy import Content
from memory_manager.domain.types import DEFAULT_CATEGORY, Hit, Memory, NewMemory, Offered
from memory_manager.search.excerpts import excerpt
from memory_manager.service.conflicts import pairs
from memory_manager.service.conversations import notices, refusals
from memory_manager.service.facts import admission, corrections
from memory_manager.service.facts.drafts import draft
from memory_manager.service.facts.intake import intake
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.core import Write
from memory_manager.service.runtime.tracing import traced

NAMES = ("remember", "recall", "list_memories", "correct", "forget")
BUDGET = 10_000
"""The most characters of texts, categories and sources in one result."""

_SHORTENED = " [shortened]"
_UNNAMED_AGENT = "assistant"
_RECALLED = 5
_LISTED = 20


def _unless_null(default: object) -> BeforeValidator:
    """Models often send null for an argument that they mean to leave out."""
    return BeforeValidator(lambda given: default if given is None else given)


def _through_its_day(given: object) -> object:
    """As in an import, an expiry date includes its day."""
    if isinstance(given, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", given):
        return f"{given}T23:59:59.999999Z"
    if isinstance(given, str) and given.strip().casefold() in ("never", "none", "null"):
        return None
    return given or None


Id = Annotated[str, Field(description="The id that another of these tools gave.")]
Words = Annotated[str, _unless_null("")]


class Fact(BaseModel):
    """A memory, as an agent needs it."""

    id: str
    version: int
    text: str
    category: str
    source: str
    learned_at: datetime
    expires_at: datetime | None


class RecalledFact(Fact):
    score: float = Field(description="How well it matches, from 0 to 1.")
    disputed: bool = Field(description="Another memory contradicts it, so do not state it as certain.")


class Recalled(BaseModel):
    memories: list[RecalledFact]
    paused: bool = Field(description="The person has paused memory, so nothing is recalled or remembered.")


class Listed(BaseModel):
    memories: list[Fact]
    total: int = Field(description="How many match, on all pages.")
    next_cursor: str | None = Field(description="Pass it as cursor for the next page.")
    paused: bool = Field(description="The person has paused memory, so nothing is listed.")


class Forgotten(BaseModel):
    id: str
    state: Literal["deleted"] = "deleted"


class Tools:
    """What `memory_tools` and the MCP server both call. The tools' docstrings are what the model reads."""

    def __init__(self, memories: Memories, agent: str, response_id: str | None, *, in_chat: bool) -> None:
        """`in_chat` leaves a notice of each write under the reply, and a shared fact to its owner."""
        # Always as an agent, so that a model never has the person's own powers.
        self._memories = memories.store.as_user(
            memories.user, memories.workspace, agent=agent, conversation=memories.conversation
        )
        self.agent, self.response_id, self._in_chat = agent, response_id, in_chat
        self.workspace = memories.workspace
        self._reply = response_id if in_chat else None

    @traced("tools.remember")
    def remember(
        self,
        text: Annotated[str, Field(description="One fact, in a sentence that makes sense on its own.")],
        category: Annotated[Words, Field(description="A short heading, such as Preferences.")] = "",
        source: Annotated[Words, Field(description="Where you learned it, in a few words.")] = "",
        expires_at: Annotated[
            datetime | None,
            BeforeValidator(_through_its_day),
            Field(description="When it stops being true. UTC unless it has an offset."),
        ] = None,
    ) -> Fact:
        """Save a lasting fact, privately. A repeat is harmless. A fact that they deleted is refused."""
        if expires_at and expires_at.tzinfo is None:
            expires_at = expires_at.replace(tzinfo=UTC)
        # A model that has the year wrong would otherwise save a fact that nobody ever sees.
        if expires_at and expires_at <= (now := to_datetime(handles.now(self._memories.store))):
            raise InvalidInput(f"expires_at has passed: it is now {now:%Y-%m-%d %H:%M} UTC.")
        text = _whole(text)
        with self._writing(text) as write:
            memory, new = self._add(write, text, category.strip() or DEFAULT_CATEGORY, source, expires_at)
            if new:
                self._tell(write, "saved", memory.id)
        return _facts([memory])[0]

    @traced("tools.recall")
    def recall(
        self,
        query: Annotated[str, Field(description="A question or a topic.")],
        k: Annotated[
            int, Field(ge=1, le=50, description="The most memories to return."), _unless_null(_RECALLED)
        ] = _RECALLED,
        purpose: Annotated[Words, Field(description="What you need them for. The person sees this.")] = "",
    ) -> Recalled:
        """Find the memories that bear on a question, best first. None comes back if none is related."""
        hits = self._memories.recall(query, k=k, response_id=self.response_id, label=self._by(purpose))
        found = [
            RecalledFact(**dict(fact), score=round(hit.score, 3), disputed=hit.disputed)
            for fact, hit in zip(_facts([hit.memory for hit in hits], query), hits, strict=True)
        ]
        return Recalled(memories=found, paused=not found and self._memories.paused)

    @traced("tools.list_memories")
    def list_memories(
        self,
        category: Annotated[Words, Field(description="Only those under this heading.")] = "",
        limit: Annotated[
            int, Field(ge=1, le=50, description="The most memories on a page."), _unless_null(_LISTED)
        ] = _LISTED,
        cursor: Annotated[Words, Field(description="The next_cursor of the page before.")] = "",
    ) -> Listed:
        """List what is remembered, by category, a page at a time. To answer a question, use recall."""
        memories = self._memories
        page = memories.browse(category=category.strip() or None, limit=limit, cursor=cursor or None)
        shown = [memory for memory in page.items if memory.kind == "fact"]
        if self._reply:
            hits = [Hit(memory=memory, score=0) for memory in shown]
            shown = [h.memory for h in memories.record_preloaded(self._reply, hits, label=self.agent)]
        paused = not shown and memories.paused
        return Listed(memories=_facts(shown), total=page.total, next_cursor=page.next_cursor, paused=paused)

    @traced("tools.correct")
    def correct(
        self,
        id: Id,
        text: Annotated[str, Field(description="The whole fact, as it should now read.")],
        version: Annotated[
            int | None,
            Field(description="The version that you read, so that a later change is not overwritten."),
        ] = None,
    ) -> Fact:
        """Replace a memory that is wrong or out of date. The old text stays in its history."""
        text = _whole(text)
        with self._writing(text) as write:
            old = write.permitted(id, "edit")
            if version is not None and version != old.version:
                raise StaleVersion(f"This memory has changed: it is at version {old.version}, not {version}.")
            if not self._in_chat or old.audience == "me" or text == old.text:
                memory = corrections.edit(write, id, text)
                if memory.version != old.version:
                    self._tell(write, "updated", id, was=old.version)
                return _facts([memory])[0]
            said, _ = self._add(write, text, old.category, "", None)
            pairs.dispute(write, id, said.id)
            self._tell(write, "offered", id, said_id=said.id)
        raise NotAllowed(
            "That fact is shared, so it was not changed. Your wording was saved privately beside it, and the "
            "person can choose between them."
        )

    @traced("tools.forget")
    def forget(self, id: Id) -> Forgotten:
        """Delete a memory that the person wants gone. Only they can bring it back."""
        with intake(self._memories) as write:
            old = write.traceable(id)
            if not self._in_chat or old.audience == "me":
                corrections.delete(write, id, asked=True)
                if old.state == "live":
                    self._tell(write, "removed", id)
                return Forgotten(id=id)
            write.permitted(id, "delete")
            self._tell(write, "offered_removal", id)
        raise NotAllowed("That fact is shared, so it was not deleted. The person can do that for everyone.")

    @contextmanager
    def _writing(self, text: str) -> Iterator[Write]:
        """A model may not pass on the policy's reason, so the reply's chip gives it too."""
        try:
            with intake(self._memories, [Content(text)]) as write:
                yield write
        except Refused as refusal:
            if self._reply:
                with handles.writing(self._memories) as step:
                    refusals.tell(step, self._reply, refusal.reason)
            raise

    def _add(
        self, write: Write, text: str, category: str, source: str, expires_at: datetime | None
    ) -> tuple[Memory, bool]:
        """The memory that holds it, and whether that is new."""
        item = NewMemory(text=text, category=category, source=self._by(source), expires_at=expires_at)
        [offered] = admission.offer(write, [draft(self._memories, item, write.now)])
        if offered.memory is None:
            raise _why_not(offered)
        return offered.memory, offered.outcome == "added"

    def _tell(self, write: Write, kind: NoticeKind, memory_id: str, **more: Any) -> None:
        if self._reply:
            notices.add(write, self._reply, kind, memory_id, **more)

    def _by(self, detail: str) -> str:
        return (f"{self.agent}: {detail.strip()}" if detail.strip() else self.agent)[: validation.MAX_LABEL]


@overload
def memory_tools(
    memories: Memories, response_id: str | None = None, *, asynchronous: Literal[False] = False
) -> list[Callable[..., str]]: ...
@overload
def memory_tools(
    memories: Memories, response_id: str | None = None, *, asynchronous: Literal[True]
) -> list[Callable[..., Awaitable[str]]]: ...
def memory_tools(
    memories: Memories, response_id: str | None = None, *, asynchronous: bool = False
) -> list[Callable[..., Any]]:
    """`remember`, `recall`, `list_memories`, `correct` and `forget`, for this person and no other.

    Each returns JSON. A refusal is `{"error": ...}`, since most frameworks end the run on an exception.

    Args:
        memories: The person's handle. The tools act as its agent, or else as "assistant".
        response_id: The reply being written. Its drawer shows what they read, and its chips what they wrote.
        asynchronous: Return `async def` functions, which do their work off the event loop.
    """
    if not isinstance(memories, Memories):
        raise InvalidInput(f"memories must be store.as_user(...), not {type(memories).__name__}.")
    response_id = validation.optional_identifier(response_id, "response_id")
    tools = Tools(memories, memories.agent or _UNNAMED_AGENT, response_id, in_chat=True)
    asynchronous = validation.flag(asynchronous, "asynchronous")
    return [_as_function(getattr(tools, name), asynchronous) for name in NAMES]


def described_as(
    function: Callable[..., Any], tool: Callable[..., Any], signature: inspect.Signature
) -> Callable[..., Any]:
    """Give a function all that frameworks read of a tool: its name, docstring and arguments."""
    function.__name__ = function.__qualname__ = tool.__name__
    function.__doc__ = tool.__doc__
    function.__signature__ = signature  # type: ignore[attr-defined]
    function.__annotations__ = {name: argument.annotation for name, argument in signature.parameters.items()}
    function.__annotations__["return"] = signature.return_annotation
    return function


def _as_function(tool: Callable[..., BaseModel], asynchronous: bool) -> Callable[..., Any]:
    @interrupts.guarded
    def function(*arguments: object, **named: object) -> str:
        try:
            return validate_call(tool)(*arguments, **named).model_dump_json()
        except ValidationError as error:
            why = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        except MemoryManagerError as error:
            why = str(error)
        return json.dumps({"error": why[:BUDGET]}, ensure_ascii=False)

    async def in_thread(*arguments: object, **named: object) -> str:
        return await asyncio.to_thread(function, *arguments, **named)

    signature = inspect.signature(tool).replace(return_annotation=str)
    return described_as(in_thread if asynchronous else function, tool, signature)


def _why_not(offered: Offered) -> MemoryManagerError:
    if offered.outcome == "refused":
        return Refused(offered.reason or "")
    return NotRemembered("paused" if offered.outcome == "paused" else "forgotten")


def _whole(text: str) -> str:
    if (text := validation.text(text)).endswith(_SHORTENED):
        raise InvalidInput("That is a shortened copy of a longer memory. Saving it would lose the rest.")
    return text


def _facts(memories: Sequence[Memory], query: str = "") -> list[Fact]:
    """All of them, so that the trail is what the model saw. The longest give up the most."""
    room = _fair_share([len(words) for m in memories for words in (m.text, m.category, m.source.label)])

    def fitted(words: str) -> str:
        return words if len(words) <= room else excerpt(words, query, room - len(_SHORTENED)) + _SHORTENED

    return [
        Fact(
            id=memory.id,
            version=memory.version,
            text=fitted(memory.text),
            category=fitted(memory.category),
            source=fitted(memory.source.label),
            learned_at=memory.source.at or memory.created_at,
            expires_at=memory.expires_at,
        )
        for memory in memories
    ]


def _fair_share(lengths: Sequence[int]) -> int:
    """The most that each may have, for all to fit the budget."""
    left = BUDGET
    for at, length in enumerate(sorted(lengths)):
        if length > (share := left // (len(lengths) - at)):
            return share
        left -= length
    return BUDGET
