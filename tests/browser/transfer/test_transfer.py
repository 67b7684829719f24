import base64
import json

import redis
from playwright.sync_api import expect

from memory_manager import MemoryStore
from memory_manager.transfer import import_memories
from tests.browser.harness import (
    add_latency,
    assert_accessible,
    assert_no_sideways_scroll,
    forge,
    received,
    settle,
    sign_in,
    tab_to,
)
from tests.browser.harness.rows import row_of
from tests.browser.transfer.steps import expect_step, open_view, paste, press, title, upload
from tests.cli.mcp_client import command, connected
from tests.servers import redis_server
from tests.transfer.files import SAMPLES


def texts(memories):
    return sorted(memory.text for memory in memories.browse().items)


def padded(*facts):
    """A file of several parts, each fact in another one."""
    return json.dumps([{"text": fact, "unused": "x" * 700_000} for fact in facts]).encode()


def test_a_file_is_previewed_imported_shown_and_undone_later(visit, mine):
    mine.remember("Prefers tea to coffee")
    page = visit("/test/panel", width=360)
    open_view(page, "Import memories")
    upload(page, SAMPLES / "openmemory.zip")
    expect_step(page, "1 memory is ready to import")
    expect(page.get_by_role("list", name="Memories to import")).to_contain_text("Zoë's review is on Fridays")
    page.get_by_text("Deleted in the file").click()
    expect(page.get_by_text("Door code is 4411")).to_be_visible()
    expect(page.get_by_text("Already remembered")).to_be_visible()
    assert_accessible(page, "[data-mm-part=import]")
    assert_no_sideways_scroll(page)
    assert mine.count() == 1

    press(page, "Import 1 memory")
    expect_step(page, "Imported 1 memory")
    press(page, "View memories")
    expect(row_of(page, "Zoë's review")).to_contain_text("OpenMemory: editor")

    open_view(page, "Import memories")
    page.get_by_role("button", name="Undo: 1 memory").click()
    press(page.get_by_role("alertdialog"), "Undo import")
    expect_step(page, "Import undone. 1 memory was removed.")
    assert texts(mine) == ["Prefers tea to coffee"]


def test_by_keyboard_a_paste_is_asked_whose_and_which_date_order(visit, mine):
    page = visit("/test/transfer")
    tab_to(page.get_by_role("textbox", name="Or paste them"))
    page.keyboard.insert_text("text,user,date\nLikes tea,al,03/04/2026\nLikes coffee,bo,03/04/2026")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="al Likes tea")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Day first 3 Apr")).to_be_focused()
    expect(page.locator("[data-mm-part=import] :checked")).to_have_count(0)
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect_step(page, "1 memory is ready")
    expect(title(page)).to_be_focused()
    tab_to(page.get_by_role("button", name="Import 1 memory"))
    page.keyboard.press("Enter")
    expect_step(page, "Imported 1 memory")
    [memory] = mine.browse().items
    assert (memory.text, memory.source.at.month) == ("Likes coffee", 4)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_step(page, "Import undone")
    assert mine.count() == 0


def test_a_wrongly_guessed_encoding_is_changed_before_the_import(visit, mine):
    facts = ["Ζει στην Αθήνα", "Προτιμά τσάι από καφέ"]
    page = visit("/test/panel", width=360)
    open_view(page, "Import memories")
    upload(page, "\n".join(facts).encode("windows-1253"))
    expect_step(page, "2 memories are ready")
    view = page.locator("[data-mm-part=import]")
    expect(view).to_contain_text("an older text encoding")
    expect(view).not_to_contain_text(facts[0])
    assert_no_sideways_scroll(page)

    press(page, "Change encoding")
    expect(page.get_by_role("radio").first).to_be_focused()
    assert_accessible(page, "[data-mm-part=import]")
    assert_no_sideways_scroll(page)
    page.get_by_role("radio", name=facts[0]).check()
    press(page, "Continue")
    expect(page.get_by_role("list", name="Memories to import")).to_contain_text(facts[1])
    expect(view).to_contain_text("read as windows-1253")
    expect(title(page)).to_be_focused()
    press(page, "Import 2 memories")
    expect_step(page, "Imported 2 memories")
    assert texts(mine) == facts

    press(page, "Import more")
    paste(page, "Ζει στην Πάτρα")
    expect_step(page, "1 memory is ready")
    expect(page.get_by_role("button", name="Change encoding")).to_have_count(0)


def test_a_refusal_says_why_and_keeps_the_paste_and_markup_stays_text(visit, mine):
    page = visit("/test/transfer")
    view = page.locator("[data-mm-part=import]")
    paste(page, " ")
    expect(view).to_contain_text("There is nothing to read")
    paste(page, '["Likes tea",\n"Wor')
    expect(view).to_contain_text("damaged or cut short at row 2")
    expect(view.get_by_role("textbox")).to_have_value('["Likes tea",\n"Wor')
    paste(page, "Likes <img src=x onerror=alert(1)>")
    expect(view.get_by_role("listitem")).to_contain_text("Likes <img src=x onerror=alert(1)>")
    mine.pause()
    press(page, "Import 1 memory")
    expect(view.locator(".mm-notice")).to_have_text("Memory is paused. Resume it to import.")
    assert mine.count() == 0


