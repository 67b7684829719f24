"""The tables for memories, their trail and the directory. Times are microseconds since the epoch, in UTC."""

from sqlalchemy import Index, text
from sqlmodel import Field

from memory_manager.storage.base import NEVER_REUSED, Row, added_flag, big, table

MAY_HAVE_ENDED = "(state != 'live' OR expires_at IS NOT NULL OR retract_at IS NOT NULL)"
"""A query must repeat it word for word, or SQLite will not use its index."""


def _where(name: str, condition: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(condition), postgresql_where=text(condition))


class MetaRow(Row, table=True):
    """The schema version, the embedder, and whether an erasure still has files to clean."""

    __tablename__ = "mm_meta"
    key: str = Field(primary_key=True)
    value: str


class PartitionRow(Row, table=True):
    """Caches catch up when `revision` moves, and start again when `epoch` changes.

    `recalls` moves with whatever else panels show and caches need not know, such as an answer's uses.
    """

    __tablename__ = "mm_partition"
    key: str = Field(primary_key=True)
    epoch: str
    revision: int = big()
    recalls: int = big()


class MemoryRow(Row, table=True):
    """The current state of a memory. Its text is in the version row that `version` names."""

    __tablename__ = "mm_memory"
    __table_args__ = (
        Index("mm_memory_changes", "partition", "revision", "no"),
        Index("mm_memory_owner", "owner", "workspace"),
        _where("mm_memory_ending", MAY_HAVE_ENDED, "partition", "owner"),
        _where("mm_memory_key", "key IS NOT NULL", "partition", "key"),
        _where("mm_memory_batch", "batch IS NOT NULL", "batch"),
        _where("mm_memory_conversation", "conversation IS NOT NULL", "partition", "conversation"),
        _where("mm_memory_agent", "agent IS NOT NULL", "partition", "agent"),
        NEVER_REUSED,
    )
    no: int = big(primary_key=True)
    id: str = Field(unique=True)
    partition: str
    revision: int = big()
    workspace: str
    owner: str
    audience: str
    team: str | None
    scope: str
    conversation: str | None
    channel: str | None
    agent: str | None
    learned_by: str | None
    kind: str
    lifetime: str
    state: str
    reason: str | None
    version: int
    text_version: int
    category: str
    key: str | None
    batch: str | None
    created_at: int = big()
    changed_at: int = big()
    touched_at: int = big()
    edited_at: int | None = big()
    edited_by_agent: str | None
    expires_at: int | None = big()
    retract_at: int | None = big()
    owner_left: bool
    uses: int
    pinned: bool = added_flag()
    metadata_json: str | None


class VersionRow(Row, table=True):
    """What a memory said, and for whom. Erasure deletes these rows and leaves the ledger."""

    __tablename__ = "mm_version"
    memory_no: int = big(primary_key=True, foreign_key="mm_memory.no")
    number: int = Field(primary_key=True)
    owner: str | None
    audience: str
    team: str | None
    fingerprint: str | None = Field(index=True)
    source_label: str
    source_url: str | None
    source_at: int = big()
    text: str


class VectorRow(Row, table=True):
    """The current text's unit vector as float32, tagged with its embedder so that two never mix."""

    __tablename__ = "mm_vector"
    memory_no: int = big(primary_key=True, foreign_key="mm_memory.no")
    embedder: str
    data: bytes


class LedgerRow(Row, table=True):
    """One event and the state that it left. It holds no text."""

    __tablename__ = "mm_ledger"
    __table_args__ = (NEVER_REUSED,)
    no: int = big(primary_key=True)
    memory_no: int = big(foreign_key="mm_memory.no", index=True)
    action: str
    reason: str | None
    actor: str | None
    agent: str | None
    at: int = big()
    version: int
    owner: str | None
    audience: str
    team: str | None
    lifetime: str
    expires_at: int | None = big()
    pinned: bool = added_flag()
    claimed: bool = added_flag()


class DepartureRow(Row, table=True):
    """Tells the caches of a partition that a memory moved out of it."""

    __tablename__ = "mm_departure"
    partition: str = Field(primary_key=True)
    revision: int = big(primary_key=True)
    memory_no: int = big(primary_key=True)


class UsageRow(Row, table=True):
    """One version of one memory in one answer's context. Only `via = 'match'` counts as a use."""

    __tablename__ = "mm_usage"
    __table_args__ = (
        Index("mm_usage_reply", "person", "workspace", "response_id", "memory_no", unique=True),
        Index("mm_usage_memory", "memory_no", "person", "workspace", "via", "version", "no"),
    )
    no: int = big(primary_key=True)
    person: str
    workspace: str
    response_id: str
    memory_no: int = big(foreign_key="mm_memory.no")
    version: int
    via: str
    score: float
    label: str | None
    at: int = big()
    match_start: int | None
    match_end: int | None


