"""Two backend-only servers, each with forked workers, that share PostgreSQL and Redis."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from memory_manager import MemoryStore
from memory_manager.demo.settings import Settings
from tests.browser.cluster.backends import WORKERS, Backend, front_door
from tests.browser.harness import row_of
from tests.browser.panel.steps import press, start_editing
from tests.servers import postgres_server, redis_server

SLOWLY = {"timeout": 40_000}


@pytest.fixture(scope="module")
def cluster(built_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        postgres = stack.enter_context(postgres_server())
        environment = {
            **Settings(db=postgres.url()).to_environment(),
            "REFLEX_REDIS_URL": stack.enter_context(redis_server()),
            "REFLEX_STATE_MANAGER_MODE": "redis",
        }
        backends = []
        for name in ("first", "second"):
            backends.append(Backend(built_site, folder / name, with_page_list=name == "first", **environment))
            stack.callback(backends[-1].kill)
        for backend in backends:
            backend.wait_until_ready()
        doors = [stack.enter_context(front_door(built_site, backend)) for backend in backends]
        store = stack.enter_context(MemoryStore(postgres.url()))
        yield SimpleNamespace(postgres=postgres, backends=backends, doors=doors, store=store)


@pytest.fixture
def mine(cluster, person, workspace_name):
    return cluster.store.as_user(person, workspace_name)


def ask(page, message):
    answers = page.get_by_role("log").get_by_role("article")
    before = answers.count()
    page.get_by_label("Message Milky").fill(message)
    press(page, "Send")
    expect(answers).to_have_count(before + 1, **SLOWLY)
    return answers.nth(before)


def test_a_write_through_one_server_is_recalled_and_shown_through_the_other(cluster, visit):
    pages = one, other = [visit("/", app=door) for door in cluster.doors]
    panel, other_panel = (page.get_by_role("complementary", name="Settings") for page in pages)
    question = "How many seats does Northfield Dental have?"
    # Every worker seeded the same empty database as it started.
    expect(other_panel.get_by_role("listitem")).to_have_count(6, **SLOWLY)
    earlier = ask(other, question)
    expect(earlier).to_contain_text("25 seats", **SLOWLY)

    start_editing(panel, "Northfield", "Northfield Dental has 40 seats").press("Enter")
    expect(row_of(other_panel, "40 seats")).to_contain_text("Earlier answers used the old value", **SLOWLY)
    expect(ask(other, question)).to_contain_text("40 seats")
    press(earlier, "Relied on")
    expect(row_of(earlier, "has 25 seats")).to_contain_text("40 seats")

    press(other_panel, "Delete: Northfield")
    expect(row_of(panel, "Northfield")).to_have_count(0)
    expect(ask(one, question)).to_contain_text("I don't know", **SLOWLY)

    for backend in cluster.backends:
        assert len(backend.processes()) >= WORKERS
        assert "Traceback" not in backend.log.read_text()
    assert cluster.store.check() == []


def test_each_worker_gives_each_panel_of_a_page_its_own_resolver(cluster, visit, mine):
    for suffix in ("", "-a", "-b"):
        cluster.store.as_user(mine.user, mine.workspace + suffix).remember(f"Kept in workspace{suffix}.")
    for door in cluster.doors:
        page = visit("/test/panels", app=door)
        for panel, suffix in (("first", ""), ("second", ""), ("a", "-a"), ("b", "-b")):
            rows = page.locator(f"#{panel}").get_by_role("listitem")
            expect(rows).to_contain_text([f"Kept in workspace{suffix}."], **SLOWLY)


def test_a_draft_outlasts_a_restart_of_postgresql(cluster, visit, mine):
    seats = mine.remember("Northfield Dental has 25 seats")
    one, other = (visit("/test/panel", app=door) for door in cluster.doors)
    expect(row_of(other, "25 seats")).to_be_visible()
    editor = start_editing(one, "Northfield", "Northfield Dental has 40 seats")
    cluster.postgres.stop()
    try:
        editor.press("Enter")
        expect(row_of(one, "Could not save")).to_be_visible(**SLOWLY)
    finally:
        cluster.postgres.start()

    expect(editor).to_have_value("Northfield Dental has 40 seats")
    editor.press("Enter")
    expect(row_of(other, "40 seats")).to_be_visible(**SLOWLY)
    assert mine.get(seats.id).version == 2


def test_when_its_server_dies_a_tab_carries_on_through_the_other_with_its_draft(cluster, visit, mine):
    seats, _ = mine.remember_many(["Northfield Dental has 25 seats", "Kite & Co is billed in GBP"])
    (door, _), (dying, surviving) = cluster.doors, cluster.backends
    page = visit("/test/panel", app=door)
    editor = start_editing(page, "Northfield", "Northfield Dental has 40 seats")

    door.backend = surviving
    dying.kill()
    mine.remember("North office opens at nine")

    expect(row_of(page, "North office")).to_be_visible(**SLOWLY)
    expect(editor).to_have_value("Northfield Dental has 40 seats")
    editor.press("Enter")
    expect(editor).to_have_count(0)
    assert mine.get(seats.id).text == "Northfield Dental has 40 seats"
    mine.remember("Northern sales are up")
    expect(row_of(page, "Northern sales")).to_be_visible()
