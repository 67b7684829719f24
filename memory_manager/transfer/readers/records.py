"""Finding the records in JSON, however they are wrapped, grouped or laid out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from memory_manager.transfer import limits
from memory_manager.transfer.entries import Entry
from memory_manager.transfer.readers import groups
from memory_manager.transfer.readers.fields import SIDE_NOTES, entry_of, has_text, keyword, meaning_of, tidy

Record = dict[str, Any]

CHAT_KEYS = {"mapping", "chat_messages", "messages", "role"}
GRAPH_KEYS = {"observations", "relationType", "entityType"}
CLAUDE_KEYS = {"conversations_memory", "project_memories", "memory_files"}

_OWN_SHAPES = CHAT_KEYS | GRAPH_KEYS | CLAUDE_KEYS
_HOLDER = re.compile(
    r"results|items|data|facts|entries|records|rows|values"
    r"|(?:saved|stored|user|my|all|longterm)?memor(?:y|ies)(?:list|items|entries)?"
)
_PEOPLE = {"users", "people", "members", "accounts", "owners"}


class Found(NamedTuple):
    record: Record
    around: Entry
    """What the envelopes and keys around the record say about it."""


def find(values: list[Any]) -> tuple[list[Found], list[Record]]:
    """The records, and the envelopes that held them."""
    search = _Search()
    found = list(search.within(values[0] if len(values) == 1 else values, Entry(0, "")))
    if len(found) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    return found, search.envelopes


class _Search:
    def __init__(self) -> None:
        self.envelopes: list[Record] = []

    def within(self, value: Any, around: Entry, *, listed: bool = False) -> Iterator[Found]:
        if isinstance(value, list):
            if len(value) > limits.MAX_ROWS + _is_header(value[0] if value else None):
                raise limits.too_many_rows()
            for item in _below_header(value):
                yield from self.within(item, around, listed=True)
        elif not isinstance(value, dict):
            yield Found({"text": value} if isinstance(value, str) else {}, around)
        elif not any(isinstance(field, (list, dict)) for field in value.values()):
            yield Found(value, around)
        elif isinstance(value.get("entities"), list) and "relations" in value:
            yield from self.within([value["entities"], value["relations"] or []], around)
        elif (rows := _from_columns(value)) is not None:
            yield from self.within(rows, around)
        elif holders := _holders(value):
            yield from self._envelope(value, holders, around, listed)
        elif keys := _group_keys(value, listed):
            for key in keys:
                yield from self._group(tidy(key), value[key], around)
        else:
            yield Found(value, around)

    def _envelope(self, value: Record, holders: list[str], around: Entry, listed: bool) -> Iterator[Found]:
        self.envelopes.append(value)
        # Its lists, such as OpenMemory's "categories", are catalogues and not labels.
        said = entry_of(0, {key: field for key, field in value.items() if not isinstance(field, list)})
        around = replace(around, person=said.person or around.person, limited=said.limited or around.limited)
        if listed:
            # Only one group among others: at the top, "deleted" is more likely a count.
            around = replace(around, category=said.category or around.category, skip=said.skip or around.skip)
            if not (said.person or said.category):
                around = groups.under(said.name or tidy(value.get("id")), around)
        apps, categories = _names(value.get("apps")), _names(value.get("categories"))
        for holder in holders:
            for found in self.within(_labelled(value[holder]), around):
                record = found.record
                # OpenMemory's rows hold a database key in user_id, and the envelope the person's own id.
                if said.person and "export_meta" in value:
                    record["user_id"] = said.person
                if "app_id" in record:
                    record.setdefault("app", apps.get(tidy(record["app_id"])))
                if isinstance(ids := record.get("category_ids"), list):
                    record.setdefault("categories", [categories.get(tidy(each)) for each in ids])
                yield found

    def _group(self, key: str, value: Any, around: Entry) -> Iterator[Found]:
        if keyword(key) not in _PEOPLE:
            is_id = isinstance(value, dict) and _is_record(value) and any(map(str.isdigit, key))
            yield from self.within(value, around if is_id else groups.under(key, around))
        elif isinstance(value, dict):
            for person, theirs in value.items():
                yield from self.within(theirs, replace(around, person=tidy(person)))
        else:
            for theirs in value:
                person = tidy(theirs.get("name") or theirs.get("id")) if isinstance(theirs, dict) else ""
                yield from self.within(theirs, replace(around, person=person), listed=True)


def _is_record(value: Record) -> bool:
    return not _OWN_SHAPES.isdisjoint(value) or any(
        meaning_of(key) == "text" and not isinstance(field, list | dict) for key, field in value.items()
    )


def _holders(value: Record) -> list[str]:
    """The keys under which an envelope keeps its memories."""
    named = [
        key
        for key, inner in value.items()
        if isinstance(inner, list | dict) and _HOLDER.fullmatch(keyword(key))
    ]
    if not named or has_text({key: field for key, field in value.items() if keyword(key) not in SIDE_NOTES}):
        return []
    if has_text(value):
        return [key for key in named if _holds_text(value[key], strings=False)]
    return named if len(named) == 1 else [key for key in named if _holds_text(value[key])] or named[:1]


def _group_keys(value: Record, listed: bool) -> list[str]:
    """The keys of an object such as `{"dana": [...], "sam": [...]}`."""
    if _is_record(value):
        return []
    if all(isinstance(inner, list | dict | None) for inner in value.values()):
        return [key for key, inner in value.items() if _holds_text(inner)]
    # Beside other fields, a list of bare strings may be anything, and a row's own list is not more rows.
    return [] if listed else [key for key, inner in value.items() if _holds_text(inner, strings=False)]


def _holds_text(value: Any, *, strings: bool = True) -> bool:
    if isinstance(value, list):
        return any(strings if isinstance(item, str) else _holds_text(item, strings=strings) for item in value)
    if not isinstance(value, dict):
        return False
    return has_text(value) or any(
        _holds_text(inner, strings=strings or bool(_HOLDER.fullmatch(keyword(key))))
        for key, inner in value.items()
    )


def _labelled(held: Any) -> Any:
    """In `{"city": "Lisbon"}` the value means little without its key."""
    if not isinstance(held, dict) or _is_record(held) or not all(isinstance(v, str) for v in held.values()):
        return held
    return [text if key.isdigit() or not text.strip() else f"{key}: {text}" for key, text in held.items()]


def _is_header(row: Any) -> bool:
    return (
        isinstance(row, list)
        and all(isinstance(cell, str) for cell in row)
        and "text" in map(meaning_of, row)
    )


def _below_header(rows: list[Any]) -> list[Any]:
    """A sheet's cells, row by row, as records."""
    if len(rows) < 2 or not _is_header(rows[0]) or not all(isinstance(row, list) for row in rows):
        return rows
    return [dict(zip(rows[0], row, strict=False)) for row in rows[1:]]


def _from_columns(value: Record) -> list[Any] | None:
    """The rows of a table that was saved column by column, or with its header apart, as pandas does."""
    if isinstance(value.get("data"), list) and _is_header(value.get("columns")):
        return _below_header([value["columns"], *value["data"]]) if value["data"] else []
    if not value or not all(isinstance(column, list | dict) for column in value.values()):
        return None
    columns = {
        key: {str(place): cell for place, cell in enumerate(c)} if isinstance(c, list) else c
        for key, c in value.items()
    }
    texts = [c for key, c in columns.items() if meaning_of(key) == "text" and not keyword(key).endswith("s")]
    if (
        not texts
        or _is_record(texts[0])
        or any(column.keys() != texts[0].keys() for column in columns.values())
        or any(isinstance(cell, list | dict) for cell in texts[0].values())
        or (len(columns) == 1 and not all(place.isdigit() for place in texts[0]))
    ):
        return None
    return [{key: column[place] for key, column in columns.items()} for place in texts[0]]


def _names(listed: Any) -> dict[str, Any]:
    items = listed if isinstance(listed, list) else []
    return {tidy(item.get("id")): item.get("name") for item in items if isinstance(item, dict)}
