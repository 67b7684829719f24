"""The panel across a restart, and on forked workers that share Redis."""

import redis
from playwright.sync_api import expect

from memory_manager import MemoryStore
from tests.browser.harness import row_of
from tests.browser.panel.steps import choose, press, start_editing
from tests.servers import redis_server


def test_an_edit_outlasts_a_restart_and_does_not_overwrite_blindly(start_app, visit, person, workspace_name):
    app = start_app()
    with MemoryStore(app.db) as store:
        mine = store.as_user(person, workspace_name)
        seats = mine.remember("Northfield Dental has 25 seats")
        page = visit("/test/panel", app=app)
        editor = start_editing(page, "Northfield", "Northfield Dental has 40 seats")
        app.server.stop()
        mine.edit(seats.id, "Northfield Dental has 32 seats")
        mine.remember("Learned while the server was down")
        app.start()
        expect(row_of(page, "server was down")).to_be_visible(timeout=20_000)
        expect(editor).to_have_value("Northfield Dental has 40 seats")
        editor.press("Enter")
        expect(row_of(page, "changed while you were editing")).to_contain_text("32 seats")
        editor.press("Enter")
        expect(editor).to_have_count(0)
        assert mine.get(seats.id).text == "Northfield Dental has 40 seats"

        editor = start_editing(page, "Northfield", "Northfield Dental has 41 seats")
        home = mine.remember("Lives in Leeds", category="About you")
        overview = visit("/test/panel", app=app)
        choose(overview, "Memory options", "Overview")
        expect(overview.locator(".mm-phrase-text")).to_have_text([home.text])
        choose(overview, "Lives in Leeds", "Correct")
        correction = overview.get_by_role("textbox", name="Memory text")
        correction.fill("Lives in York")
        app.server.stop()
        expect(page.get_by_role("status").filter(has_text="The connection was lost.")).to_be_attached()
        mine.remember("Learned during the second outage", pinned=True)
        app.start()
        expect(row_of(page, "second outage")).to_be_visible(timeout=20_000)
        editor.press("Enter")
        expect(editor).to_have_count(0)
        assert mine.get(seats.id).text == "Northfield Dental has 41 seats"
        expect(overview.locator(".mm-overview")).to_contain_text("second outage", timeout=20_000)
        correction.press("Enter")
        expect(correction).to_have_count(0)
        assert mine.get(home.id).text == "Lives in York"


def test_with_redis_and_forked_workers_all_works_and_no_memory_text_is_saved(
    start_app, visit, person, workspace_name
):
    with redis_server() as url:
        app = start_app(REFLEX_REDIS_URL=url, REFLEX_STATE_MANAGER_MODE="redis", GRANIAN_WORKERS="2")
        with MemoryStore(app.db) as store:
            mine = store.as_user(person, workspace_name)
            mine.remember_many(["Quillon Dental has 25 seats", "Zephyr Ltd is billed in GBP"])
            mine.recall("Quillon Dental seats", k=1, response_id="r1")
            page, other = visit("/test/replies", app=app), visit("/test/panel", app=app)
            panel = page.locator("#panel")
            press(page, "Relied on")
            start_editing(panel, "Quillon", "Quillon Dental has 40 seats").press("Enter")
            expect(row_of(other, "40 seats")).to_be_visible()
            expect(page.locator("#reply-r1")).to_contain_text("Changed since this reply")
            panel.get_by_role("searchbox").press_sequentially("billed", delay=20)
            expect(panel.get_by_role("button", name="All 1")).to_be_visible()
            press(panel, "Delete: Zephyr")
            expect(panel.get_by_role("button", name="Undo")).to_be_visible()
            choose(other, "Options: Quillon", "Show history")
            expect(row_of(other, "25 seats")).to_be_visible()

            with redis.Redis.from_url(url) as saved:
                states = b"".join(saved.get(key) or b"" for key in saved.scan_iter(_type="string"))
            assert b"PanelState" in states
            assert b"Quillon" not in states
            assert b"Zephyr" not in states

            press(page, "Log out")
            expect(panel).to_contain_text("Sign in to see")
            expect(page.get_by_text("Quillon")).to_have_count(0)
        app.server.stop()
    assert "Traceback" not in app.log()
