import gzip
import io
import json
import zipfile

import pytest

from memory_manager.transfer import UnreadableFile, limits
from tests.transfer.files import SAMPLES, reading, skipped, texts


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def reason(content, name=""):
    with pytest.raises(UnreadableFile) as refused:
        reading(content, name)
    assert "secret" not in str(refused.value)
    return refused.value.reason


REFUSED = {
    "nothing": (b"", "empty"),
    "only a mark and spaces": (" \r\n".encode("utf-16"), "empty"),
    "json cut short": ('{"results": [{"memory": "secret"}, {"mem', "damaged"),
    "one bad json line": ('{"text": "secret"}\n{"text": secret}\n', "damaged"),
    "a zip cut short": ((SAMPLES / "openmemory.zip").read_bytes()[:300], "damaged"),
    "a gzip cut short": (gzip.compress(b"secret" * 99)[:-9], "damaged"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "unsupported"),
    "random bytes": (bytes(range(256)) * 4, "unsupported"),
    "a web page": ("<!DOCTYPE html><p>secret", "unsupported"),
    "other json": ('{"name": "secret", "version": "1.0"}', "unsupported"),
    "yaml": ("memories:\n  - text: secret\n    deleted: true\n", "unsupported"),
    "a chat": ('[{"role": "user", "content": "secret"}]', "unsupported"),
    "chatgpt's data export": (
        zipped({"conversations.json": "[]", "a.json": "{}", "b.json": "{}"}),
        "unsupported",
    ),
    "a zip in a zip": (zipped({"memories.txt": zipped({"a.txt": "secret"})}), "unsupported"),
    "unbounded compression": (zipped({"a.txt": "secret"}, zipfile.ZIP_BZIP2), "unsupported"),
    "a workbook": (zipped({"xl/workbook.xml": ""}), "spreadsheet"),
    "a later export": ('{"format": "reflex-memory-manager", "version": 2, "memories": []}', "newer_version"),
    "a spoilt export": ('{"format": "reflex-memory-manager", "version": 1, "memories": [7]}', "damaged"),
    "nesting past the limit": ("[" * 65 + '"secret"' + "]" * 65, "too_deep"),
    "json5 nested past the limit": ("[[/**/" + "[" * 100_000, "too_deep"),
    "a backslash that json5 would drop": (r'[{"pinned": true, "text": "C:\data secret"}]', "damaged"),
    "nesting past the stack": ("[" * 100_000, "too_deep"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_file_that_is_not_memories_is_refused_without_quoting_it(kind):
    content, expected = REFUSED[kind]
    assert reason(content) == expected


def test_nesting_at_the_limit_is_read():
    assert texts("[" * 64 + '"A"' + "]" * 64) == ["A"]


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    assert reason(tmp_path / "none.json") == reason(tmp_path) == "cannot_open"


def test_size_is_limited_before_and_after_unzipping(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000)
    fits, over = b"a" * 1_000, b"a" * 1_001
    (tmp_path / "over.txt").write_bytes(over)
    assert texts(gzip.compress(fits)) == texts(zipped({"a.txt": fits})) == [fits.decode()]
    for content in (over, tmp_path / "over.txt", gzip.compress(over), zipped({"a.txt": over})):
        assert reason(content) == "too_large"
    assert reason(zipped({"memories.jsonl.gz": gzip.compress(over)})) == "too_large"


@pytest.mark.parametrize(
    "write",
    [
        "\n".join,
        json.dumps,
        lambda facts: "text,category\n" + "".join(f"{fact},A\n" for fact in facts),
        lambda facts: "\n".join(json.dumps({"text": fact}) for fact in facts),
        lambda facts: json.dumps({"name": "", "observations": facts}),
    ],
)
def test_rows_are_limited_in_every_shape(monkeypatch, write):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert texts(write(list("ABC"))) == list("ABC")
    assert reason(write(list("ABCD"))) == "too_many_rows"


def test_a_row_that_cannot_be_a_memory_is_reported_and_the_rest_are_read():
    content = json.dumps(["A\0", " \u200b", "x" * 20_001, None, {"text": None}, "B\ud800"])
    assert texts(content) == ["A", "B\ufffd"]
    assert skipped(content) == [(2, "blank"), (3, "too_long"), (4, "blank"), (5, "blank")]
