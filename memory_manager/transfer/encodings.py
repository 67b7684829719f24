"""From bytes to text. chardet names the encoding, unless the caller does."""

import codecs
import re

import chardet

from memory_manager.domain.errors import InvalidInput
from memory_manager.transfer.archives import spreadsheet
from memory_manager.transfer.errors import ImportQuestion, UnreadableFile

ASK = "?"
"""As `encoding`, raises the question. It is how the panel lets a person overrule a guess."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = (f"windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256))
_LEGACY = (*_WINDOWS, "macintosh", "cp932", "gb18030", "big5", "cp949")
# chardet takes some short Western tables for Greek, so Greek is only offered as a choice.
_DETECTED = {*_UNICODE, *_LEGACY} - {"windows-1253"}
_NOT_TEXT = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"SQLite format 3", b"{\\rtf", b"PK\x03\x04")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that is not Unicode."""
    if data.startswith(_OLD_OFFICE):
        raise spreadsheet()
    if encoding == ASK:
        raise _question(data)
    data = data.removeprefix(codecs.BOM_UTF8)
    name = encoding or _detected(data)
    try:
        head = data[:4096].decode(name, "replace").rstrip("\0")
        if data.startswith(_NOT_TEXT) or len(_CONTROL.findall(head)) > max(8, len(head) // 20):
            raise UnreadableFile("unsupported", "This is not a text, CSV, JSON or zip file.")
        text = data.decode(name)
    except UnreadableFile:
        raise
    except UnicodeError:
        damaged = UnreadableFile("damaged", f"The file is not valid {name}.")
        raise (damaged if encoding else _question(data)) from None
    except (LookupError, ValueError):
        raise InvalidInput(f"There is no text encoding called {name!r}.") from None
    return text, None if text.isascii() or codecs.lookup(name).name.startswith("utf") else name


def _detected(data: bytes) -> str:
    ranked = chardet.detect_all(data, True, max_bytes=len(data) + 1, include_encodings=_DETECTED)
    # A short text scores much alike in several code pages. Of those, Windows-1252 is by far the commonest.
    close = [found["encoding"] for found in ranked if found["confidence"] * 2 >= ranked[0]["confidence"]]
    # chardet names none for text with terminal colours, or that starts like a binary format: "BMW driver".
    return "windows-1252" if "Windows-1252" in close else (close[0] or "utf-8").lower()


def _question(data: bytes) -> ImportQuestion:
    """Each choice shows how it would read the first line that is not ASCII."""
    place = odd.start() if (odd := re.search(rb"[\x80-\xff]", data)) else 0
    line = re.split(rb"[\r\n]", data[max(0, place - 20) : place])[-1] + data[place : place + 200]
    readings = {name: re.split(r"[\r\n]", line.decode(name, "replace"))[0][:60] for name in _LEGACY}
    whole = {name: reading for name, reading in readings.items() if "\ufffd" not in reading}
    return ImportQuestion("encoding", "The file's encoding is not clear.", whole or readings)
