"""A store for LangGraph and LangMem, whose items people see in the panel. Needs the `langgraph` extra."""

import asyncio
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from langgraph.config import get_config
from langgraph.store.base import (
    BaseStore,
    GetOp,
    InvalidNamespaceError,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)

from memory_manager import (
    Hit,
    InvalidInput,
    Memories,
    Memory,
    MemoryStore,
    NotAllowed,
    NotFound,
    NotRemembered,
)
from memory_manager.integrations import items
from memory_manager.integrations.items import Address, Namespace

__all__ = ["LangGraphStore"]

_ROOT = "memories"
_PAGE = 200


class LangGraphStore(BaseStore):
    """By default `("memories", user_id)` is that person's memory, and `value["content"]` a fact's text."""

    def __init__(
        self,
        store: MemoryStore,
        resolver: Callable[[Namespace], Memories | None] | None = None,
        *,
        agent: str = "langgraph",
        min_score: float | None = 0,
        fallback: BaseStore | None = None,
    ) -> None:
        """Give it to `compile(store=...)`, or to LangMem's tools.

        Args:
            store: Where the memories are.
            resolver: Gets a namespace, and returns `store.as_user(...)`, or None if that is nobody's memory.
            agent: The name that people see on what the graph wrote, unless the resolver's handle has one.
            min_score: The score that a match needs. None is the floor of `recall`.
            fallback: Keeps the namespaces that are nobody's memory. Without it they are an error.
        """
        if not isinstance(store, MemoryStore):
            raise InvalidInput(f"store must be a MemoryStore, not {type(store).__name__}.")
        if resolver is not None and not callable(resolver):
            raise InvalidInput("resolver must be a function.")
        self._store, self._resolver, self._fallback = store, resolver, fallback
        self._agent, self._min_score = agent, min_score
        # A put looks for its key and then writes, and a graph runs its tools side by side.
        # Re-entrant, since the host's `on_change` runs inside a put and may put.
        self._putting = threading.RLock()

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """In order, and each by itself: a failure leaves the earlier ones done."""
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        """`batch`, off the event loop."""
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        namespace = tuple(op.namespace_prefix if isinstance(op, SearchOp) else op.namespace)
        if not all(isinstance(label, str) and label and "." not in label for label in namespace):
            raise InvalidNamespaceError("A namespace's labels are strings, not empty and with no dot.")
        if (memories := self._memories(namespace)) is None:
            if self._fallback is None:
                raise InvalidNamespaceError(
                    f'That namespace is nobody\'s memory. Use ("{_ROOT}", user_id), or give LangGraphStore '
                    "a resolver or a fallback."
                )
            return self._fallback.batch([op])[0]
        if isinstance(op, SearchOp):
            return self._search(memories, namespace, op)
        address = Address(namespace, op.key)
        if isinstance(op, GetOp):
            found = [] if memories.paused else _holding(memories, address)
            return Item(**_fields(address, found[0])) if found else None
        # A pause, or a fact that they deleted, is the person's choice and must not end the graph's run.
        with self._putting, suppress(NotRemembered):
            _put(memories, address, op)
        return None

    def _memories(self, namespace: Namespace) -> Memories | None:
        """Always as an agent, so that a graph never has the person's own powers."""
        if self._resolver is not None:
            given = self._resolver(namespace)
        else:
            given = self._store.as_user(namespace[1]) if namespace[:-1] == (_ROOT,) else None
        if given is None:
            return None
        if not isinstance(given, Memories):
            raise InvalidInput(
                f"resolver must return store.as_user(...) or None, not {type(given).__name__}."
            )
        return given.store.as_user(
            given.user, given.workspace, agent=given.agent or self._agent, conversation=given.conversation
        )

    def _search(self, memories: Memories, prefix: Namespace, op: SearchOp) -> list[SearchItem]:
        if op.limit < 0 or op.offset < 0:
            raise InvalidInput("limit and offset must be 0 or more.")
        query, response_id, end = (op.query or "").strip(), _response_id(), op.offset + op.limit
        seen = set(memories.removed_from_reply(response_id) if response_id else ())
        found: list[tuple[Memory, SearchItem]] = []
        for hit in self._ranked(memories, query, end, seen) if query else _all(memories):
            if len(found) >= end:
                break
            for address in (
                () if hit.memory.id in seen else items.addresses_under(memories, prefix, hit.memory)
            ):
                item = SearchItem(**_fields(address, hit.memory), score=hit.score if query else None)
                found += [(hit.memory, item)] if items.matches(item.value, op.filter or {}) else []
            seen.add(hit.memory.id)
        page = found[op.offset : end]
        shown = {memory.id: memory for memory, _ in page}
        if response_id and query:
            # Again, now that it is known which ones the graph gets.
            memories.recall(
                query,
                k=len(shown),
                min_score=self._min_score,
                exclude=seen - shown.keys(),
                response_id=response_id,
                label=memories.agent,
            )
        elif response_id:
            loaded = [Hit(memory=memory, score=0) for memory in shown.values()]
            memories.record_preloaded(response_id, loaded, label=memories.agent)
        return [item for _, item in page]

    def _ranked(self, memories: Memories, query: str, wanted: int, seen: set[str]) -> Iterator[Hit]:
        """As deep as a filter makes the caller read. The caller adds to `seen`."""
        k = wanted + 1
        while hits := memories.recall(query, k=k, min_score=self._min_score, exclude=seen):
            yield from hits
            if len(hits) < k:
                return
            k *= 4

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        found: set[Namespace] = set()
        for summary in self._store.users():
            if summary.memories and "." not in summary.user and self._memories((_ROOT, summary.user)):
                found.add((_ROOT, summary.user))
            for workspace in summary.workspaces if self._resolver else ():
                person = self._store.as_user(summary.user, workspace)
                for hit in _all(person):
                    found.update(at.namespace for at in items.addresses(person, hit.memory))
        conditions = op.match_conditions or ()
        found = {name[: op.max_depth] for name in found if all(_meets(name, each) for each in conditions)}
        if self._fallback is not None:
            others: Any = self._fallback.batch([op._replace(limit=op.offset + op.limit, offset=0)])[0]
            found.update(others)
        return sorted(found)[op.offset : op.offset + op.limit]