class TallyRow(Row, table=True):
    """What `trail_retention` leaves of a person's usage rows: their count, and whom an erasure must reach."""

    __tablename__ = "mm_tally"
    memory_no: int = big(primary_key=True, foreign_key="mm_memory.no")
    person: str = Field(primary_key=True, index=True)
    workspace: str = Field(primary_key=True)
    version: int = Field(primary_key=True)
    uses: int


class ChunkRow(Row, table=True):
    """Something in an answer's context that is not a memory: the host's knowledge, or living memory.

    For living memory `text` is empty, and `id` names a row of mm_reflection.
    """

    __tablename__ = "mm_chunk"
    person: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    response_id: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    via: str
    score: float
    at: int = big()
    document: str
    page: int | None
    url: str | None
    match_start: int | None
    match_end: int | None
    text: str


class ExclusionRow(Row, table=True):
    """A memory or chunk that the person removed from one answer's context."""

    __tablename__ = "mm_exclusion"
    person: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    response_id: str = Field(primary_key=True)
    item_id: str = Field(primary_key=True, index=True)
    # The version that the answer saw. None for a quote, a chunk, and a removal made in format 1.
    version: int | None


class ConflictRow(Row, table=True):
    """Two memories that disagree. `partition` is the first one's."""

    __tablename__ = "mm_conflict"
    first_no: int = big(primary_key=True, foreign_key="mm_memory.no")
    second_no: int = big(primary_key=True, foreign_key="mm_memory.no", index=True)
    partition: str = Field(index=True)
    reason: str


class KeptPairRow(Row, table=True):
    """A person's "Keep both"."""

    __tablename__ = "mm_kept_pair"
    first_no: int = big(primary_key=True, foreign_key="mm_memory.no")
    second_no: int = big(primary_key=True, foreign_key="mm_memory.no")
    person: str = Field(primary_key=True)


class UncheckedRow(Row, table=True):
    """A version that has not been compared with its neighbours yet."""

    __tablename__ = "mm_unchecked"
    memory_no: int = big(primary_key=True, foreign_key="mm_memory.no")
    version: int


class PausedRow(Row, table=True):
    __tablename__ = "mm_paused"
    person: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)


class MemberRow(Row, table=True):
    __tablename__ = "mm_member"
    workspace: str = Field(primary_key=True)
    person: str = Field(primary_key=True)
    name: str
    moderator: bool


class FormerMemberRow(Row, table=True):
    """A leaver's name, so that their facts and their place in a history still show it."""

    __tablename__ = "mm_former_member"
    workspace: str = Field(primary_key=True)
    person: str = Field(primary_key=True)
    name: str


class TeamMemberRow(Row, table=True):
    __tablename__ = "mm_team_member"
    workspace: str = Field(primary_key=True)
    person: str = Field(primary_key=True)
    team: str = Field(primary_key=True)


class RequestRow(Row, table=True):
    """An open request. Deciding it deletes the row; what came of it is in the ledger and the news."""

    __tablename__ = "mm_request"
    id: str = Field(primary_key=True)
    workspace: str = Field(index=True)
    memory_no: int = big(foreign_key="mm_memory.no", index=True)
    kind: str
    requester: str | None
    agent: str | None
    audience: str | None
    team: str | None
    at: int = big()


class NewsRow(Row, table=True):
    """Something that a person is told about a shared fact, until they dismiss it. It holds no text."""

    __tablename__ = "mm_news"
    __table_args__ = (Index("mm_news_person", "person", "workspace"), NEVER_REUSED)
    no: int = big(primary_key=True)
    id: str = Field(unique=True)
    person: str
    workspace: str
    kind: str
    request: str | None
    memory_no: int = big(foreign_key="mm_memory.no", index=True)
    version: int
    actor: str | None
    at: int = big()


META = table(MetaRow)
PARTITION = table(PartitionRow)
MEMORY = table(MemoryRow)
VERSION = table(VersionRow)
VECTOR = table(VectorRow)
LEDGER = table(LedgerRow)
DEPARTURE = table(DepartureRow)
USAGE = table(UsageRow)
TALLY = table(TallyRow)
CHUNK = table(ChunkRow)
EXCLUSION = table(ExclusionRow)
CONFLICT = table(ConflictRow)
KEPT_PAIR = table(KeptPairRow)
UNCHECKED = table(UncheckedRow)
PAUSED = table(PausedRow)
MEMBER = table(MemberRow)
FORMER_MEMBER = table(FormerMemberRow)
TEAM_MEMBER = table(TeamMemberRow)
REQUEST = table(RequestRow)
NEWS = table(NewsRow)
