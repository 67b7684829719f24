"""Fixtures for every suite. `store` and `open_store` run a test on SQLite and on PostgreSQL."""

import os
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, settings

from memory_manager import HashedEmbedder, MemoryStore
from tests.servers import postgres_server

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


class Clock:
    def __init__(self):
        self.now = datetime(2026, 10, 1, 9, 0, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **length):
        self.now += timedelta(**length)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The path or URL of an empty database."""
    if request.param == "sqlite":
        yield str(tmp_path / "data" / "memory.db")
        return
    with request.getfixturevalue("postgres").empty_database() as url:
        yield url


@pytest.fixture
def open_store(database, clock):
    """Opens the test's database, as often as another process might."""
    opened = []

    def open_one(**options):
        opened.append(MemoryStore(database, **{"embedder": HashedEmbedder(), "clock": clock, **options}))
        return opened[-1]

    yield open_one
    for store in opened:
        store.close()


@pytest.fixture
def store(open_store):
    """Whatever a test does to it, the current state must still agree with the ledger."""
    store = open_store()
    yield store
    assert open_store().check() == []


@pytest.fixture
def dana(store):
    return store.as_user("dana", workspace="acme")