def _put(memories: Memories, address: Address, op: PutOp) -> None:
    held = _holding(memories, address)
    if op.value is None:
        for memory in held:
            _release(memories, address, memory)
        return
    text, metadata = items.split(memories, address, op.value)
    old = held[0] if held else None
    if old and items.value_at(address, old) == op.value:
        return
    if old and (text.strip() == old.text or not _is_another_items_too(memories, address, old)):
        _require_private(old)
        memories.update(old.id, text=text, metadata=items.without(address, old) | metadata)
        return
    memories.remember(text, source=memories.agent, metadata=metadata)
    if old:
        _release(memories, address, old)


def _release(memories: Memories, address: Address, memory: Memory) -> None:
    if _is_another_items_too(memories, address, memory):
        memories.update(memory.id, metadata=items.without(address, memory))
    else:
        _require_private(memory)
        memories.delete(memory.id)


def _is_another_items_too(memories: Memories, address: Address, memory: Memory) -> bool:
    return any(other != address for other in items.addresses(memories, memory))


def _require_private(memory: Memory) -> None:
    if memory.audience != "me":
        raise NotAllowed("That fact is shared, so only its owner can change it, in the panel.")


def _holding(memories: Memories, address: Address) -> list[Memory]:
    """Newest first. An agent lists nothing during a pause, when it can still delete."""
    person = memories.store.as_user(memories.user, memories.workspace)
    marked = person.browse(where=address.mark(memories), sort="newest", include_archived=True).items
    if found := [memory for memory in marked if memory.agent in (None, memories.agent)]:
        return found
    try:
        memory = memories.get(uuid.UUID(address.key).hex)
    except (ValueError, NotFound):
        return []
    return [memory] if memory.kind == "fact" else []


def _all(memories: Memories) -> Iterator[Hit]:
    cursor = None
    while True:
        page = memories.browse(sort="newest", limit=_PAGE, cursor=cursor)
        yield from (Hit(memory=memory, score=0) for memory in page.items if memory.kind == "fact")
        if (cursor := page.next_cursor) is None:
            return


def _fields(address: Address, memory: Memory) -> dict[str, Any]:
    return {
        "namespace": address.namespace,
        "key": address.key,
        "value": items.value_at(address, memory),
        "created_at": memory.created_at,
        "updated_at": memory.edited_at or memory.created_at,
    }


def _meets(namespace: Namespace, condition: MatchCondition) -> bool:
    step = 1 if condition.match_type == "prefix" else -1
    pairs = zip(namespace[::step], condition.path[::step], strict=False)
    return len(namespace) >= len(condition.path) and all(wanted in ("*", label) for label, wanted in pairs)


def _response_id() -> str | None:
    """The reply that the running graph is writing, if its config names one."""
    try:
        return get_config().get("configurable", {}).get("response_id")
    except RuntimeError:
        return None
