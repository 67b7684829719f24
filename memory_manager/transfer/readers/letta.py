"""Letta's memory blocks, in an agent file (`.af`) of either layout or as its API lists them."""

import re
from collections.abc import Iterator
from typing import Any

from memory_manager.transfer.entries import Contents, Entry, collect
from memory_manager.transfer.readers import leftovers, notes
from memory_manager.transfer.readers.fields import entry_of, tidy
from memory_manager.transfer.readers.records import Record

_HOLDERS = ("agents", "blocks", "core_memory", "memory_blocks", "memory")
# What Letta's templates put in a new block.
_PLACEHOLDER = re.compile(
    r"[^:]{1,40}: ?\?+|This is (?:what I know so far about the user|my section of core memory).*"
)


def read(values: list[Any]) -> Contents | None:
    """None for JSON with no blocks."""
    found = list(_blocks(values, ""))
    if not found:
        return None
    agents = (
        a for v in values if isinstance(v, dict) for a in _listed(v.get("agents")) if isinstance(a, dict)
    )
    agent_of = {
        tidy(id_): tidy(agent.get("name")) for agent in agents for id_ in _listed(agent.get("block_ids"))
    }
    # Agents that describe their human differently may serve different people.
    apart = len({tidy(block["value"]) for block, _ in found if block["label"] == "human"}) > 1
    entries = collect(
        entry
        for row, (block, agent) in enumerate(found, 1)
        for entry in _entries(row, block, (agent or agent_of.get(tidy(block.get("id")), "")) if apart else "")
    )
    read_whole = [block["value"] for block, _ in found]
    return Contents("letta", entries, unit="Record", left_out=leftovers.in_json(values, entries, read_whole))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _blocks(value: Any, agent: str, *, held: bool = False) -> Iterator[tuple[Record, str]]:
    if isinstance(value, list):
        for item in value:
            yield from _blocks(item, agent, held=held)
    elif not isinstance(value, dict):
        return
    elif isinstance(value.get("label"), str) and isinstance(value.get("value"), str):
        if held or "limit" in value:
            yield value, agent
    else:
        for key in _HOLDERS:
            if isinstance(value.get(key), list | dict):
                yield from _blocks(value[key], tidy(value.get("name")) or agent, held=key != "memory")


def _entries(row: int, block: Record, agent: str) -> Iterator[Entry]:
    label, text = tidy(block["label"]), tidy(block["value"])
    topic = label.rpartition("/")[2]
    if topic.endswith("persona"):
        # It describes the agent, and its "I" would be taken for the person.
        yield Entry(row, text, group=agent, skip="not_a_memory")
        return
    learned = entry_of(row, block).learned
    for entry in notes.read(text).entries:
        entry.row, entry.source, entry.group = row, f"Letta: {label}", agent
        entry.category = entry.category or ("" if topic == "human" else topic)
        entry.learned = entry.learned or learned
        if _PLACEHOLDER.fullmatch(entry.text):
            entry.skip = "not_a_memory"
        yield entry
