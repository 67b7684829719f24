import csv
import io
import json
from contextlib import suppress
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from memory_manager import Dossier, Memory, Source
from memory_manager.domain import validation
from memory_manager.transfer import ImportQuestion, UnreadableFile
from memory_manager.transfer.formats import csv_file, json_file, markdown_file
from tests.transfer.files import NOW, SAMPLES, noon, reading, texts

SYNTAX = [
    *"\"',;|\t\r\n#*-=+@[]{}<>\\`&_ \xa0\x1b\u2028",
    "```",
    "\n```\n",
    "<br>",
    "&#10;",
    "1. ",
    "text",
    "sep=;",
]
KEYS = [
    *(
        "text",
        "memory",
        "results",
        "memories",
        "user",
        "user_id",
        "state",
        "source",
        "metadata",
        "created_at",
    ),
    *(
        "expires",
        "categories",
        "category_ids",
        "apps",
        "app_id",
        "entities",
        "relations",
        "observations",
        "name",
    ),
    *("relationType", "conversations_memory", "project_memories", "next", "count", "key", "value", "history"),
    *("users", "dana", "0", "columns", "data", "id", "supersedes"),
    *("memory_files", "path", "content", "agents", "blocks", "block_ids", "label", "limit"),
]
pieces = st.lists(
    st.sampled_from(SYNTAX) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=4),
    max_size=8,
)
stored_text = st.builds(
    lambda before, after: ("".join(before) + "x" + "".join(after)).strip(), pieces, pieces
)
sentences = st.from_regex(r"[A-Z][a-zé]{2,8} [a-z,;\"']{1,8} [a-zü]{2,8}", fullmatch=True)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=12,
)


def is_read_or_refused(content, name=""):
    """Whatever is read is something that the store will take."""
    with suppress(UnreadableFile, ImportQuestion):
        for item in reading(content, name).items:
            assert validation.text(item.text) == item.text.strip()
            validation.category(item.category)
            validation.source(item.source, 0)
            validation.optional_moment(item.expires_at, "expires_at")


@given(st.lists(st.tuples(stored_text, stored_text, stored_text), min_size=1, max_size=3))
def test_any_memory_survives_every_export_format_exactly(facts):
    dossiers = [
        Dossier(
            memory=Memory(
                id="1",
                version=1,
                text=text,
                category=category,
                source=Source(label=label, at=NOW),
                owner="leo",
                created_at=NOW,
            ),
            history=[],
            usages=[],
        )
        for text, category, label in facts
    ]
    for written in (
        json_file.write(dossiers, "leo", "default", NOW),
        csv_file.write(dossiers),
        markdown_file.write(dossiers),
    ):
        items = reading("".join(written)).items
        assert sorted((item.text, item.category, item.source.label) for item in items) == sorted(facts)


@given(
    st.lists(sentences, min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.permutations(["Text", "category", "extra"]),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_table_that_a_spreadsheet_writes_is_read(facts, separator, columns, quoting, encoding):
    facts = [fact.replace("éé", "e").replace("üü", "u") for fact in facts]
    table = io.StringIO()
    writer = csv.DictWriter(table, columns, delimiter=separator, quoting=quoting)
    writer.writeheader()
    writer.writerows({"Text": fact, "category": "A", "extra": fact} for fact in facts)
    assert texts(table.getvalue().encode(encoding)) == facts


@given(
    st.dates(date(1970, 1, 1), date(2069, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%Y%m%d"]),
)
def test_any_day_is_read_back(day, pattern):
    [item] = reading(f"text;date\nA;{day:{pattern}}", date_order="dmy").items
    assert item.source.at == noon(day.year, day.month, day.day)


@settings(max_examples=300)
@given(
    st.sampled_from(sorted([*SAMPLES.iterdir(), *(SAMPLES.parent / "notes").iterdir()])),
    st.integers(0, 800),
    st.integers(0, 40),
    st.binary(max_size=4) | st.sampled_from(SYNTAX).map(str.encode),
)
def test_a_spoilt_sample_never_crashes(sample, start, length, inserted):
    content = sample.read_bytes()
    start %= len(content)
    is_read_or_refused(content[:start] + inserted + content[start + length :], sample.name)


@settings(max_examples=200)
@given(json_values)
def test_no_json_crashes(value):
    is_read_or_refused(json.dumps([value]))
    is_read_or_refused(json.dumps({"format": json_file.FORMAT, "version": 1, "memories": [value]}))


@settings(max_examples=200)
@given(pieces.map("".join), st.text("0123456789/-.:+, TZeMarchPM", max_size=24))
def test_no_text_or_date_crashes(text, when):
    is_read_or_refused(text)
    is_read_or_refused(text, "a.csv")
    is_read_or_refused(json.dumps([{"text": "A", "date": when, "expires": when}]))
