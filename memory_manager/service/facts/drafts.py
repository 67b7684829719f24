"""From what a caller offers to a record that is ready to store."""

import uuid
from collections.abc import Iterable
from typing import NamedTuple

from memory_manager.domain import access, metadata, validation
from memory_manager.domain.access import Viewer
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.policy import Content
from memory_manager.domain.record import Record, fingerprint, partition_of
from memory_manager.domain.types import Audience, Lifetime, NewMemory, Scope
from memory_manager.service.runtime.handles import Handle, core_of


class Draft(NamedTuple):
    """A checked item. Its record is private until `place` has seen the directory."""

    record: Record
    fingerprint: str
    audience: Audience
    team: str | None
    earlier: tuple[tuple[Record, int], ...]
    """Versions that an import brings along, each with the moment it was replaced."""


class ImportedMemory(NewMemory):
    """An item from a file, which may name the only agent, channel or conversation that it reaches."""

    only_agent: str | None = None
    only_channel: str | None = None
    only_conversation: str | None = None


def draft_all(handle: Handle, items: Iterable[str | NewMemory], *, importing: bool = False) -> list[Draft]:
    now = core_of(handle.store).now()
    drafts = []
    for position, item in enumerate(validation.several(items, "items"), 1):
        try:
            drafts.append(draft(handle, item, now, importing=importing))
        except InvalidInput as error:
            raise InvalidInput(f"Item {position}: {error}") from None
    return drafts


def texts_of(drafts: Iterable[Draft]) -> list[Content]:
    return [content_of(item) for item in drafts]


def content_of(item: Draft) -> Content:
    """As it will be once it is placed."""
    record = item.record
    return Content(
        record.text, record.kind, "me" if record.learned_by else item.audience, record.metadata_json
    )


def draft(handle: Handle, item: str | NewMemory, now: int, *, importing: bool = False) -> Draft:
    if isinstance(item, str):
        item = _PLAIN.model_copy(update={"text": item})
    if not isinstance(item, NewMemory):
        raise InvalidInput(f"An item must be a string or a NewMemory, not {type(item).__name__}.")
    text = validation.text(item.text)
    audience = validation.choice(item.audience, "audience", Audience)
    scope = validation.choice(item.scope, "scope", Scope)
    lifetime = validation.choice(item.lifetime, "lifetime", Lifetime)
    if "conversation" in (scope, lifetime) and handle.conversation is None:
        raise InvalidInput("A conversation scope or lifetime needs a handle made with conversation=.")
    if item.agent_only and handle.agent is None:
        raise InvalidInput("agent_only needs a handle made with agent=.")
    if item.earlier and not importing:
        raise InvalidInput("Only an import can bring earlier versions.")
    label, url, learned_at = validation.source(item.source, now)
    record = Record(
        no=0,
        id=uuid.uuid4().hex,
        partition=partition_of(handle.workspace, handle.user, "me", None, scope),
        workspace=handle.workspace,
        owner=handle.user,
        audience="me",
        team=None,
        scope=scope,
        conversation=handle.conversation,
        channel=None,
        agent=handle.agent if item.agent_only else None,
        learned_by=handle.agent,
        kind="fact",
        lifetime=lifetime,
        state="live",
        reason=None,
        version=1,
        text_version=1,
        category=validation.category(item.category),
        key=validation.optional_identifier(item.key, "key"),
        batch=None,
        created_at=now,
        changed_at=now,
        touched_at=now,
        edited_at=None,
        edited_by_agent=None,
        expires_at=validation.optional_moment(item.expires_at, "expires_at"),
        retract_at=None,
        owner_left=False,
        uses=0,
        pinned=validation.flag(item.pinned, "pinned"),
        metadata_json=metadata.checked(item.metadata),
        text=text,
        source_label=label,
        source_url=url,
        source_at=learned_at,
    )
    if importing and isinstance(item, ImportedMemory):
        record = _restricted(record, item)
    if audience != "me" and not access.can_be_shared(record):
        raise InvalidInput('Conversation and account memories take audience="me" only.')
    if audience != "me" and importing:
        raise InvalidInput("Imported memories are always private.")
    earlier = []
    for version in validation.several(item.earlier, "earlier"):
        label, url, at = validation.source(version.source or item.source, learned_at)
        said = validation.text(version.text, "An earlier version's text")
        replaced_at = validation.optional_moment(version.replaced_at, "replaced_at")
        past = record._replace(text=said, source_label=label, source_url=url, source_at=at)
        earlier.append((past, now if replaced_at is None else replaced_at))
    team = validation.optional_identifier(item.team, "team")
    return Draft(record, fingerprint(handle.user, text), audience, team, tuple(earlier))


def _restricted(record: Record, item: ImportedMemory) -> Record:
    if item.only_agent:
        record = record._replace(agent=validation.identifier(item.only_agent, "agent"))
    if item.only_conversation:
        conversation = validation.identifier(item.only_conversation, "conversation")
        record = record._replace(scope="conversation", conversation=conversation)
    elif item.only_channel:
        record = record._replace(scope="channel", channel=validation.identifier(item.only_channel, "channel"))
    return record._replace(partition=partition_of(record.workspace, record.owner, "me", None, record.scope))


def place(item: Draft, viewer: Viewer) -> Draft:
    """Give a draft its channel and its audience. What an agent asks for stays a proposal."""
    record = item.record
    team = access.choose_team(viewer, item.audience, item.team)
    if record.scope == "channel" and record.channel is None:
        record = record._replace(channel=viewer.channel)
    if item.audience != "me" and viewer.agent is None:
        shared = partition_of(record.workspace, record.owner, item.audience, team, record.scope)
        record = record._replace(audience=item.audience, team=team, partition=shared, conversation=None)
    return item._replace(record=record, team=team)


_PLAIN = NewMemory(text="")
