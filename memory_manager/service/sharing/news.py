"""Telling a person what became of their requests, and of the shared facts that they own."""

from collections.abc import Sequence

from memory_manager.domain import access
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.record import Record
from memory_manager.domain.types import SharingNews
from memory_manager.service.runtime.core import Step
from memory_manager.storage import directory, news, notices, records
from memory_manager.storage.news import Told


def latest(step: Step, limit: int) -> list[SharingNews]:
    viewer = step.viewer
    access.require_person(viewer, "read sharing news")
    told = news.of_person(step.tx, viewer.user, viewer.workspace, limit)
    nos = list({one.memory_no for one in told})
    facts, versions = records.by_numbers(step.tx, nos), notices.versions(step.tx, nos)
    people = {one.actor for one in told} | {version.owner for version in versions.values()}
    names = directory.names(step.tx, viewer.workspace, {person for person in people if person})
    found = []
    for one in told:
        version = versions.get((one.memory_no, one.version))
        shown = version and _may_quote(step, one, facts[one.memory_no], version)
        owner = version.owner if version and one.kind == "claimed" else None
        found.append(
            SharingNews(
                id=one.id,
                kind=one.kind,
                request=one.request,
                memory_id=facts[one.memory_no].id,
                text=version.text if version and shown else None,
                actor=one.actor,
                actor_name=one.actor and names.get(one.actor, one.actor),
                owner_name=owner and names.get(owner, owner),
                at=to_datetime(one.at),
            )
        )
    return found


def dismiss(step: Step, ids: Sequence[str]) -> None:
    access.require_person(step.viewer, "dismiss sharing news")
    news.drop(step.tx, step.viewer.user, step.viewer.workspace, ids)
    step.tell_panels()


def _may_quote(step: Step, told: Told, record: Record, version: access.Addressed) -> bool:
    """What has been taken from its readers is quoted only to the one who asked for just that."""
    granted = (told.kind, told.request) == ("approved", "retract")
    still_theirs = granted or access.can_trace(step.viewer, record, step.now)
    return still_theirs and access.in_audience(step.viewer, version)
