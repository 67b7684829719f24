"""From a zip or gzip to the one file in it that holds memories. Nothing is written to disk."""

import gzip
import io
import lzma
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple

from memory_manager.transfer import limits
from memory_manager.transfer.errors import UnreadableFile

_READABLE = {".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt", ".md", ".markdown", ".af", ".gz"}
_DOCUMENT_PARTS = {"content.xml", "Index/Document.iwa", "[Content_Types].xml"}
_EXCEL_PART = "xl/workbook.xml"
_MOST_MEMBERS = 50_000
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
# What zipfile and gzip raise for a cut, corrupt, encrypted or oddly compressed archive.
_BROKEN = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


class Workbook(NamedTuple):
    """An .xlsx file, all of whose parts together are within the limits."""

    data: bytes


class Unpacked(NamedTuple):
    data: bytes
    name: str
    others: list[str]
    """The archive's other text files."""


def unpack(data: bytes, name: str) -> Unpacked | Workbook:
    """The file to read: `data` itself unless it is an archive."""
    others: list[str] = []
    try:
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            if isinstance(inner := _from_zip(data), Workbook):
                return inner
            data, name, others = inner
        if data.startswith(b"\x1f\x8b"):
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as packed:
                data, name = packed.read(limits.MAX_BYTES + 1), name.removesuffix(".gz")
    except UnreadableFile:
        raise
    except (*_BROKEN, OverflowError):
        raise UnreadableFile("damaged", "The archive is damaged or needs a password.") from None
    if len(data) > limits.MAX_BYTES:
        raise limits.too_large("Unzipped, the file")
    return Unpacked(data, name, others)


def spreadsheet() -> UnreadableFile:
    message = "This kind of workbook or document cannot be read. Save it as .xlsx, CSV or plain text."
    return UnreadableFile("spreadsheet", message)


def _from_zip(data: bytes) -> Unpacked | Workbook:
    if data.count(_ZIP_DIRECTORY_ENTRY) > _MOST_MEMBERS:
        raise UnreadableFile("too_large", f"The archive is over the limit of {_MOST_MEMBERS:,} files.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = set(archive.namelist())
        if _EXCEL_PART in names:
            _check_size(archive.infolist())
            return Workbook(data)
        if names & _DOCUMENT_PARTS:
            raise spreadsheet()
        texts = [member for member in archive.infolist() if _is_text(member)]
        member = _choose([m for m in texts if PurePosixPath(m.filename).name != "conversations.json"])
        same = (member.filename, member.filename.replace("memories.json", "memories.jsonl.gz"))
        others = [other.filename for other in texts if other.file_size and other.filename not in same]
        _check_size([member])
        with archive.open(member) as packed:
            return Unpacked(packed.read(member.file_size + 1), member.filename, others)


def _check_size(members: list[zipfile.ZipInfo]) -> None:
    if sum(member.file_size for member in members) > limits.MAX_BYTES:
        raise limits.too_large("Unzipped, the file")
    # zipfile bounds what it inflates only for these two methods.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise UnreadableFile("unsupported", "The archive's compression is unusual. Unzip it first.")


def _is_text(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename)
    hidden = path.name.startswith(".") or "__MACOSX" in path.parts
    return not hidden and path.suffix.lower() in _READABLE


def _choose(members: list[zipfile.ZipInfo]) -> zipfile.ZipInfo:
    # OpenMemory saves the same rows twice, and only memories.json says whose they are.
    for candidates in (
        [member for member in members if PurePosixPath(member.filename).name.lower() == "memories.json"],
        [member for member in members if "memor" in member.filename.lower()],
        members,
    ):
        if len(candidates) == 1:
            return candidates[0]
    raise UnreadableFile(
        "unsupported",
        "The archive holds no single file of memories. Unzip it and import the file that lists them.",
    )
