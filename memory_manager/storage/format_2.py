"""The step from format 1: pins, notices, each turn's place in its conversation, and wider fingerprints."""

from sqlalchemy import Connection, text

from memory_manager.domain.record import fingerprint

_BATCH = 2_000
_ROW_NUMBERS = {
    "sqlite": {"key": "INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT", "reference": "INTEGER"},
    "postgresql": {"key": "BIGSERIAL NOT NULL PRIMARY KEY", "reference": "BIGINT"},
}
_DDL = (
    "ALTER TABLE mm_memory ADD COLUMN pinned BOOLEAN NOT NULL DEFAULT false",
    "ALTER TABLE mm_ledger ADD COLUMN pinned BOOLEAN NOT NULL DEFAULT false",
    "ALTER TABLE mm_conversation ADD COLUMN last_reply VARCHAR",
    "ALTER TABLE mm_turn ADD COLUMN follows VARCHAR",
    "ALTER TABLE mm_turn ADD COLUMN said_at VARCHAR",
    """CREATE TABLE mm_notice (
        no {key},
        id VARCHAR NOT NULL UNIQUE,
        person VARCHAR NOT NULL,
        workspace VARCHAR NOT NULL,
        response_id VARCHAR NOT NULL,
        kind VARCHAR NOT NULL,
        memory_no {reference} REFERENCES mm_memory (no),
        version INTEGER,
        was INTEGER,
        said_no {reference} REFERENCES mm_memory (no),
        said_version INTEGER,
        done BOOLEAN NOT NULL
    )""",
    "CREATE INDEX mm_notice_reply ON mm_notice (person, workspace, response_id)",
    "CREATE INDEX ix_mm_notice_memory_no ON mm_notice (memory_no)",
    "CREATE INDEX ix_mm_notice_said_no ON mm_notice (said_no)",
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


def upgrade(connection: Connection) -> None:
    for statement in _DDL:
        connection.exec_driver_sql(statement.format_map(_ROW_NUMBERS[connection.dialect.name]))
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
