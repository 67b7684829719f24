from datetime import UTC, datetime

import pytest

from memory_manager import InvalidInput
from memory_manager.transfer import ImportQuestion, UnreadableFile
from tests.transfer.files import noon, reading, texts

AFTERNOON = datetime(2026, 3, 4, 15, 30, tzinfo=UTC)


def table(*dates, column="date"):
    return f"text\t{column}\n" + "".join(f"Fact {number}\t{when}\n" for number, when in enumerate(dates))


def learned(*dates, **answers):
    return [item.source.at for item in reading(table(*dates), **answers).items]


@pytest.mark.parametrize(
    "spelled",
    [
        *(
            "2026-03-04",
            "2026/3/4",
            "2026.03.04",
            "20260304",
            "46085",
            "04.03.2026",
            "4.3.26",
            "2026年3月4日",
        ),
        *("4 March 2026", "March 4th, 2026", "04-Mar-26", "Wed, 4 Mar 2026", "4. März 2026", "4 mars 2026"),
        *("4 de marzo de 2026", "２０２６－０３－０４", "٢٠٢٦/٠٣/٠٤", "2026‑03‑04", "2026-Mar-04"),
    ],
)
def test_a_day_in_any_spelling(spelled):
    assert learned(spelled) == [noon(2026, 3, 4)]


@pytest.mark.parametrize(
    "spelled",
    [
        *("2026-03-04T15:30:00Z", "2026-03-04 15:30", "2026-03-04T21:00:00+0530", "2026-03-04 15:30:00 UTC"),
        *("1772638200", "1772638200000", "1772638200000000000", "46085.6458333", "46085,6458333"),
        *("Mar 4, 2026 3:30 PM", "Mar 4, 2026, 3:30\u202fPM", "04.03.2026, 15:30", "2026-03-04 10:30 EST"),
        *("Wed Mar 04 2026 16:30:00 GMT+0100 (Central European Time)", "Wed, 04 Mar 2026 15:30:00 GMT"),
    ],
)
def test_a_moment_in_any_spelling(spelled):
    assert learned(spelled) == [AFTERNOON]


def test_an_ambiguous_date_names_its_line_and_the_option():
    with pytest.raises(ImportQuestion, match=r"Line 3: 03/04/2026 .* date_order= to one of: dmy, mdy"):
        learned("05/05/2026", "03/04/2026")
    assert learned("03/04/2026", date_order="dmy") == [noon(2026, 4, 3)]
    assert learned("03/04/2026", date_order="mdy") == [noon(2026, 3, 4)]


def test_a_short_year_that_may_come_first_is_asked_about():
    for dates in (["26-03-04"], ["26/03/21", "26/04/28"]):
        with pytest.raises(ImportQuestion, match=r"Line 2: .* the year first.* one of: dmy, ymd"):
            learned(*dates)
    assert learned("26-03-04", "2026-03-05", date_order="ymd") == [noon(2026, 3, 4), noon(2026, 3, 5)]
    assert learned("26-03-04", date_order="dmy") == [noon(2004, 3, 26)]
    assert learned("25/03/26", "25/04/25") == [noon(2026, 3, 25), noon(2025, 4, 25)]
    with pytest.raises(UnreadableFile, match="Line 3: 03/04/2026 does not fit"):
        learned("26-03-04", "03/04/2026", date_order="ymd")


def test_any_other_date_in_the_file_settles_the_order():
    assert learned("03/04/2026", "13/04/2026")[0] == noon(2026, 4, 3)
    assert reading("text,date,expires\nA,03/04/2026,12/31/2099").items[0].source.at == noon(2026, 3, 4)


def test_dates_that_contradict_each_other_or_the_option_are_refused():
    with pytest.raises(UnreadableFile, match=r"Line 2 puts the day first .* line 3 the month"):
        learned("13/04/2026", "04/13/2026")
    with pytest.raises(UnreadableFile, match="Line 2: 13/04/2026 does not fit"):
        learned("13/04/2026", date_order="mdy")
    with pytest.raises(InvalidInput, match="date_order must be one of"):
        learned("2026-01-01", date_order="dym")


@pytest.mark.parametrize("spelled", ["last week", "31/02/2026", "March 4", "12", "2026-13-01", "9" * 40])
def test_a_date_that_cannot_be_read_is_a_warning_and_such_an_expiry_a_refusal(spelled):
    found = reading(table("n/a", spelled))
    assert [item.source.at for item in found.items] == [None, None]
    assert [(warning.kind, warning.message[:7]) for warning in found.warnings] == [("undated", "Line 3:")]
    with pytest.raises(UnreadableFile, match="Line 3: the expiry"):
        reading(table("never", spelled, column="expires"))


