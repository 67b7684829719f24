"""An engine's connections, with a few of SQLite's kept at hand between operations."""

from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection, Engine, Pool

_KEPT = 4


class Generation(NamedTuple):
    """The connections opened since the last `start_again`."""

    pool: Pool
    kept: list[Connection]

    def close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self.kept.pop().close()
        self.pool.dispose()


class Connections:
    """SQLAlchemy's pool takes longer than a SQLite query by key does. PostgreSQL needs it, for its ping."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._most = _KEPT if engine.dialect.name == "sqlite" else 0
        self.current = Generation(engine.pool, [])

    def take(self, generation: Generation) -> Connection:
        try:
            return generation.kept.pop()
        except IndexError:
            return self.engine.connect()

    def give_back(self, generation: Generation, connection: Connection, *, clean: bool) -> None:
        """After an error it goes to the pool, which rolls back whatever was left open."""
        if clean and len(generation.kept) < self._most:
            generation.kept.append(connection)
        else:
            connection.close()

    def start_again(self, *, close: bool = True) -> None:
        """Later operations get new connections. A forked child must not `close` its parent's."""
        retired = Generation(self.engine.pool, self.current.kept)
        self.engine.dispose(close=False)
        self.current = Generation(self.engine.pool, [])
        if close:
            retired.close_idle()
