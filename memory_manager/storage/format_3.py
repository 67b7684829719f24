"""The step from format 2: metadata, refusals, sharing news, claims, hidden pairs and a shorter trail."""

from sqlalchemy import Connection, text

from memory_manager.domain.record import chunk_id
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
    """CREATE TABLE mm_tally (
        memory_no {big} NOT NULL REFERENCES mm_memory (no),
        person VARCHAR NOT NULL,
        workspace VARCHAR NOT NULL,
        version INTEGER NOT NULL,
        uses INTEGER NOT NULL,
        PRIMARY KEY (memory_no, person, workspace, version)
    )""",
    "CREATE INDEX ix_mm_tally_person ON mm_tally (person)",
    "ALTER TABLE mm_quote_use ADD COLUMN at {big}",
    # The time of the answer, if its trail tells it, or else the earliest that it can have been.
    """UPDATE mm_quote_use SET at = coalesce(
        (SELECT max(u.at) FROM mm_usage u WHERE u.person = mm_quote_use.person
            AND u.workspace = mm_quote_use.workspace AND u.response_id = mm_quote_use.response_id),
        (SELECT q.at FROM mm_quote q WHERE q.no = mm_quote_use.quote_no))""",
    """CREATE TABLE mm_reflection (
        workspace VARCHAR NOT NULL,
        id VARCHAR NOT NULL,
        agent VARCHAR NOT NULL,
        at {big} NOT NULL,
        text VARCHAR NOT NULL,
        PRIMARY KEY (workspace, id)
    )""",
    # Only a reset leaves living memory blank once it has had a text. Its copies should have gone then.
    """DELETE FROM mm_chunk WHERE via = 'living_memory'
        AND (workspace, document) IN (SELECT workspace, agent FROM mm_living WHERE text = '')""",
    """INSERT INTO mm_reflection (workspace, id, agent, at, text)
        SELECT workspace, id, min(document), min(at), min(text) FROM mm_chunk
        WHERE via = 'living_memory' GROUP BY workspace, id""",
    "UPDATE mm_chunk SET text = '' WHERE via = 'living_memory'",
    # What an erased account left on the facts that it had handed on.
    """UPDATE mm_memory SET key = NULL
        WHERE key IS NOT NULL AND no IN (SELECT memory_no FROM mm_ledger WHERE owner IS NULL)""",
    # So that the next maintenance rewrites the file without any of that.
    "INSERT INTO mm_meta (key, value) VALUES ('scrub_pending', 'format 3') ON CONFLICT (key) DO NOTHING",
)
_LIVING = text("SELECT workspace, agent, reflected_at, text FROM mm_living WHERE text <> ''")
_ADD_REFLECTION = text(
    "INSERT INTO mm_reflection (workspace, id, agent, at, text) VALUES (:workspace, :id, :agent, :at, :text) "
    "ON CONFLICT (workspace, id) DO UPDATE SET at = excluded.at"
)


def upgrade(connection: Connection) -> None:
    run(connection, _DDL)
    # The present text has to be the newest, or retention would take it for replaced.
    latest = connection.execute(text("SELECT coalesce(max(at), 0) FROM mm_reflection")).scalar_one()
    for workspace, agent, at, written in connection.execute(_LIVING).all():
        row = {"workspace": workspace, "agent": agent, "at": max(at or 0, latest), "text": written.strip()}
        connection.execute(_ADD_REFLECTION, {**row, "id": chunk_id(agent, None, row["text"])})
