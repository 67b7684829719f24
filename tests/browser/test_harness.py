"""The harness's own checks can fail."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.harness import add_latency, assert_accessible, assert_no_sideways_scroll, forge, sign_in


def test_a_forged_event_reaches_the_server_after_the_added_latency(visit):
    page = visit("/test/who", user="%")
    expect(page.locator("output")).to_have_text("%")
    sign_in(page, "dana")
    expect(page.locator("output")).to_have_text("dana")
    add_latency(page, 300)
    started = time.monotonic()
    forge(page, "login", "switch", form={"person": "sam"})
    expect(page.locator("output")).to_have_text("sam")
    assert time.monotonic() - started >= 0.3


def test_a_broken_page_fails_every_check(visit):
    page = visit("/test/who", width=360)
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    with page.context.expect_event("weberror"):
        page.evaluate(
            """() => {
                const nameless = '<button style="width: 900px; height: 30px"></button>';
                document.body.insertAdjacentHTML("beforeend", nameless);
                setTimeout(() => { throw new Error("broken") });
            }"""
        )
    with pytest.raises(AssertionError, match="button-name"):
        assert_accessible(page)
    with pytest.raises(AssertionError, match="HTML"):
        assert_no_sideways_scroll(page)
    assert "broken" in visit.problems.pop()
