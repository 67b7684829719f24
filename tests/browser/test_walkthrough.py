"""The app in docs/walkthrough.md, built as it is printed and used as its last steps say."""

import os
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from memory_manager import MemoryStore
from memory_manager.demo.hosting.build import Site, build
from tests.browser.harness import RunningApp, assert_no_sideways_scroll, row_of
from tests.docs.pages import ROOT, program_in


@pytest.fixture
def app(tmp_path, monkeypatch):
    source, db = tmp_path / "source", str(tmp_path / "memory.db")
    source.mkdir()
    (source / "walkthrough_app.py").write_text(program_in("docs/walkthrough.md"), encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, [source, ROOT, ROOT / "components"])))
    monkeypatch.setenv("MEMORY_DB", db)
    site = Site(name="walkthrough", module="walkthrough_app", sources=(source,))
    running = RunningApp(build(site), tmp_path, db)
    yield running
    running.close()


def test_the_chat_learns_recalls_regenerates_and_undoes(app, visit):
    # At any hour, one of these is on another date than UTC.
    zone = "Pacific/Kiritimati" if datetime.now(ZoneInfo("UTC")).hour >= 11 else "Pacific/Pago_Pago"
    page = visit("/", app=app, timezone_id=zone)
    turns, panel = page.get_by_role("article"), page.get_by_role("complementary")

    def say(message):
        page.get_by_label("Message", exact=True).fill(message)
        page.keyboard.press("Enter")

    say("I live in Lisbon")
    expect(turns.last).to_contain_text("Memory saved", timeout=30_000)
    expect(row_of(panel, "I live in Lisbon")).to_be_visible()

    page.get_by_role("button", name="New chat").click()
    expect(turns).to_have_count(0)
    say("Where do I live?")
    expect(turns.last).to_contain_text("I was told: I live in Lisbon")
    turns.last.get_by_role("button", name="Relied on 1 memory").click()
    turns.last.get_by_role("button", name="Remove").click()
    turns.last.get_by_role("button", name="Regenerate").click()
    expect(turns).to_have_count(2)
    expect(turns.last).to_contain_text("I was told: nothing")

    say("I moved to Porto")
    expect(turns.last).to_contain_text("Memory updated")
    expect(row_of(panel, "Porto")).to_be_visible()
    turns.last.get_by_role("button", name="Undo").click()
    expect(row_of(panel, "I live in Lisbon")).to_be_visible()

    tomorrow = datetime.now(ZoneInfo(zone)) + timedelta(days=1)
    say("Remember that my interview is tomorrow")
    expect(row_of(panel, "interview")).to_contain_text(f"{tomorrow.day} {tomorrow:%B}")
    page.set_viewport_size({"width": 360, "height": 800})
    assert_no_sideways_scroll(page)

    with MemoryStore(app.db) as store:
        assert sorted(chat.status for chat in store.as_user("dana").conversations()) == ["active", "idle"]
    assert "Traceback" not in app.log()
