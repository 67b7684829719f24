"""How much an import may bring."""

from memory_manager.transfer.errors import UnreadableFile

MAX_BYTES = 256 * 2**20
"""For a file as it comes, and again once it is unzipped."""
MAX_ROWS = 500_000
MAX_SHEET_COLUMNS = 100
MAX_DEPTH = 64
MAX_JSON_CONTAINERS = 5_000_000
MAX_JSON_VALUES = 30_000_000


def too_large(what: str = "The file") -> UnreadableFile:
    return UnreadableFile("too_large", f"{what} is over the limit of {MAX_BYTES // 2**20} MB. Split it.")


def too_many_rows() -> UnreadableFile:
    return UnreadableFile("too_many_rows", f"The file is over the limit of {MAX_ROWS:,} rows. Split it.")


def too_deep() -> UnreadableFile:
    return UnreadableFile("too_deep", f"The JSON is nested past the limit of {MAX_DEPTH} levels.")
