"""The arguments of one `prepare`, checked."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Self, TypedDict

from memory_manager.agent.history import History
from memory_manager.domain import validation
from memory_manager.domain.errors import InvalidInput
from memory_manager.service.memories import Memories


class Options(TypedDict, total=False):
    """The keyword arguments of `Archivist.prepare`."""

    conversation: str | None
    history: Iterable[object] | None
    response_id: str | None
    label: str | None
    exclude: Iterable[str]
    channel: str | None
    workspace: str
    regenerate: bool | None
    timezone: tzinfo | None
    query: str | None
    k: int | None
    min_score: float | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Request:
    memories: Memories | None
    workspace: str
    message: str
    history: History
    response_id: str
    label: str | None
    excluded: frozenset[str]
    channel: str | None
    regenerate: bool | None
    timezone: tzinfo
    query: str | None
    k: int | None
    min_score: float | None

    @classmethod
    def of(cls, memories: Memories | None, message: str, options: Options) -> Self:
        if unknown := sorted(options.keys() - Options.__annotations__.keys()):
            raise TypeError(f"prepare() got an unexpected keyword argument {unknown[0]!r}")
        if not isinstance(message, str) or not message.strip():
            raise InvalidInput("message must be a string that is not blank.")
        if not isinstance(timezone := options.get("timezone") or UTC, tzinfo):
            raise InvalidInput('timezone must be a tzinfo, such as ZoneInfo("Europe/Lisbon").')
        if not isinstance(options.get("regenerate"), bool | None):
            raise InvalidInput("regenerate must be True or False.")
        query, k, min_score = options.get("query"), options.get("k"), options.get("min_score")
        excluded = validation.several(options.get("exclude", ()), "exclude")
        workspace = memories.workspace if memories else options.get("workspace", "default")
        return cls(
            memories=memories,
            workspace=validation.identifier(workspace, "workspace"),
            message=message,
            history=History.of(options.get("history")),
            response_id=validation.optional_identifier(options.get("response_id"), "response_id")
            or uuid.uuid4().hex,
            label=validation.optional_string(options.get("label"), "label", validation.MAX_LABEL),
            excluded=frozenset(validation.identifier(item, "An id in exclude") for item in excluded),
            channel=validation.optional_identifier(options.get("channel"), "channel"),
            regenerate=options.get("regenerate"),
            timezone=timezone,
            query=None if query is None else validation.string(query, "query", None).strip(),
            k=None if k is None else validation.whole_number(k, "k", least=0),
            min_score=None if min_score is None else validation.score(min_score, "min_score"),
        )
