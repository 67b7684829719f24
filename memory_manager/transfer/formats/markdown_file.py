"""Markdown for reading. A memory's text is escaped, so it can make no link, image, heading or HTML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from memory_manager.domain.types import Dossier, Memory
from memory_manager.transfer.entries import Contents, Entry, collect, restrictions

_MARK = "<!-- reflex-memory-manager export, version 1 -->"
_DETAILS = {"Source": "source", "Link": "url", "Learned": "learned", "Expires": "expires"}
_ONLY = {
    "Only for agent": "only_agent",
    "Only in channel": "only_channel",
    "Only in conversation": "only_conversation",
}
_DETAILS |= _ONLY | {"Pinned": "pinned"}
_DETAIL = re.compile(rf"\s+[-*]\s({'|'.join(_DETAILS)}):\s(.*)")
_SYNTAX = re.compile(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[-+#=]|#$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&#(\d{1,4});|<br>")


def write(dossiers: Iterable[Dossier]) -> Iterator[str]:
    sections = defaultdict(list)
    for dossier in dossiers:
        sections[dossier.memory.category].append(_item(dossier.memory))
    yield f"# Memories\n\n{_MARK}\n"
    for category in sorted(sections, key=str.casefold):
        yield f"\n## {_escape(category)}\n\n"
        yield from sections[category]


def is_ours(text: str) -> bool:
    return _MARK in text[:200] and text.lstrip().startswith(("#", _MARK))


def read(lines: list[str]) -> Contents:
    return Contents("memory-manager", collect(_entries(lines)))


def _item(memory: Memory) -> str:
    source, expiry = memory.source, memory.expires_at
    details = {
        "Source": _escape(source.label),
        "Link": _escape(source.url or ""),
        "Learned": f"{source.at:%Y-%m-%d %H:%M} UTC" if source.at else "",
        "Expires": f"{expiry:%Y-%m-%d %H:%M} UTC" if expiry else "",
        **dict(zip(_ONLY, map(_escape, restrictions(memory)), strict=True)),
        "Pinned": "yes" if memory.pinned else "",
    }
    lines = [f"- {_escape(memory.text)}", *(f"  - {name}: {said}" for name, said in details.items() if said)]
    return "\n".join(lines) + "\n"


def _escape(text: str) -> str:
    text = _LIST_NUMBER.sub(r"\1\\\2", _SYNTAX.sub(r"\\\g<0>", text))
    return _CONTROL.sub(lambda control: "<br>" if control[0] == "\n" else f"&#{ord(control[0])};", text)


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: found[1] or (chr(int(found[2])) if found[2] else "\n"), text.strip())


def _entries(lines: list[str]) -> Iterator[Entry]:
    category = ""
    entry = None
    for row, line in enumerate(lines, 1):
        if entry and (detail := _DETAIL.fullmatch(line)):
            setattr(entry, _DETAILS[detail[1]], _unescape(detail[2]))
        elif line.startswith(("## ", "##\xa0")):
            category = _unescape(line[3:])
        elif line.strip() not in ("", _MARK) and not line.startswith(("# ", "#\xa0")):
            entry = Entry(row, _unescape(re.sub(r"^\s*[-*]\s", "", line)), category)
            yield entry
