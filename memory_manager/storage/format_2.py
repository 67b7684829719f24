"""The step from format 1: quotes, pins, notices, turns' places, removals' versions, wider fingerprints."""

from collections.abc import Sequence

from sqlalchemy import Connection, text

from memory_manager.domain.record import fingerprint

_BATCH = 2_000
_TYPES = {
    "sqlite": {"key": "INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT", "big": "INTEGER", "bytes": "BLOB"},
    "postgresql": {"key": "BIGSERIAL NOT NULL PRIMARY KEY", "big": "BIGINT", "bytes": "BYTEA"},
}
_DDL = (
    "ALTER TABLE mm_memory ADD COLUMN pinned BOOLEAN NOT NULL DEFAULT false",
    "ALTER TABLE mm_ledger ADD COLUMN pinned BOOLEAN NOT NULL DEFAULT false",
    "ALTER TABLE mm_conversation ADD COLUMN last_reply VARCHAR",
    "ALTER TABLE mm_turn ADD COLUMN follows VARCHAR",
    "ALTER TABLE mm_turn ADD COLUMN said_at VARCHAR",
    "ALTER TABLE mm_exclusion ADD COLUMN version INTEGER",
    "CREATE INDEX ix_mm_exclusion_item_id ON mm_exclusion (item_id)",
    """CREATE TABLE mm_notice (
        no {key},
        id VARCHAR NOT NULL UNIQUE,
        person VARCHAR NOT NULL,
        workspace VARCHAR NOT NULL,
        response_id VARCHAR NOT NULL,
        kind VARCHAR NOT NULL,
        memory_no {big} REFERENCES mm_memory (no),
        version INTEGER,
        was INTEGER,
        said_no {big} REFERENCES mm_memory (no),
        said_version INTEGER,
        outcome VARCHAR
    )""",
    "CREATE INDEX mm_notice_reply ON mm_notice (person, workspace, response_id)",
    "CREATE INDEX ix_mm_notice_memory_no ON mm_notice (memory_no)",
    "CREATE INDEX ix_mm_notice_said_no ON mm_notice (said_no)",
    "CREATE INDEX mm_origin_reply ON mm_origin (person, workspace, response_id)",
    """CREATE TABLE mm_quoted (
        person VARCHAR NOT NULL,
        workspace VARCHAR NOT NULL,
        agent VARCHAR NOT NULL,
        partition VARCHAR NOT NULL,
        PRIMARY KEY (person, workspace, agent)
    )""",
    """CREATE TABLE mm_quotes_off (
        person VARCHAR NOT NULL,
        workspace VARCHAR NOT NULL,
        PRIMARY KEY (person, workspace)
    )""",
    """CREATE TABLE mm_quote (
        no {key},
        id VARCHAR NOT NULL UNIQUE,
        partition VARCHAR NOT NULL,
        revision {big} NOT NULL,
        person VARCHAR NOT NULL,
        workspace VARCHAR NOT NULL,
        agent VARCHAR NOT NULL,
        conversation VARCHAR NOT NULL,
        response_id VARCHAR,
        speaker VARCHAR NOT NULL,
        state VARCHAR NOT NULL,
        at {big} NOT NULL,
        expires_at {big} NOT NULL,
        deleted_at {big},
        follows {big},
        embedder VARCHAR,
        text VARCHAR NOT NULL,
        vector {bytes}
    )""",
    "CREATE INDEX mm_quote_changes ON mm_quote (partition, revision, no)",
    "CREATE INDEX mm_quote_reply ON mm_quote (partition, response_id)",
    "CREATE INDEX mm_quote_conversation ON mm_quote (partition, conversation, no)",
    """CREATE TABLE mm_quote_tie (
        quote_no {big} NOT NULL REFERENCES mm_quote (no),
        memory_no {big} NOT NULL REFERENCES mm_memory (no),
        version INTEGER NOT NULL,
        role VARCHAR NOT NULL,
        PRIMARY KEY (quote_no, memory_no, version, role)
    )""",
    "CREATE INDEX ix_mm_quote_tie_memory_no ON mm_quote_tie (memory_no)",
    """CREATE TABLE mm_quote_basis (
        quote_no {big} NOT NULL REFERENCES mm_quote (no),
        basis_no {big} NOT NULL REFERENCES mm_quote (no),
        repeated BOOLEAN NOT NULL,
        PRIMARY KEY (quote_no, basis_no)
    )""",
    "CREATE INDEX ix_mm_quote_basis_basis_no ON mm_quote_basis (basis_no)",
    """CREATE TABLE mm_quote_sifted (
        partition VARCHAR NOT NULL,
        memory_no {big} NOT NULL REFERENCES mm_memory (no),
        version INTEGER NOT NULL,
        until {big} NOT NULL,
        PRIMARY KEY (partition, memory_no, version)
    )""",
    "CREATE INDEX ix_mm_quote_sifted_memory_no ON mm_quote_sifted (memory_no)",
    """CREATE TABLE mm_quote_use (
        person VARCHAR NOT NULL,
        workspace VARCHAR NOT NULL,
        response_id VARCHAR NOT NULL,
        quote_no {big} NOT NULL REFERENCES mm_quote (no),
        score FLOAT NOT NULL,
        match_start INTEGER,
        match_end INTEGER,
        PRIMARY KEY (person, workspace, response_id, quote_no)
    )""",
    "CREATE INDEX ix_mm_quote_use_quote_no ON mm_quote_use (quote_no)",
)
# Memories up to this row number were told apart by their exact text alone.
_MARK_LAST = text(
    "INSERT INTO mm_meta (key, value) "
    "SELECT 'last_format_1_memory', CAST(COALESCE(MAX(no), 0) AS VARCHAR) FROM mm_memory"
)
_NEXT_VERSIONS = text(
    "SELECT memory_no, number, owner, fingerprint, text FROM mm_version "
    "WHERE (memory_no, number) > (:no, :number) AND owner IS NOT NULL ORDER BY memory_no, number LIMIT :limit"
)
_SET_FINGERPRINT = text(
    "UPDATE mm_version SET fingerprint = :mark WHERE memory_no = :no AND number = :number"
)


def run(connection: Connection, statements: Sequence[str]) -> None:
    for statement in statements:
        connection.exec_driver_sql(statement.format_map(_TYPES[connection.dialect.name]))


def upgrade(connection: Connection) -> None:
    run(connection, _DDL)
    connection.execute(_MARK_LAST)
    _recompute_fingerprints(connection)


def _recompute_fingerprints(connection: Connection) -> None:
    after = {"no": 0, "number": 0}
    while rows := connection.execute(_NEXT_VERSIONS, {**after, "limit": _BATCH}).all():
        changed = [
            {"no": no, "number": number, "mark": mark}
            for no, number, owner, old, said in rows
            if (mark := fingerprint(owner, said)) != old
        ]
        if changed:
            connection.execute(_SET_FINGERPRINT, changed)
        after = {"no": rows[-1].memory_no, "number": rows[-1].number}
