"""The JSON that other products save."""

import re
from collections.abc import Iterator
from typing import Any

from memory_manager.transfer.entries import Contents, Entry, collect
from memory_manager.transfer.errors import UnreadableFile
from memory_manager.transfer.readers import groups, lists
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
    found, envelopes = find(values)
    records = [record for record, _ in found]
    shape = _shape(records, envelopes)
    replaced = _replaced_ids(records)
    entries = collect(
        groups.inherit(entry, around)
        for row, (record, around) in enumerate(found, 1)
        for entry in _entries(row, record, shape, replaced)
    )
    return Contents(shape, entries, list(_warnings(shape, records, envelopes)), unit="Record")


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
        category = tidy(record.get("entityType"))
        yield from (Entry(row, text, category, product) for text in _graph_facts(record) or [""])
        return
    if shape == "claude":
        yield from _claude_summaries(row, record)
        return
    entry = entry_of(row, record)
    if replaced and tidy(record.get("id")) in replaced:
        entry.skip = entry.skip or "replaced"
    if shape == "librechat":
        key = tidy(record.get("key"))
        entry.source, entry.key = key, key and f"librechat:{key}"
    if shape == "openmemory" and keyword(tidy(record.get("state"))) not in ("active", ""):
        entry.skip = entry.skip or "inactive"
    entry.source = ": ".join(filter(None, (product, entry.source)))
    yield entry


def _graph_facts(record: Record) -> list[str]:
    if "relationType" in record:
        relation = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _spaced(record["relationType"])).lower()
        parts = [_spaced(record.get("from")), relation, _spaced(record.get("to"))]
        return [" ".join(parts)] if all(parts) else []
    name, observations = _spaced(record.get("name")), record.get("observations")
    said = map(tidy, observations if isinstance(observations, list) else [observations])
    return [f"{name}: {text}" if name and text else text for text in said]


def _spaced(name: object) -> str:
    return tidy(name).replace("_", " ").strip()


def _claude_summaries(row: int, record: Record) -> Iterator[Entry]:
    """Claude's data export has one Markdown summary for chats, and one for each project."""
    projects = record.get("project_memories")
    for summary in (
        record.get("conversations_memory"),
        *(projects.values() if isinstance(projects, dict) else ()),
    ):
        for entry in lists.read(tidy(summary)).entries:
            entry.row, entry.source, entry.person = row, "Claude", tidy(record.get("account_uuid"))
            yield entry


def _warnings(shape: Shape, records: list[Record], envelopes: list[Record]) -> Iterator[Caution]:
    # Their names mean nothing here, so keeping to them would hide the memories from every agent.
    if shape.startswith("mem0") and any(record.get("agent_id") or record.get("run_id") for record in records):
        message = "Memories that mem0 filed under one agent or run are imported for every agent to recall."
        yield Caution("unrestricted", message)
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
