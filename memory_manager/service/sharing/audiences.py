"""Who reads a fact, and changing that."""

from collections.abc import Sequence

from memory_manager.domain import access
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.record import Record
from memory_manager.domain.types import DEFAULT_CATEGORY, Audience, AudienceChoice, Member, Request
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.sharing import ownership
from memory_manager.service.sharing.requests import ask, close_moot_requests
from memory_manager.storage import directory, ledger, records


def choices(step: Step) -> list[AudienceChoice]:
    user = step.viewer.user
    members = directory.members(step.tx, step.viewer.workspace) if step.viewer.member else []
    me = [member for member in members if member.user == user] or [Member(user=user, name=user)]
    found = [AudienceChoice(audience="me", readers=me)]
    for team in sorted(step.viewer.teams):
        found.append(
            AudienceChoice(audience="team", team=team, readers=[m for m in members if team in m.teams])
        )
    return [*found, AudienceChoice(audience="org", readers=members)] if members else found


def readers(step: Step, record: Record) -> list[Member]:
    return next(
        (c.readers for c in choices(step) if (c.audience, c.team) == (record.audience, record.team)), []
    )


def other_readers(step: Step, found: Sequence[Record] | None = None) -> int:
    """How many other people read one of these facts, or of all that this person owns."""
    if found is not None:
        teams = {record.team for record in found if record.audience != "me"}
    else:
        shared = access.shared_partitions(step.viewer)
        teams = set(records.shared_teams(step.tx, shared, step.viewer.user, step.now) if shared else ())
    members = directory.members(step.tx, step.viewer.workspace) if teams else []
    return sum(m.user != step.viewer.user and not teams.isdisjoint((None, *m.teams)) for m in members)


def propose(step: Step, memory_id: str, audience: Audience, team: str | None) -> Request:
    record = step.permitted(memory_id, "edit")
    team = access.choose_team(step.viewer, audience, team)
    if not access.can_be_shared(record) or not access.widens(record, audience, team):
        raise InvalidInput("Only a wider audience, for a workspace or channel fact, can be proposed.")
    return ask(step, "widen", record, audience, team)


def change(
    write: Write,
    record: Record,
    audience: Audience,
    team: str | None,
    keep_source: bool,
    keep_category: bool = True,
) -> Record:
    access.require(write.viewer, record, "edit", write.now)
    write.compare_later(record)
    if audience == "team" and team is None:
        team = record.team
    left_out = ownership.without_source(record, keep_source)
    if not keep_category and record.category != DEFAULT_CATEGORY:
        left_out["category"] = DEFAULT_CATEGORY
    if (audience, team) == (record.audience, record.team):
        if left_out:
            return ledger.change(write.tx, write.actor, "updated", record, **left_out)
        return record
    if not access.can_be_shared(record):
        raise InvalidInput('Conversation and account memories take audience="me" only.')
    team = access.choose_team(write.viewer, audience, team)
    if access.widens(record, audience, team):
        access.require_person(write.viewer, "widen an audience")
    changes = {"audience": audience, "team": team, "conversation": None, **left_out}
    if record.audience == "me":
        # That it was corrected while private is part of its private past.
        changes.update(edited_at=None, edited_by_agent=None)
    record = ledger.change(write.tx, write.actor, "audience_changed", record, **changes)
    close_moot_requests(write.tx, write.actor, record.workspace, memory_no=record.no)
    return record
