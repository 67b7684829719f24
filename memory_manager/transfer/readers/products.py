"""The JSON that other products save."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any

from memory_manager.transfer.entries import Contents, Entry, collect
from memory_manager.transfer.errors import UnreadableFile
from memory_manager.transfer.readers import groups, leftovers, letta, notes
from memory_manager.transfer.readers.fields import entry_of, has_text, keyword, tidy
from memory_manager.transfer.readers.records import CHAT_KEYS, CLAUDE_KEYS, GRAPH_KEYS, Record, find
from memory_manager.transfer.report import Caution, Shape

_MEM0_DEFAULT_LIMITS = (20, 100)
_PRODUCTS: dict[Shape, str] = {
    "mem0": "mem0",
    "mem0-platform": "mem0",
    "openmemory": "OpenMemory",
    "open-webui": "Open WebUI",
    "librechat": "LibreChat",
    "mcp-memory": "MCP memory server",
    "claude": "Claude",
}


def read(values: list[Any]) -> Contents:
    if blocks := letta.read(values):
        return blocks
    found, envelopes = find(values)
    records = [record for record, _ in found]
    shape = _shape(records, envelopes)
    replaced = _replaced_ids(records)
    entries = collect(
        groups.inherit(entry, around)
        for row, (record, around) in enumerate(found, 1)
        for entry in _entries(row, record, shape, replaced)
    )
    left_out = leftovers.in_json(values, entries, (text for r in records for text in _reworded(r, shape)))
    return Contents(shape, entries, list(_warnings(shape, records, envelopes)), "Record", left_out=left_out)


def _reworded(record: Record, shape: Shape) -> Iterable[object]:
    """What is read, and is in no entry word for word."""
    if shape == "claude":
        return (document.get("content") for document in _claude_documents(record))
    return map(record.get, ("name", "from", "to", "relationType")) if shape == "mcp-memory" else ()


def _replaced_ids(records: list[Record]) -> set[str]:
    """Some files mark the newer record, and not the one that it replaced."""
    named = (record.get("supersedes") or record.get("replaces") for record in records)
    return {tidy(each) for ids in named if ids for each in (ids if isinstance(ids, list) else [ids])} - {""}


def _shape(records: list[Record], envelopes: list[Record]) -> Shape:
    keys = {key for record in records[:100] for key in record}
    if keys & CHAT_KEYS and "memory" not in keys:
        raise UnreadableFile("unsupported", "This file holds conversations, not a list of memories.")
    if keys & GRAPH_KEYS:
        return "mcp-memory"
    if keys & CLAUDE_KEYS:
        return "claude"
    if records and not any(has_text(record) for record in records):
        raise UnreadableFile("unsupported", 'No record in the JSON has a "text", "memory" or "content".')
    if "memory" in keys and (envelopes or keys & {"id", "hash"}):
        return "mem0-platform" if any("next" in envelope for envelope in envelopes) else "mem0"
    if {"content", "state"} <= keys and keys & {"app", "app_id", "app_name"}:
        return "openmemory"
    if {"key", "value"} <= keys:
        return "librechat"
    return "open-webui" if {"content", "user_id", "updated_at"} <= keys else "json"


def _entries(row: int, record: Record, shape: Shape, replaced: set[str]) -> Iterator[Entry]:
    product = _PRODUCTS.get(shape, "")
    if shape == "mcp-memory":
        yield from _graph_facts(row, record)
        return
    if shape == "claude":
        yield from _claude_memories(row, record)
        return
    entry = entry_of(row, record)
    if replaced and tidy(record.get("id")) in replaced:
        entry.skip = entry.skip or "replaced"
    if shape == "librechat":
        key = tidy(record.get("key"))
        entry.source, entry.key = key, key and f"librechat:{key}"
    if shape.startswith("mem0") and record.get("app_id"):
        entry.limited = True
    if shape == "openmemory" and keyword(tidy(record.get("state"))) not in ("active", ""):
        entry.skip = entry.skip or "inactive"
    entry.source = ": ".join(filter(None, (product, entry.source)))
    yield entry


def _graph_facts(row: int, record: Record) -> Iterator[Entry]:
    """Some servers keep each observation as an object, with its own date or state."""
    name, observations = _spaced(record.get("name") or record.get("entityName")), record.get("observations")
    if "relationType" in record:
        relation = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _spaced(record["relationType"])).lower()
        parts = [_spaced(record.get("from")), relation, _spaced(record.get("to"))]
        name, observations = "", " ".join(parts) if all(parts) else ""
    around = entry_of(row, record)
    for said in (observations or [""]) if isinstance(observations, list) else [observations]:
        entry = entry_of(row, said) if isinstance(said, dict) else Entry(row, tidy(said))
        entry.text = f"{name}: {entry.text}" if name and entry.text else entry.text
        entry.category, entry.source = tidy(record.get("entityType")), _PRODUCTS["mcp-memory"]
        entry.learned, entry.skip = entry.learned or around.learned, entry.skip or around.skip
        yield entry


def _spaced(name: object) -> str:
    return tidy(name).replace("_", " ").strip()


def _claude_documents(record: Record) -> Iterator[Record]:
    """Claude's data export has a Markdown summary for chats and for each project, and its memory files."""
    yield {"content": record.get("conversations_memory")}
    for key in ("project_memories", "memory_files"):
        held = record.get(key)
        listed = held if isinstance(held, list) else []
        for name, one in held.items() if isinstance(held, dict) else (("", one) for one in listed):
            path = {"path": name} if key == "memory_files" else {}
            yield path | (one if isinstance(one, dict) else {"content": one})


def _claude_memories(row: int, record: Record) -> Iterator[Entry]:
    for document in _claude_documents(record):
        path, around = PurePosixPath(tidy(document.get("path"))), entry_of(row, document)
        topic = _spaced(path.stem).replace("-", " ")
        for entry in notes.read(tidy(document.get("content"))).entries:
            entry.row, entry.person = row, tidy(record.get("account_uuid"))
            entry.source = ": ".join(filter(None, ("Claude", entry.source)))
            entry.category = entry.category or topic[:1].upper() + topic[1:]
            entry.learned, entry.skip = entry.learned or around.learned, entry.skip or around.skip
            # In /people/sam.md, "Allergic to nuts" is not about the importer.
            if (
                path.parent.name == "people"
                and not entry.skip
                and topic.casefold() not in entry.text.casefold()
            ):
                entry.text = f"{topic.title()}: {entry.text}"
            yield entry


def _warnings(shape: Shape, records: list[Record], envelopes: list[Record]) -> Iterator[Caution]:
    last = envelopes[-1] if envelopes else {}
    total = last.get("count", last.get("total"))
    if last.get("next") or (isinstance(total, int) and total > len(records)):
        yield Caution("partial", "The file is one page of a longer list. Export and import the others too.")
    elif shape == "mem0" and len(records) in _MEM0_DEFAULT_LIMITS:
        yield Caution(
            "maybe_partial",
            f"The file has exactly {len(records)} rows, where mem0 stops by default, so it may be cut short. "
            "Export again with a higher limit.",
        )
