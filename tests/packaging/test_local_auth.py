"""The example host when its login ends or changes behind an open tab."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from playwright.sync_api import Page, expect

from memory_manager import MemoryStore
from memory_manager.demo.hosting.server import claim_port
from memory_manager.demo.hosting.toolchain import build_environment
from tests.browser.conftest import browser  # noqa: F401
from tests.browser.harness import received
from tests.browser.harness.servers import ROOT
from tests.packaging.test_installed import answers, log_in, running, visit, wait_for  # noqa: F401

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """The running example's address, and the folder of its databases."""
    folder = tmp_path_factory.mktemp("local_auth")
    app = shutil.copytree(ROOT / "examples/local_auth", folder / "app", ignore=shutil.ignore_patterns(".*"))
    port, log = claim_port(0), folder / "host.log"
    command = [sys.executable, "-m", "reflex", "run", "--env", "prod", "--frontend-port", port]
    sources = os.pathsep.join([str(ROOT), str(ROOT / "components")])
    with running(command, app, log, **build_environment() | {"PYTHONPATH": sources}) as process:
        wait_for(process, log, lambda: answers(f"http://127.0.0.1:{port}/ping"))
        yield f"http://127.0.0.1:{port}/", app / ".data"
    assert "Traceback" not in log.read_text()


def notes_of(data, name: str) -> set[str]:
    with closing(sqlite3.connect(data / "accounts.db")) as accounts:
        [(number,)] = accounts.execute("SELECT id FROM localuser WHERE username = ?", [name])
    with MemoryStore(data / "memory.db") as store:
        return {memory.text for memory in store.as_user(f"{number}:{name}").browse().items}


def save(page: Page, note: str | None, outcome: str) -> None:
    if note is not None:
        page.get_by_label("Call note").fill(note)
    page.get_by_role("button", name="Save note").click()
    expect(page.get_by_role("status")).to_contain_text(outcome)
    if outcome == "Noted.":
        expect(page.get_by_label("Call note")).to_have_value("")


def sign_in_again(page: Page, name: str) -> None:
    page.get_by_placeholder("Username").fill(name)
    page.get_by_placeholder("Password", exact=True).fill("a long password")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text(f"Signed in as {name}")).to_be_visible()


def test_a_logout_or_a_login_in_another_tab_loses_no_note_and_misnames_no_memory(host, visit):  # noqa: F811
    url, data = host
    page = visit(url)
    log_in(page, "alice")
    save(page, "Northfield has 25 seats", "Noted.")
    other = page.context.new_page()
    other.goto(url)
    other.get_by_role("button", name="Log out").click()
    other.wait_for_url("**/login*")

    save(page, "Kite pays in GBP", "Not saved: you are signed out")
    expect(page.get_by_label("Call note")).to_have_value("Kite pays in GBP")
    expect(page.get_by_text("Signed in as")).to_have_count(0)

    log_in(other, "bob")
    save(page, None, "Not saved: you are now signed in as bob")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(500)
    assert notes_of(data, "bob") == set()
    save(page, None, "Noted.")

    other.get_by_role("button", name="Log out").click()
    other.wait_for_url("**/login*")
    sign_in_again(other, "alice")
    page.get_by_role("button", name="Memory settings").click()
    expect(page.get_by_role("dialog")).to_contain_text("Northfield")
    assert "Signed in as alice" in page.locator("body").inner_text()
    expect(page.get_by_text("Noted.")).to_have_count(0)
    assert notes_of(data, "alice") == {"Northfield has 25 seats"}
    assert notes_of(data, "bob") == {"Kite pays in GBP"}


def test_an_expired_session_shows_no_memory_and_keeps_the_note_until_the_next_login(host, visit):  # noqa: F811
    url, data = host

    def expire():
        with closing(sqlite3.connect(data / "accounts.db")) as accounts, accounts:
            accounts.execute("UPDATE localauthsession SET expiration = '2020-01-01 00:00:00.000000'")

    page = visit(url)
    log_in(page, "carol")
    save(page, "Harbour renews in May", "Noted.")
    expire()
    received(page, clear=True)

    save(page, "Harbour wants a demo", "Not saved: you are signed out")
    page.get_by_role("button", name="Memory settings").click()
    expect(page.get_by_role("dialog")).to_contain_text("Sign in to see what the assistant remembers.")
    assert "renews" not in received(page)
    page.get_by_role("button", name="Close", exact=True).click()
    sign_in_again(page, "carol")
    save(page, None, "Noted.")
    assert notes_of(data, "carol") == {"Harbour renews in May", "Harbour wants a demo"}

    expire()
    page.evaluate("window.dispatchEvent(new Event('focus'))")
    expect(page.get_by_text("Signed out", exact=True)).to_be_visible()
    page.reload()
    page.wait_for_url("**/login*")


def test_what_is_typed_during_a_save_is_kept(host, visit):  # noqa: F811
    url, data = host
    page = visit(url)
    log_in(page, "erin")
    field = page.get_by_label("Call note")
    field.fill("Kite pays late")
    field.evaluate("(note) => { note.form.requestSubmit(); note.value += 'Harbour'; }")
    expect(page.get_by_role("status")).to_contain_text("Noted.")
    expect(field).to_have_value("Harbour")
    assert notes_of(data, "erin") == {"Kite pays late"}
