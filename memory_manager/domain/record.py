"""A memory as it is stored, before anyone's view of it is worked out."""

import hashlib
from typing import NamedTuple

from memory_manager.domain.moments import NEVER
from memory_manager.domain.types import Audience, Kind, Lifetime, Reason, Scope, State
from memory_manager.domain.wording import canonical


class Record(NamedTuple):
    """The current-state row joined with its current version. Times are moments."""

    no: int
    id: str
    partition: str
    workspace: str
    owner: str
    audience: Audience
    team: str | None
    scope: Scope
    conversation: str | None
    channel: str | None
    agent: str | None
    learned_by: str | None
    kind: Kind
    lifetime: Lifetime
    state: State
    reason: Reason | None
    version: int
    text_version: int
    category: str
    key: str | None
    batch: str | None
    created_at: int
    changed_at: int
    touched_at: int
    edited_at: int | None
    edited_by_agent: str | None
    expires_at: int | None
    retract_at: int | None
    owner_left: bool
    uses: int
    pinned: bool
    metadata_json: str | None
    text: str
    source_label: str
    source_url: str | None
    source_at: int

    @property
    def imported(self) -> bool:
        return self.batch is not None


class Facet(NamedTuple):
    """What a search may filter a row by. Many rows share one."""

    category: str
    scope: Scope
    conversation: str | None
    channel: str | None
    agent: str | None
    learned_by: str | None
    kind: Kind
    audience: Audience
    owner: str
    pinned: bool
    imported: bool


def facet_of(record: Record) -> Facet:
    return Facet(*(getattr(record, name) for name in Facet._fields))


def visible_until(expires_at: int | None, retract_at: int | None) -> int:
    return min(NEVER if expires_at is None else expires_at, NEVER if retract_at is None else retract_at)


def _digest(*parts: str) -> str:
    # No part can hold NUL, so different parts never join to the same string.
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def fingerprint(owner: str, text: str) -> str:
    return _digest("text", owner, canonical(text))


def notice_id_of(person: str, workspace: str, response_id: str, kind: str, subject: str | None) -> str:
    return _digest("notice", person, workspace, response_id, kind, subject or "")


def chunk_id(document: str, page: int | None, text: str) -> str:
    """The same chunk gets the same id, so that it stays out when an answer is regenerated."""
    return _digest("chunk", document, str(page), text)


def person_partition(workspace: str, user: str) -> str:
    return _digest("person", workspace, user)


def account_partition(user: str) -> str:
    return _digest("account", user)


def team_partition(workspace: str, team: str) -> str:
    return _digest("team", workspace, team)


def org_partition(workspace: str) -> str:
    return _digest("org", workspace)


def quote_partition(workspace: str, user: str, agent: str) -> str:
    return _digest("quotes", workspace, user, agent)


def partition_of(workspace: str, owner: str, audience: Audience, team: str | None, scope: Scope) -> str:
    """The set of memories that have exactly this one's readers."""
    if audience == "org":
        return org_partition(workspace)
    if audience == "team":
        return team_partition(workspace, team or "")
    return account_partition(owner) if scope == "account" else person_partition(workspace, owner)


def duplicate_key(record: Record) -> tuple[str | None, ...]:
    """Live memories with the same text and the same key are duplicates."""
    return (
        record.partition,
        record.owner,
        record.scope,
        record.conversation if record.scope == "conversation" else None,
        record.channel,
        record.agent,
        record.kind,
    )
