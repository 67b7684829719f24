"""The step from format 2: metadata, refusals, sharing news, claims, and pairs that an edit had hidden."""

from sqlalchemy import Connection

from memory_manager.storage.format_2 import run

_DDL = (
    "ALTER TABLE mm_memory ADD COLUMN metadata_json VARCHAR",
    "ALTER TABLE mm_notice ADD COLUMN reason VARCHAR",
    "ALTER TABLE mm_ledger ADD COLUMN claimed BOOLEAN NOT NULL DEFAULT false",
    "UPDATE mm_ledger SET claimed = true WHERE action = 'transferred' AND actor = owner",
    """CREATE TABLE mm_news (
        no {key},
        id VARCHAR NOT NULL UNIQUE,
        person VARCHAR NOT NULL,
        workspace VARCHAR NOT NULL,
        kind VARCHAR NOT NULL,
        request VARCHAR,
        memory_no {big} NOT NULL REFERENCES mm_memory (no),
        version INTEGER NOT NULL,
        actor VARCHAR,
        at {big} NOT NULL
    )""",
    "CREATE INDEX mm_news_person ON mm_news (person, workspace)",
    "CREATE INDEX ix_mm_news_memory_no ON mm_news (memory_no)",
    """CREATE INDEX mm_memory_ending ON mm_memory (partition, owner)
        WHERE (state != 'live' OR expires_at IS NOT NULL OR retract_at IS NOT NULL)""",
    "DROP INDEX mm_usage_memory",
    "CREATE INDEX mm_usage_memory ON mm_usage (memory_no, person, workspace, via, version, no)",
    # Maintenance compares these again.
    """INSERT INTO mm_unchecked (memory_no, version)
        SELECT no, version FROM mm_memory WHERE no IN (SELECT second_no FROM mm_conflict WHERE edited)
        ON CONFLICT (memory_no) DO UPDATE SET version = excluded.version""",
    "DELETE FROM mm_conflict WHERE edited",
    "ALTER TABLE mm_conflict DROP COLUMN edited",
)


def upgrade(connection: Connection) -> None:
    run(connection, _DDL)