def test_a_long_import_shows_its_progress_and_leaves_the_page_working(visit, mine):
    mine.remember("Likes tea")
    page = visit("/test/transfer")
    upload(page, "\n".join(f"Customer {number} renews in spring" for number in range(1_500)).encode())
    expect(page.get_by_text("and 1,400 more")).to_be_visible()
    press(page, "Import 1,500 memories")
    expect(page.get_by_role("progressbar", name="Importing")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download")
    assert "Likes tea" in download.value.path().read_text()
    expect_step(page, "Imported 1,500 memories")
    assert '"total":1500' in received(page).replace(" ", "")


def test_each_format_downloads_and_imports_back(visit, mine, site_store, person):
    mine.edit(mine.remember("Zoë has 25 seats").id, "=Zoë has 40 seats")
    page = visit("/test/panel")
    open_view(page, "Export memories")
    for format, suffix in (("JSON", ".json"), ("CSV", ".csv"), ("Markdown", ".md")):
        page.get_by_role("radio", name=format).check()
        with page.expect_download() as download:
            press(page, "Download")
        assert download.value.suggested_filename.endswith(suffix)
        other = site_store.as_user(person + suffix)
        import_memories(other, download.value.path())
        assert texts(other) == ["=Zoë has 40 seats"]
        assert ("25 seats" in download.value.path().read_text("utf-8")) == (format == "JSON")


def test_the_next_person_gets_nothing_of_a_preview_and_cannot_undo_or_export_for_the_last(
    visit, mine, site_store, person, workspace_name
):
    batch = import_memories(mine, b"Quillon has 25 seats").batch_id
    page = visit("/test/transfer")
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    paste(page, "Zephyr is billed in GBP")
    expect_step(page, "1 memory is ready")
    received(page, clear=True)
    sign_in(page, None)
    expect(page.get_by_text("Sign in to see")).to_have_count(2)
    part = {"id": "a", "purpose": "import", "name": "", "answers": {}, "size": 3, "offset": 0}
    forge(page, "import_state", "receive", sent={**part, "data": base64.b64encode(b"Tea").decode()})
    forge(page, "export_state", "download", format="json")
    settle(page)
    sign_in(page, f"{person}-next")
    expect(page.get_by_role("textbox", name="Or paste them")).to_have_value("")
    forge(page, "import_state", "undo", batch_id=batch)
    expect(page.locator(".mm-notice")).to_contain_text("nothing was changed")
    assert "Zephyr" not in page.content() + received(page)
    assert (downloads, texts(mine)) == ([], ["Quillon has 25 seats"])
    assert site_store.as_user(f"{person}-next", workspace_name).count() == 0


def test_an_upload_that_a_change_of_person_interrupts_goes_to_nobody(
    visit, mine, site_store, person, workspace_name
):
    page = visit("/test/transfer")
    upload(page, padded("Likes tea", "Has a cat", "Works from Lisbon"))
    expect_step(page, "3 memories are ready")
    add_latency(page, 400)
    press(page, "Import 3 memories")
    expect_step(page, "Sending the file")
    sign_in(page, f"{person}-next")
    expect(page.get_by_role("button", name="Choose a file")).to_be_visible()
    settle(page, 800)
    assert mine.count() == site_store.as_user(f"{person}-next", workspace_name).count() == 0


def test_with_redis_and_two_workers_a_large_file_arrives_and_no_copy_is_kept(
    start_app, visit, person, workspace_name, tmp_path
):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with redis_server() as url:
        folders = dict.fromkeys(("TMPDIR", "REFLEX_UPLOADED_FILES_DIR"), str(scratch))
        app = start_app(
            REFLEX_REDIS_URL=url, REFLEX_STATE_MANAGER_MODE="redis", GRANIAN_WORKERS="2", **folders
        )
        page = visit("/test/transfer", app=app)
        upload(page, padded("Quillon has 25 seats", "Quillon pays late"))
        expect_step(page, "2 memories are ready")
        with redis.Redis.from_url(url) as saved:
            states = b"".join(saved.get(key) or b"" for key in saved.scan_iter(_type="string"))
        assert person.encode() in states
        assert b"Quillon" not in states
        assert not any(b"Quillon" in path.read_bytes() for path in scratch.rglob("*") if path.is_file())
        press(page, "Import 2 memories")
        expect_step(page, "Imported 2 memories")
        page.close()
    with MemoryStore(app.db) as store:
        assert texts(store.as_user(person, workspace_name)) == ["Quillon has 25 seats", "Quillon pays late"]
    assert "Quillon" not in app.log()


def test_a_fact_written_over_mcp_appears_in_an_open_panel_and_once_deleted_is_not_recalled(
    visit, site, person, workspace_name
):
    page = visit("/test/panel")
    expect(page.get_by_text("Nothing remembered yet")).to_be_visible()
    with connected(command("--db", site.db, "--user", person, "--workspace", workspace_name)) as agent:
        agent.call("remember", text="Northfield Dental has 25 seats", source="a call")
        expect(row_of(page, "25 seats")).to_contain_text("editor: a call")
        assert agent.recalled("How many seats?") == ["Northfield Dental has 25 seats"]
        expect(row_of(page, "25 seats")).to_contain_text("Used today in editor")
        row_of(page, "25 seats").hover()
        press(page, "Delete: Northfield Dental has 25 seats")
        expect(page.get_by_role("button", name="Undo")).to_be_visible()
        assert agent.recalled("How many seats?") == []


def test_names_that_may_be_topics_can_all_be_imported(visit):
    page = visit("/test/panel")
    open_view(page, "Import memories")
    paste(page, '{"Dana": ["Allergic to nuts"], "Sam": ["Cycles to work"]}')
    page.get_by_role("group", name="under several names").get_by_role("radio", name="All of them").check()
    press(page, "Continue")
    expect_step(page, "2 memories are ready")
