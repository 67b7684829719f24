"""From a file to the memories that it offers. No store is involved."""

import os
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple

from memory_manager.domain import validation
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.types import DEFAULT_CATEGORY, Source
from memory_manager.service.facts.drafts import ImportedMemory
from memory_manager.transfer import archives, dates, encodings, limits, people
from memory_manager.transfer.dates import DateOrder, Orders
from memory_manager.transfer.entries import Contents, Entry
from memory_manager.transfer.errors import UnreadableFile
from memory_manager.transfer.readers import detection, workbooks
from memory_manager.transfer.readers.fields import says_yes, tidy
from memory_manager.transfer.report import Caution, ImportRow, Shape, Skip

File = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]

_LONGEST_NAME = 80
_NAMES_IN_A_MESSAGE = 20


class Answers(NamedTuple):
    """The caller's answers to what a file leaves open."""

    person: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    column: str | None = None


@dataclass
class Reading:
    """`items` has one item for each row whose outcome is still "added", in order."""

    shape: Shape
    warnings: list[Caution]
    encoding: str | None = None
    left_out: list[str] = field(default_factory=list)
    rows: list[ImportRow] = field(default_factory=list)
    items: list[ImportedMemory] = field(default_factory=list)


def read(file: File, answers: Answers, now: datetime) -> Reading:
    if answers.date_order is not None:
        validation.choice(answers.date_order, "date_order", DateOrder)
    contents = _contents(file, answers)
    people.keep_to_one(contents.entries, answers.person)
    for entry in contents.entries:
        entry.skip = entry.skip or _why_unusable(entry.text)
    spelled = (
        (entry.row, when)
        for entry in contents.entries
        if not entry.skip
        for when in (entry.learned, entry.expires)
    )
    return _dated(contents, dates.settle_order(spelled, answers.date_order, contents.unit), now)


def _contents(file: File, answers: Answers) -> Contents:
    data: bytes | str
    if isinstance(file, bytes):
        data, name = file, ""
    elif isinstance(file, str | os.PathLike):
        data, name = _from_path(Path(file)), os.fspath(file)
    elif hasattr(file, "read"):
        data, name = file.read(limits.MAX_BYTES + 1), str(getattr(file, "name", ""))
    else:
        raise InvalidInput(f"file must be a path, bytes or an open file, not {type(file).__name__}.")
    if len(data) > limits.MAX_BYTES:
        raise limits.too_large()
    if isinstance(data, str):
        return detection.read(data, name, answers.column)
    if isinstance(unpacked := archives.unpack(data, name), archives.Workbook):
        return workbooks.read(unpacked.data, answers.column)
    (text, encoding), (name, others) = encodings.decode(unpacked.data, answers.encoding), unpacked[1:]
    del data, unpacked
    contents = detection.read(text, name, answers.column)
    return replace(contents, encoding=encoding, left_out=[*contents.left_out, *others])


def _from_path(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            if os.fstat(file.fileno()).st_size > limits.MAX_BYTES:
                raise limits.too_large()
            return file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        # Pasted text that was passed in place of a path must not end up in a log.
        name = "The path" if "\n" in str(path) or len(str(path)) > 500 else str(path)
        raise UnreadableFile("cannot_open", f"{name} cannot be read: {error.strerror}.") from None


def _why_unusable(text: str) -> Skip | None:
    if len(text) > validation.MAX_TEXT:
        return "too_long"
    return "blank" if _is_blank(text) else None


def _is_blank(text: str) -> bool:
    try:
        validation.text(text)
    except InvalidInput:
        return True
    return False


def _dated(contents: Contents, orders: Orders, now: datetime) -> Reading:
    left_out = [tidy(name)[:_LONGEST_NAME] for name in dict.fromkeys(contents.left_out)]
    reading = Reading(contents.shape, contents.warnings, contents.encoding, left_out)
    if contents.encoding:
        message = f"The file was read as {contents.encoding}. If its text looks wrong, name another encoding."
        reading.warnings.append(Caution("encoding", message))
    undated = []
    for entry in contents.entries:
        if entry.skip:
            text = "" if entry.skip == "other_person" else entry.text
            reading.rows.append(ImportRow(entry.row, entry.skip, text))
            continue
        learned = dates.learned_at(entry.learned, orders.of(entry.learned)) if entry.learned else None
        if learned is None and not dates.means_no_date(entry.learned):
            undated.append(entry.row)
        expires = _expiry(entry, orders.of(entry.expires), contents.unit)
        category = _cut(entry.category, validation.MAX_NAME) or DEFAULT_CATEGORY
        label = _cut(entry.source, validation.MAX_LABEL)
        expired = expires is not None and expires <= now
        reading.rows.append(
            ImportRow(
                entry.row, "expired" if expired else "added", entry.text, category, label, learned, expires
            )
        )
        if not expired:
            url = entry.url if len(entry.url) <= validation.MAX_URL else ""
            reading.items.append(
                ImportedMemory(
                    text=entry.text,
                    category=category,
                    source=Source(label=label, at=learned, url=url or None),
                    expires_at=expires,
                    scope=entry.scope,
                    lifetime=entry.lifetime,
                    key=_cut(entry.key, validation.MAX_NAME) or None,
                    earlier=entry.earlier,
                    pinned=says_yes(entry.pinned),
                    metadata=entry.metadata,
                    only_agent=_cut(entry.only_agent, validation.MAX_NAME),
                    only_channel=_cut(entry.only_channel, validation.MAX_NAME),
                    only_conversation=_cut(entry.only_conversation, validation.MAX_NAME),
                )
            )
    if undated:
        where = f"{contents.unit} {undated[0]}" + (f" and {len(undated) - 1:,} more" if undated[1:] else "")
        reading.warnings.append(Caution("undated", f"{where}: the date cannot be read, so today's is used."))
    if kept := sum(any((i.only_agent, i.only_channel, i.only_conversation)) for i in reading.items):
        message = "Memories that were kept to one agent, channel or conversation keep that limit"
        reading.warnings.append(Caution("restricted", f"{message} ({kept:,} in the file)."))
    # Its names mean nothing here, so keeping to another product's limit would hide them from every agent.
    if freed := sum(entry.limited and not entry.skip for entry in contents.entries):
        message = "Memories filed under one agent, run or session are imported for every agent to recall"
        reading.warnings.append(Caution("unrestricted", f"{message} ({freed:,} in the file)."))
    if left_out:
        named, more = ", ".join(left_out[:_NAMES_IN_A_MESSAGE]), len(left_out) - _NAMES_IN_A_MESSAGE
        message = f"These hold text that is not imported: {named}" + (
            f" and {more:,} more." if more > 0 else "."
        )
        reading.warnings.append(Caution("left_out", message))
    return reading


def _expiry(entry: Entry, order: DateOrder, unit: str) -> datetime | None:
    """Unlike a bad date of learning, a bad expiry is refused: the fact would outlive its time."""
    if dates.means_no_expiry(entry.expires):
        return None
    if (expires := dates.expires_at(entry.expires, order)) is None:
        message = (
            f"{unit} {entry.row}: the expiry {entry.expires[:30]!r} is not a date. Write it as 2026-12-31."
        )
        raise UnreadableFile("bad_date", message, entry.row)
    return expires


def _cut(label: str, limit: int) -> str:
    return "" if not label or _is_blank(label[:limit]) else label[:limit]
