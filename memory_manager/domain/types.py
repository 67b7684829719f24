"""The values that go into and come out of the store. All are frozen."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Audience = Literal["me", "team", "org"]
Scope = Literal["conversation", "channel", "workspace", "account"]
Lifetime = Literal["long", "short", "conversation"]
Kind = Literal["fact", "knowledge", "working_note", "quote"]
WriteKind = Kind | Literal["message"]
State = Literal["live", "deleted", "retracted", "pruned", "erased"]
Outcome = Literal["added", "duplicate", "forgotten", "paused", "proposed", "refused"]
Via = Literal["match", "preloaded", "knowledge", "living_memory", "quote"]
Speaker = Literal["user", "assistant"]
RequestKind = Literal["claim", "retract", "widen", "adopt"]
NewsKind = Literal["approved", "declined", "lapsed", "retracted", "claimed", "handed_over"]
Sort = Literal["newest", "last_used", "most_used"]
Miss = Literal["below_floor", "outside_top_k", "deleted", "expired", "other_agent", "other_scope", "paused"]
Verb = Literal[
    "edit", "delete", "erase", "restore", "transfer", "set_audience", "retract", "request_retract", "claim"
]
Action = Literal[
    "learned",
    "imported",
    "edited",
    "updated",
    "deleted",
    "restored",
    "erased",
    "transferred",
    "audience_changed",
    "retracted",
    "pruned",
    "owner_left",
    "owner_returned",
]
Reason = Literal[
    "expired",
    "faded",
    "merged",
    "over_limit",
    "conversation_ended",
    "import_undone",
    "owner_left",
    "moderated",
    "agent_choice",
]

DEFAULT_CATEGORY = "General"
DEFAULT_CHANNEL = "general"


class Value(BaseModel):
    """A frozen model whose validation errors do not quote their input."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class Source(Value):
    """Where a fact was learned. On a stored memory `at` is always set."""

    label: str = ""
    at: datetime | None = None
    url: str | None = None


class Usage(Value):
    """One of this person's answers, and the version of the memory that was recalled for it."""

    response_id: str
    label: str | None
    at: datetime
    version: int
    score: float


class Memory(Value):
    """A memory as one person sees it now."""

    id: str
    version: int
    text: str
    category: str
    source: Source
    owner: str
    created_at: datetime
    owner_name: str = ""
    audience: Audience = "me"
    team: str | None = None
    reader_count: int = 1
    scope: Scope = "workspace"
    conversation: str | None = None
    """The conversation it was learned in. Shown to the owner only."""
    channel: str | None = None
    lifetime: Lifetime = "long"
    kind: Kind = "fact"
    key: str | None = None
    agent: str | None = None
    """The only agent that may recall it, if it is restricted."""
    learned_by: str | None = None
    """The agent that produced it, or None if the person did."""
    edited_at: datetime | None = None
    edited_by_agent: str | None = None
    expires_at: datetime | None = None
    uses: int = 0
    """Everyone's answers that relied on it."""
    last_used: Usage | None = None
    """This person's latest answer that relied on it."""
    used_before_edit: bool = False
    """One of this person's answers from the last 30 days relied on text that has since been corrected."""
    strength: float = 1.0
    fading: bool = False
    owner_left: bool = False
    retract_at: datetime | None = None
    """The end of a leaver's window."""
    state: State = "live"
    removed_at: datetime | None = None
    removed_reason: Reason | None = None
    page: int | None = None
    """For knowledge, the page of the document that `source.label` names."""
    actions: tuple[Verb, ...] = ()
    """What this person may do to it."""
    pinned: bool = False
    """It is loaded first for every answer, and neither fades nor gives way to the visitor limit."""
    speaker: Speaker | None = None
    """For a quote, who said it. `source.at` is when."""
    silenced: bool = False
    """For a quote: what it says or drew on was corrected or deleted, so no agent recalls it."""
    metadata: dict[str, Any] = Field(default_factory=dict)
    """The host's own data. Shown to the owner only."""

    def __hash__(self) -> int:
        return hash((self.id, self.version))


class EarlierVersion(Value):
    """What an imported memory said before, and when that was replaced."""

    text: str
    replaced_at: datetime | None = None
    source: Source | None = None


class NewMemory(Value):
    """One item for `remember_many` or `offer`. The fields are the arguments of `remember`."""

    text: str
    category: str = DEFAULT_CATEGORY
    source: Source | str | None = None
    expires_at: datetime | None = None
    audience: Audience = "me"
    team: str | None = None
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"
    agent_only: bool = False
    key: str | None = None
    earlier: tuple[EarlierVersion, ...] = ()
    """Replaced versions, oldest first. Only an import may bring them."""
    pinned: bool = False
    metadata: dict[str, Any] | None = None

    def __hash__(self) -> int:
        return hash(self.text)


class Offered(Value):
    """What became of one offered item. `memory` is None when it was forgotten or refused, or in a pause."""

    outcome: Outcome
    memory: Memory | None = None
    reason: str | None = None
    """Why the host's policy refused it."""


class ImportBatch(Value):
    """An import that `undo_import` can take back, with an outcome for each item in order."""

    id: str
    outcomes: tuple[Outcome, ...]
    reasons: tuple[str | None, ...] = ()
    """For each item, why the host's policy refused it, if it did."""


