import json
from typing import NamedTuple

import pytest

from memory_manager import MemoryStore
from memory_manager.cli.app import run


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "memory.db")


@pytest.fixture
def dana(db):
    """With the default embedder, as the command line opens it."""
    with MemoryStore(db) as store:
        yield store.as_user("dana")


@pytest.fixture
def cli(capsys, monkeypatch):
    for name in ("DB", "USER", "WORKSPACE", "DEBUG"):
        monkeypatch.delenv(f"MEMORY_MANAGER_{name}", raising=False)

    def command(*arguments):
        return Ran(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return command


@pytest.fixture
def as_dana(cli, db):
    return lambda *arguments: cli(*arguments, "--db", db, "--user", "dana")
