"""Audiences, owners, and the requests that other readers make."""

from memory_manager.domain import access, validation
from memory_manager.domain.errors import InvalidInput, NotAllowed, NotFound
from memory_manager.domain.record import Record
from memory_manager.domain.types import Audience, AudienceChoice, Member, Memory, Request
from memory_manager.service import comparing, moderating, presenting
from memory_manager.service.core import Step
from memory_manager.service.handle import Handle
from memory_manager.storage import directory, ledger, records, requests
from memory_manager.storage.requests import Pending


class Sharing(Handle):
    def audiences(self) -> list[AudienceChoice]:
        """Whom this person could share with, narrowest first: themselves, each of their teams, the org."""
        with self._reading() as step:
            members = directory.members(step.tx, self.workspace) if step.viewer.member else []
        me = [member for member in members if member.user == self.user] or [
            Member(user=self.user, name=self.user)
        ]
        choices = [AudienceChoice(audience="me", readers=me)]
        for team in sorted(step.viewer.teams):
            choices.append(
                AudienceChoice(audience="team", team=team, readers=[m for m in members if team in m.teams])
            )
        return [*choices, AudienceChoice(audience="org", readers=members)] if members else choices

    def readers(self, id: str) -> list[Member]:
        """Who can read a memory now."""
        with self._reading() as step:
            record = step.readable(id)
        choices = self.audiences()
        return next(
            (c.readers for c in choices if (c.audience, c.team) == (record.audience, record.team)), []
        )

    def set_audience(
        self, id: str, audience: Audience, *, team: str | None = None, keep_source: bool = True
    ) -> Memory:
        """Widen or narrow a fact. New readers see this version and later ones, never the earlier."""
        audience = validation.choice(audience, "audience", Audience)
        team = validation.optional_identifier(team, "team")
        with self._writing() as step:
            record = _set_audience(step, step.readable(id), audience, team, keep_source)
            memory = presenting.one(step, record)
        comparing.after_write(self._core, [record.no])
        return memory

    def propose_audience(self, id: str, audience: Audience, *, team: str | None = None) -> Request:
        """An agent's way to widen: the person approves or declines."""
        audience = validation.choice(audience, "audience", Audience)
        team = validation.optional_identifier(team, "team")
        with self._writing() as step:
            record = step.permitted(id, "edit")
            team = access.choose_team(step.viewer, audience, team)
            if not access.can_be_shared(record) or not access.widens(record, audience, team):
                raise InvalidInput("Only a wider audience, for a workspace or channel fact, can be proposed.")
            return moderating.ask(step, "widen", record, audience, team)

    def transfer(self, id: str, to: str, *, keep_source: bool = True) -> Memory:
        """Hand a shared fact to someone who can read it."""
        to = validation.identifier(to, "to")
        with self._writing() as step:
            record = step.permitted(id, "transfer")
            if not access.in_audience(directory.viewer(step.tx, to, self.workspace), record):
                raise NotAllowed("A fact can be transferred only to someone who can read it.")
            if to != self.user:
                record = moderating.hand_over(step, record, to, keep_source)
            return presenting.one(step, record)

    def claim(self, id: str) -> Request | None:
        """Ask to own someone else's fact. In a leaver's window it is taken at once, and this returns None."""
        with self._writing() as step:
            record = step.permitted(id, "claim")
            if record.retract_at is None:
                return moderating.ask(step, "claim", record)
            moderating.hand_over(step, record, self.user)
        return None

    def retract(self, id: str) -> Request | None:
        """The owner's retraction is immediate and returns None. Anyone else's is a request."""
        with self._writing() as step:
            record = step.readable(id)
            if record.owner != self.user:
                access.require(step.viewer, record, "request_retract", step.now)
                return moderating.ask(step, "retract", record)
            _retract(step, record)
        return None

    def requests(self) -> list[Request]:
        """What waits for this person to decide, and what they asked of others, oldest first."""
        with self._reading() as step:
            return moderating.present_requests(step, _visible_requests(step))

    def approve(self, request_id: str, *, keep_source: bool = True) -> None:
        """Grant a request. Approving an `adopt` request makes the moderator the owner."""
        with self._writing() as step:
            pending, record = _decide(step, request_id)
            if pending.kind == "retract":
                _retract(step, record)
            elif pending.kind == "widen":
                _set_audience(step, record, pending.audience or "me", pending.team, keep_source)
            else:
                moderating.hand_over(step, record, pending.requester or self.user, keep_source)
        comparing.after_write(self._core, [record.no])

    def decline(self, request_id: str) -> None:
        """Refuse a request. Declining to adopt a leaver's org fact retracts it."""
        with self._writing() as step:
            pending, record = _decide(step, request_id)
            if pending.kind == "adopt":
                _retract(step, record)

    def withdraw(self, request_id: str) -> None:
        """Take back one's own request."""
        with self._writing() as step:
            pending, record = _find_request(step, request_id)
            if not access.can_withdraw(step.viewer, pending.requester, pending.agent):
                raise NotAllowed("Only whoever made a request can withdraw it.")
            _close(step, pending, record)


def _set_audience(
    step: Step, record: Record, audience: Audience, team: str | None, keep_source: bool
) -> Record:
    access.require(step.viewer, record, "edit", step.now)
    if audience == "team" and team is None:
        team = record.team
    source_changes = moderating.without_source(record, keep_source)
    if (audience, team) == (record.audience, record.team):
        if source_changes:
            return ledger.change(step.tx, step.actor, "updated", record, **source_changes)
        return record
    if not access.can_be_shared(record):
        raise InvalidInput('Conversation and account memories take audience="me" only.')
    team = access.choose_team(step.viewer, audience, team)
    if access.widens(record, audience, team):
        access.require_person(step.viewer, "widen an audience")
    changes = {"audience": audience, "team": team, "conversation": None, **source_changes}
    if record.audience == "me":
        # That it was corrected while private is part of its private past.
        changes.update(edited_at=None, edited_by_agent=None)
    record = ledger.change(step.tx, step.actor, "audience_changed", record, **changes)
    moderating.close_moot_requests(step.tx, record.workspace, memory_no=record.no)
    return record


def _retract(step: Step, record: Record) -> None:
    reason = None if record.owner == step.viewer.user else "moderated"
    ledger.change(step.tx, step.actor, "retracted", record, state="retracted", reason=reason)


def _visible_requests(step: Step, **which: object) -> list[tuple[Pending, Record]]:
    waiting = requests.find(step.tx, step.viewer.workspace, **which) if step.viewer.member else []
    facts = records.by_numbers(step.tx, list({pending.memory_no for pending in waiting}))
    return [
        (pending, record)
        for pending in waiting
        if access.can_see_request(
            step.viewer, record := facts[pending.memory_no], pending.kind, pending.requester
        )
        and access.is_live(record, step.now)
    ]


def _find_request(step: Step, request_id: str) -> tuple[Pending, Record]:
    found = _visible_requests(step, id=validation.identifier(request_id, "request_id"))
    if not found:
        raise NotFound("There is no such request.")
    return found[0]


def _decide(step: Step, request_id: str) -> tuple[Pending, Record]:
    pending, record = _find_request(step, request_id)
    if not access.can_decide(step.viewer, record, pending.kind):
        raise NotAllowed(
            "Only the owner or a moderator decides a request, and an agent cannot do it for them."
        )
    _close(step, pending, record)
    return pending, record


def _close(step: Step, pending: Pending, record: Record) -> None:
    requests.close(step.tx, [pending])
    ledger.revise(step.tx, record)