@pytest.mark.parametrize(
    "text",
    [
        "Zoë’s “café” – 5 € …",
        "Größe: 3 m², 20 °C",
        "À São João, não é ação",
        "¿Qué año? ¡Sí!",
        "Œuvre créée « à l’été »",
        "Hääyö på Åland",
    ],
)
def test_western_text_in_windows_1252_needs_no_option(text):
    assert texts(text.encode("cp1252")) == [text]


DETECTED = [
    ("Любит чай", "windows-1251"),
    ("紅茶が好きです", "cp932"),
    ("喜欢喝茶", "gb18030"),
    ("홍차를 좋아한다", "cp949"),
    ("يفضل الشاي", "windows-1256"),
    ("Mieszka w Białymstoku", "windows-1250"),
    ("Lives in São Paulo", "windows-1252"),
]


@pytest.mark.parametrize(("text", "encoding"), DETECTED)
def test_a_legacy_encoding_is_read_and_named(text, encoding):
    found = reading(f"Likes tea\n{text}\n".encode(encoding))
    assert [item.text for item in found.items] == ["Likes tea", text]
    assert found.encoding == encoding
    assert [(warning.kind, encoding in warning.message) for warning in found.warnings] == [("encoding", True)]


@pytest.mark.parametrize(
    ("text", "encoding"), [*DETECTED, ("Zoë's café", "macintosh"), ("Τσάι", "windows-1253")]
)
def test_a_guess_is_never_silent_and_can_be_overruled(text, encoding):
    content = f"Likes tea\n{text}\n".encode(encoding)
    assert reading(content).encoding
    with pytest.raises(ImportQuestion, match="encoding=") as asked:
        reading(content, encoding="?")
    assert asked.value.choices[encoding] == text
    assert texts(content, encoding=encoding) == ["Likes tea", text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["Likes tea", "Любит чай", "BMW driver", "MZ is Zoë"])
def test_unicode_is_not_remarked_on(text, encoding):
    found = reading(text.encode(encoding))
    assert ([item.text for item in found.items], found.encoding, found.warnings) == ([text], None, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("lines", [2_000, 30_000])
def test_an_accent_late_in_a_long_file_is_read(encoding, lines):
    assert texts(("Likes tea with milk\n" * lines + "Café au lait").encode(encoding))[-1] == "Café au lait"


def test_a_file_that_two_programs_wrote_is_asked_about_or_its_guess_is_named():
    with pytest.raises(ImportQuestion, match="encoding="):
        reading("Zoë\n".encode() + "Café\n".encode("cp1252"))
    assert reading("Zoë\n".encode() + "Café au lait\n".encode("cp1252")).encoding


@pytest.mark.parametrize("encoding", ["klingon", "zip", "utf-8"])
def test_a_wrong_encoding_is_an_error(encoding):
    with pytest.raises(InvalidInput, match=encoding):
        reading(b"Caf\xe9", encoding=encoding)


def test_dotted_and_slashed_dates_are_settled_apart():
    march_4, march_25, april_3 = noon(2026, 3, 4), noon(2026, 3, 25), noon(2026, 4, 3)
    assert learned("04.03.2026", "25.03.2026", "03/04/2026", "03/25/2026") == [march_4, march_25] * 2
    assert learned("04.03.2026", "03/04/2026", date_order="mdy") == [march_4, march_4]
    assert learned("04.03.2026", date_order="mdy") == [april_3]
    with pytest.raises(ImportQuestion, match="Line 3: 03/04/2026"):
        learned("25.03.2026", "03/04/2026")


def test_a_dotted_date_among_american_ones_is_asked_about():
    with pytest.raises(ImportQuestion, match=r"Line 2: 04\.03\.2026"):
        learned("04.03.2026", "03/25/2026")
    assert learned("04.03.2026", "03/25/2026", date_order="dmy") == [noon(2026, 3, 4), noon(2026, 3, 25)]
    assert learned("04.03.2026", "03/25/2026", date_order="mdy") == [noon(2026, 4, 3), noon(2026, 3, 25)]


def test_other_clocks_and_languages():
    assert learned("4.3.2026 15.30", "2026-03-04 15h30") == [AFTERNOON] * 2
    assert learned("4 maart 2026", "4 de março de 2026") == [noon(2026, 3, 4)] * 2


@pytest.mark.parametrize("spelled", ["99-03-04", "2026-31-03", "2026-03-04 12", "1.2.3"])
def test_dateutil_is_not_left_to_make_digits_fit(spelled):
    assert learned(spelled) == [None]
