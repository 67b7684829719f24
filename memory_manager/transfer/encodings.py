"""From bytes to text. A legacy encoding is taken for Windows-1252 only when the result reads as such."""

import codecs
import re

from memory_manager.domain.errors import InvalidInput
from memory_manager.transfer.archives import spreadsheet
from memory_manager.transfer.errors import ImportQuestion, UnreadableFile

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = (
    "windows-1252",
    "macintosh",
    "windows-1250",
    "windows-1251",
    "windows-1253",
    "windows-1254",
    "windows-1255",
    "windows-1256",
    "cp932",
    "gb18030",
    "big5",
    "cp949",
)
_NOT_TEXT = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"SQLite format 3", b"{\\rtf", b"PK\x03\x04")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SAMPLED = 4096
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NON_ASCII_LINE = re.compile(rb"(?<![^\r\n])[^\r\n\x80-\xff]*+[\x80-\xff][^\r\n]*+")
# Other encodings, read as Windows-1252, give long accented runs, or capitals and symbols inside words.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{4}|[^\x00-\x7f\xa0…–—•“”‘’«»]{5}|[a-zß-ÿ][À-ÖØ-ÞŠŽŒŸ]|[^\W\d][‘‚„†‡‰‹¤¦¨¬¯¸]|[ƒˆ˜\ufffd]"
    r"|[^\W\d][¡-©«¬®-³¶¹»-¿][^\W\d]|(?<![^\W\d])[À-ÿ]{3}(?![^\W\d])"
)


def decode(data: bytes, encoding: str | None) -> str:
    if data.startswith(_OLD_OFFICE):
        raise spreadsheet()
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if known := marked or encoding or _unmarked_utf16(data[:_SAMPLED]):
        return _as(data, known)
    head = data[:_SAMPLED].rstrip(b"\0")
    if data.startswith(_NOT_TEXT) or len(_BINARY.findall(head)) > max(8, len(head) // 20):
        raise UnreadableFile("unsupported", "This is not a text, CSV, JSON or zip file.")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        # Line by line, because a file that two programs have appended to holds both encodings.
        return _NON_ASCII_LINE.sub(lambda line: _to_utf8(line[0]), data).decode()


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) < max(2, len(head) // 16) or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError:
        raise UnreadableFile("damaged", f"The file is not valid {encoding}.") from None
    except (LookupError, ValueError):
        raise InvalidInput(f"There is no text encoding called {encoding!r}.") from None


def _to_utf8(line: bytes) -> bytes:
    try:
        line.decode()
    except UnicodeDecodeError:
        western = line.decode("windows-1252", "replace")
        if _NOT_WESTERN.search(western):
            cause = "The file is neither UTF-8 nor, by its look, Windows-1252."
            raise ImportQuestion("encoding", cause, _readings(line)) from None
        return western.encode()
    return line


def _readings(line: bytes) -> dict[str, str]:
    """One line as each legacy encoding would read it, from just before its first odd byte."""
    start = max(0, next(place for place, byte in enumerate(line) if byte > 127) - 20)
    readings = {name: line[start : start + 200].decode(name, "replace")[:60] for name in _LEGACY}
    return {name: reading for name, reading in readings.items() if "\ufffd" not in reading} or readings