class ProposedWrite(Value):
    """What a policy is asked about: some text, as it would be stored."""

    text: str
    user: str
    """Who is writing."""
    agent: str | None = None
    """The agent that acts for them, if any."""
    kind: WriteKind = "fact"
    """A "message" is for the raw log of a chat, which the Archivist learns from."""
    audience: Audience = "me"
    workspace: str = "default"
    metadata: dict[str, Any] = Field(default_factory=dict)


class Change(Value):
    """What `on_change` is told: something that has happened to a memory or a quote. It holds no text."""

    action: Action
    memory_id: str
    actor: str | None
    """None for the store's own work."""
    agent: str | None
    at: datetime
    kind: Kind
    owner: str
    workspace: str


class Knowledge(Value):
    """A chunk that the host retrieved from its own documents."""

    text: str
    document: str = ""
    page: int | None = None
    url: str | None = None
    score: float = 0.0


class Hit(Value):
    """A recalled memory. From `recalled_for`, `memory` has the text and version that the answer saw."""

    memory: Memory
    score: float
    disputed: bool = False
    """Another live memory contradicts it, so an answer should hedge."""
    match: tuple[int, int] | None = None
    """Start and end, in code points, of the phrase that matched. Recorded with the trail."""
    via: Via = "match"
    since: Literal["unchanged", "edited", "removed"] = "unchanged"
    current: Memory | None = None
    """In a trail, the memory as it is now; None if it was removed or is knowledge."""


class Candidate(Value):
    """A memory that was weighed for a question. The score and its three parts are each from 0 to 1."""

    memory: Memory
    score: float
    meaning: float
    """How alike the two read to the embedder. 0 while search is by keyword."""
    keyword: float
    """The share of the question's keywords that it has, rare ones counting more."""
    strength: float
    """Below 1 once a short-term memory fades."""
    recalled: bool
    reason: Miss | None = None
    """Why it was not recalled."""
    below_floor: bool = False
    """It scored too low to be recalled, whatever else `reason` says kept it out."""


class Conflict(Value):
    """Two live memories that disagree. `first` is the older."""

    first: Memory
    second: Memory
    reason: str


class Page(Value):
    """One page of a browse, by default grouped by category and newest first within each."""

    items: list[Memory]
    total: int
    """Matches under the query and every filter."""
    counts: dict[str, int]
    """Matches per category under the query and the other filters, in display order."""
    next_cursor: str | None = None
    related: list[Memory] = []
    """Up to five matches by meaning, not counted. First page only."""
    conflicts: list[Conflict] = []
    """Open pairs of which at least one side matches. First page only."""
    scopes: list[Scope] = []
    """Every scope that holds a memory, whatever the query and filters."""
    agents: list[str] = []
    """Every agent that produced a memory, whatever the query and filters."""
    sources: list[str] = []
    """The labels of the 200 commonest sources, in alphabetical order, whatever the query and filters."""


class LedgerEntry(Value):
    """One event in a memory's life, with the text as it stood afterwards."""

    action: Action
    actor: str | None
    """None for the store's own work and for an erased person."""
    at: datetime
    text: str | None
    """None once erased, and for a first version that was not shared with this reader."""
    version: int
    actor_name: str | None = None
    agent: str | None = None
    source: Source | None = None
    owner: str | None = None
    owner_name: str | None = None
    audience: Audience = "me"
    team: str | None = None
    reason: Reason | None = None
    replaced_at: datetime | None = None
    """When an edit replaced this text; None while it is current."""
    uses: int = 0
    """This person's answers that relied on this version."""
    pinned: bool = False
    claimed: bool = False
    """For a transfer, that the new owner claimed it."""


class Member(Value):
    """One person in a workspace's directory."""

    user: str
    name: str
    teams: tuple[str, ...] = ()
    moderator: bool = False


class AudienceChoice(Value):
    """An audience that a person could choose, and who would then read the fact."""

    audience: Audience
    team: str | None = None
    readers: list[Member]


class Request(Value):
    """Something about a shared fact that waits for a person."""

    id: str
    kind: RequestKind
    memory: Memory
    requester: str | None
    """None when a leaver's org fact waits to be adopted."""
    requester_name: str | None
    at: datetime
    can_decide: bool
    agent: str | None = None
    audience: Audience | None = None
    """For `widen`: the audience that the agent proposes."""
    team: str | None = None


class SharingNews(Value):
    """How one of this person's requests ended, or what someone did to a shared fact that is or was theirs."""

    id: str
    kind: NewsKind
    request: RequestKind | None = None
    """What they had asked for, if it was approved, declined or lapsed."""
    memory_id: str
    text: str | None
    """As it read then. None if they may no longer see it."""
    actor: str | None
    """Who decided or acted. None for the store's own work and for an erased person."""
    actor_name: str | None
    owner_name: str | None = None
    """For `claimed`, who owns it since."""
    at: datetime


class UserSummary(Value):
    """One person known to the store, with the live memories that they own."""

    user: str
    memories: int
    workspaces: tuple[str, ...]


class StoreStatus(Value):
    """How the store searches just now."""

    search: Literal["hybrid", "keyword"]
    reason: Literal["embedder_unavailable", "embedder_mismatch"] | None = None
    message: str | None = None
    model_problems: dict[str, str] = {}
    """By agent, why this process last found its language model unusable."""


class MaintenanceReport(Value):
    """What one `maintain()` did."""

    pruned: int = 0
    merged: int = 0
    embedded: int = 0
    conflicts_found: int = 0


class Dossier(Value):
    """A memory with everything that its owner can know about it."""

    memory: Memory
    history: list[LedgerEntry]
    usages: list[Usage]
