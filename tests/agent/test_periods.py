from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from memory_manager.agent.understanding.periods import period_in


def test_a_day_is_a_calendar_day_when_the_clocks_change():
    period, _ = period_in("yesterday", datetime(2026, 3, 30, 0, 30, tzinfo=ZoneInfo("Europe/Lisbon")))
    assert [moment.astimezone(UTC).isoformat() for moment in period] == [
        "2026-03-29T00:00:00+00:00",
        "2026-03-29T23:00:00+00:00",
    ]


@pytest.mark.parametrize(
    "words",
    [
        "on 31 February",
        "about May",
        "on 2026-13-01",
        "on 1 May 0000",
        "to market",
        "on 0001-01-01",
        "on 9999-12-30",
        "since 1 May 2030 before 2020-05-02",
    ],
)
def test_what_only_looks_like_a_date_names_no_period(words):
    assert period_in(words, datetime(2026, 3, 2, tzinfo=UTC)) == (None, words)
