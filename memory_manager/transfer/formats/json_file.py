"""The versioned JSON export: everything that a person can know about their facts, and their quotes."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise
from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, BaseModel, ValidationError

from memory_manager.domain import metadata
from memory_manager.domain.conversations import PastTurn
from memory_manager.domain.types import Dossier, EarlierVersion, Lifetime, Scope, Source
from memory_manager.transfer.entries import Contents, Entry, collect
from memory_manager.transfer.errors import UnreadableFile
from memory_manager.transfer.report import Caution

FORMAT = "reflex-memory-manager"
VERSION = 1
_TURNS = "past_conversations"

_MEMORY_FIELDS = {
    *("id", "version", "text", "category", "source", "created_at", "edited_at", "expires_at", "audience"),
    *("team", "scope", "conversation", "channel", "lifetime", "key", "agent", "learned_by", "uses"),
    *("pinned", "metadata"),
}
_HISTORY_FIELDS = {
    *("action", "at", "actor", "agent", "version", "text", "source", "audience", "replaced_at", "pinned"),
}
_TERMINAL_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class _Source(BaseModel):
    label: str = ""
    at: AwareDatetime | None = None
    url: str | None = None


class _Event(BaseModel):
    action: str
    at: AwareDatetime | None = None
    text: str | None = None
    source: _Source | None = None


def _storable(data: dict[str, Any] | None) -> dict[str, Any] | None:
    return data if metadata.checked(data) else None


class _Memory(BaseModel):
    """What an import takes from a record. Its owner, audience and uses are not among it."""

    text: str | None = None
    category: str | None = None
    source: _Source = _Source()
    expires_at: str | None = None
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"
    key: str | None = None
    agent: str | None = None
    channel: str | None = None
    conversation: str | None = None
    pinned: bool = False
    metadata: Annotated[dict[str, Any] | None, AfterValidator(_storable)] = None
    history: list[_Event] = []


def dumps(value: object) -> str:
    """Readable in any script, with every character that a terminal would act on escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return _TERMINAL_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def write(
    dossiers: Iterable[Dossier], user: str, workspace: str, now: datetime, turns: Iterable[PastTurn] = ()
) -> Iterator[str]:
    """One memory a line, so that a large export is written piece by piece and can be searched with grep."""
    head = {"format": FORMAT, "version": VERSION, "exported_at": now.isoformat()}
    yield dumps(head | {"user": user, "workspace": workspace})[:-1] + ', "memories": ['
    for position, dossier in enumerate(dossiers):
        record = dossier.memory.model_dump(mode="json", include=_MEMORY_FIELDS)
        record["history"] = [e.model_dump(mode="json", include=_HISTORY_FIELDS) for e in dossier.history]
        record["usages"] = [usage.model_dump(mode="json") for usage in dossier.usages]
        yield (",\n" if position else "\n") + dumps(record)
    for position, turn in enumerate(turns):
        yield (",\n" if position else f'\n], "{_TURNS}": [\n') + dumps(_exchange(turn))
    yield "\n]}\n"


def _exchange(turn: PastTurn) -> dict[str, Any]:
    """In the usual shape of a chat, which no import takes for facts even if it is cut out of the file."""
    messages = [
        {"id": side.id, "role": side.speaker, "text": side.text, "silenced": side.silenced}
        for side in (turn.question, turn.answer)
        if side
    ]
    return turn.model_dump(mode="json", exclude={"question", "answer"}) | {"messages": messages}


def is_ours(value: Any) -> bool:
    return isinstance(value, dict) and value.get("format") == FORMAT


def read(exports: list[Any]) -> Contents:
    contents = Contents("memory-manager", collect(_entries(exports)), unit="Record")
    if any(export.get(_TURNS) for export in exports):
        message = "The file also holds past conversations. Only its memories are imported."
        contents.warnings.append(Caution("conversations", message))
    return contents


def _entries(exports: list[Any]) -> Iterator[Entry]:
    row = 0
    for export in exports:
        for record in _records(export):
            row += 1
            try:
                memory = _Memory.model_validate(record)
            except ValidationError as error:
                field = ".".join(map(str, error.errors()[0]["loc"])) or "it"
                raise UnreadableFile("damaged", f"Record {row}: {field} is not as exported.", row) from None
            if memory.scope in ("conversation", "channel") and not getattr(memory, memory.scope):
                raise UnreadableFile("damaged", f"Record {row}: {memory.scope} is not as exported.", row)
            yield _entry(row, memory, str(export.get("user") or ""))


def _records(export: Any) -> list[Any]:
    version = export.get("version") if is_ours(export) else None
    if isinstance(version, str) and re.fullmatch(r"\d{1,9}", version):
        version = int(version)
    if isinstance(version, int) and version > VERSION:
        raise UnreadableFile(
            "newer_version",
            f"This export is version {version}, and this release reads up to {VERSION}. "
            "Upgrade reflex-memory-manager.",
        )
    if version != VERSION or not isinstance(records := export.get("memories"), list):
        raise UnreadableFile("damaged", 'The export has lost its "version" or its "memories".')
    return records


def _entry(row: int, memory: _Memory, person: str) -> Entry:
    return Entry(
        row,
        (memory.text or "").replace("\0", ""),
        category=memory.category or "",
        source=memory.source.label,
        url=memory.source.url or "",
        learned=memory.source.at.isoformat() if memory.source.at else "",
        expires=memory.expires_at or "",
        person=person,
        key=memory.key or "",
        pinned="true" if memory.pinned else "",
        metadata=memory.metadata,
        scope="account" if memory.scope == "account" else "workspace",
        only_agent=memory.agent or "",
        only_channel=(memory.scope == "channel" and memory.channel) or "",
        only_conversation=(memory.scope == "conversation" and memory.conversation) or "",
        # Its conversation may never end here, so it fades instead.
        lifetime="long" if memory.lifetime == "long" else "short",
        earlier=tuple(
            EarlierVersion(
                text=before.text,
                replaced_at=after.at,
                source=before.source and Source(**before.source.model_dump()),
            )
            for before, after in pairwise(memory.history)
            if after.action == "edited" and before.text
        ),
    )
