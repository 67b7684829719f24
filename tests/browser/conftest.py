"""Fixtures for tests in a real browser: one Chromium and one test site for each pytest worker."""

import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, expect, sync_playwright

from memory_manager import Memories, MemoryStore
from tests.browser.harness.servers import RunningApp, build_test_site
from tests.browser.harness.tabs import Visit, launch_chromium

expect.set_options(timeout=10_000)


# Playwright keeps an event loop running in this thread, which would break `asyncio.run` in other tests.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def built_site() -> Path:
    return build_test_site()


@pytest.fixture(scope="session")
def site(built_site: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[RunningApp]:
    """The shared server. Tests keep apart on it by each having its own person and workspace."""
    app = RunningApp(built_site, tmp_path_factory.mktemp("site"))
    yield app
    app.close()


@pytest.fixture
def start_app(
    built_site: Path, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., RunningApp]]:
    """Starts a server of the test's own: `start_app(db=None, **environment)`."""
    apps: list[RunningApp] = []

    def start(db: str | None = None, **environment: str) -> RunningApp:
        apps.append(RunningApp(built_site, tmp_path_factory.mktemp("app"), db, **environment))
        return apps[-1]

    yield start
    for app in apps:
        app.close()


@pytest.fixture(scope="session")
def site_store(site: RunningApp) -> Iterator[MemoryStore]:
    """The shared server's store, opened from this process."""
    with MemoryStore(site.db) as store:
        yield store


@pytest.fixture
def person() -> str:
    return f"person-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def workspace_name() -> str:
    return f"workspace-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def mine(site_store: MemoryStore, person: str, workspace_name: str) -> Memories:
    """The `Memories` of the person whom `visit` signs in."""
    return site_store.as_user(person, workspace=workspace_name)


@pytest.fixture
def visit(
    browser: Browser, person: str, workspace_name: str, request: pytest.FixtureRequest
) -> Iterator[Visit]:
    visit = Visit(browser, lambda: request.getfixturevalue("site"), person, workspace_name)
    yield visit
    visit.close()
    assert not visit.problems, visit.problems
