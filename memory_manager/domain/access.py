"""Who may read a memory, and who may do what to it. The store asks here and nowhere else."""

from functools import cache
from itertools import compress
from typing import NamedTuple, Protocol

from memory_manager.domain.errors import InvalidInput, NotAllowed, NotFound
from memory_manager.domain.quotes import Quote, Silence
from memory_manager.domain.record import (
    Facet,
    Record,
    account_partition,
    org_partition,
    person_partition,
    team_partition,
    visible_until,
)
from memory_manager.domain.types import DEFAULT_CHANNEL, Audience, Reason, RequestKind, State, Verb

_MODERATORS_RESTORE: tuple[Reason, ...] = ("owner_left", "moderated")
_REFUSALS: dict[Verb, str] = {
    "edit": "Only the owner can change a memory.",
    "delete": "Only the owner can delete a memory.",
    "erase": "Only the owner can erase a memory, and an agent cannot do it for them.",
    "restore": "Only the owner restores a memory; after moderation or a leaver's window, only a moderator.",
    "transfer": "Only the owner can transfer a shared fact, and an agent cannot do it for them.",
    "set_audience": "Only a member who owns a workspace or channel fact can change its audience.",
    "retract": "Only the owner can retract a fact at once.",
    "request_retract": "Only another reader can ask to retract a shared fact, and not through an agent.",
    "claim": "Only another reader can claim a shared fact, and not through an agent.",
}


class Viewer(NamedTuple):
    """A person as the directory knows them now, and the agent and conversation they act through."""

    user: str
    workspace: str
    member: bool = False
    moderator: bool = False
    teams: frozenset[str] = frozenset()
    paused: bool = False
    agent: str | None = None
    conversation: str | None = None
    channel: str = DEFAULT_CHANNEL
    keeps_conversations: bool = True


class Addressed(Protocol):
    """A memory, or one version of it."""

    @property
    def owner(self) -> str | None: ...
    @property
    def audience(self) -> str: ...
    @property
    def team(self) -> str | None: ...


def partitions(viewer: Viewer) -> list[str]:
    """Every partition whose memories this person reads."""
    own = [person_partition(viewer.workspace, viewer.user), account_partition(viewer.user)]
    return own + shared_partitions(viewer) if viewer.member else own


def shared_partitions(viewer: Viewer) -> list[str]:
    teams = (team_partition(viewer.workspace, team) for team in viewer.teams)
    return [org_partition(viewer.workspace), *teams] if viewer.member else []


def in_audience(viewer: Viewer, subject: Addressed) -> bool:
    if subject.audience == "me":
        return subject.owner == viewer.user
    return viewer.member and (subject.audience == "org" or subject.team in viewer.teams)


def standing(record: Record, now: int) -> tuple[State, Reason | None]:
    """The state that a memory is really in, whether or not maintenance has written it down yet."""
    if record.state == "live" and not (record.expires_at is record.retract_at is None):
        until = visible_until(record.expires_at, record.retract_at)
        if until <= now:
            return "pruned", "owner_left" if until == record.retract_at else "expired"
    return record.state, record.reason


def is_live(record: Record, now: int) -> bool:
    return standing(record, now)[0] == "live"


def _agent_may_see(viewer: Viewer, agent: str | None) -> bool:
    return agent is None or viewer.agent is None or agent == viewer.agent


def is_reader(viewer: Viewer, record: Record) -> bool:
    """Whether this person is in the memory's audience, whatever its state."""
    return (
        (record.scope == "account" or record.workspace == viewer.workspace)
        and in_audience(viewer, record)
        and _agent_may_see(viewer, record.agent)
    )


def can_read(viewer: Viewer, record: Record, now: int) -> bool:
    return is_reader(viewer, record) and is_live(record, now)


def moderates(viewer: Viewer, record: Record) -> bool:
    """Moderation covers every shared fact of the workspace, and never a private one."""
    return (
        viewer.moderator
        and viewer.agent is None
        and record.audience != "me"
        and record.workspace == viewer.workspace
    )


def can_see_in_trail(viewer: Viewer, record: Record, now: int) -> bool:
    """Old answers show a fact to its readers while it lives, and afterwards to its owner alone."""
    return is_reader(viewer, record) and (is_live(record, now) or record.owner == viewer.user)


def can_trace(viewer: Viewer, record: Record, now: int) -> bool:
    """Whether its history is open: as in a trail, and to a moderator who could restore it."""
    if can_see_in_trail(viewer, record, now):
        return True
    return standing(record, now)[1] in _MODERATORS_RESTORE and moderates(viewer, record)


def can_read_version(viewer: Viewer, record: Record, version: Addressed) -> bool:
    """A version keeps the audience it was written for, so widening shows nothing that came before."""
    if version.owner == viewer.user or in_audience(viewer, version):
        return True
    return moderates(viewer, record) and (version.audience, version.team) == (record.audience, record.team)


def can_read_source(viewer: Viewer, version: Addressed, *, left_out_since: bool) -> bool:
    """A source that was left out stays out of the fact's history for good, except for whoever had it."""
    return not left_out_since or version.owner == viewer.user


def applies_here(viewer: Viewer, facet: Facet) -> bool:
    """Whether a readable memory reaches this handle's conversation, channel and agent."""
    return (
        _agent_may_see(viewer, facet.agent)
        and (facet.scope != "conversation" or facet.conversation == viewer.conversation)
        and (facet.scope != "channel" or facet.channel == viewer.channel)
    )


def can_meet(record: Record, facet: Facet | Record) -> bool:
    """Whether two facts can ever be recalled for the same answer, and so can disagree."""
    return (
        facet.kind == "fact"
        and (None in (record.agent, facet.agent) or record.agent == facet.agent)
        and (not record.scope == facet.scope == "conversation" or record.conversation == facet.conversation)
        and (not record.scope == facet.scope == "channel" or record.channel == facet.channel)
    )


def can_be_shared(record: Record) -> bool:
    return record.scope in ("workspace", "channel") and record.lifetime != "conversation"


def verbs(viewer: Viewer, record: Record, now: int) -> tuple[Verb, ...]:
    """Everything this person may do to this memory now."""
    state, reason = standing(record, now)
    reader = is_reader(viewer, record)
    owner = reader and record.owner == viewer.user
    person = viewer.agent is None
    if state == "live":
        may_share = viewer.member and can_be_shared(record)
        return _verbs_while_live(reader, owner, person, record.audience != "me", may_share)
    restorer = moderates(viewer, record) if reason in _MODERATORS_RESTORE else owner and person
    return _allowed({"restore": restorer and state != "erased", "erase": owner and person})


@cache
def _verbs_while_live(
    reader: bool, owner: bool, person: bool, shared: bool, may_share: bool
) -> tuple[Verb, ...]:
    return _allowed(
        {
            "edit": owner,
            "delete": owner,
            "erase": owner and person,
            "transfer": owner and person and shared,
            "set_audience": owner and may_share and (person or shared),
            "retract": owner,
            "request_retract": reader and person and not owner,
            "claim": reader and person and not owner,
        }
    )


def _allowed(verdicts: dict[Verb, bool]) -> tuple[Verb, ...]:
    return tuple(compress(verdicts, verdicts.values()))


def may_quote(viewer: Viewer) -> bool:
    """Whether an agent may keep this person's turns, and recall the kept ones."""
    return viewer.keeps_conversations and not viewer.paused


def reaches_quotes(viewer: Viewer, person: str, workspace: str, agent: str) -> bool:
    """Quotes are for the person, in their workspace, and for the one agent that was there."""
    return (person, workspace) == (viewer.user, viewer.workspace) and viewer.agent in (None, agent)


def holds_quote(viewer: Viewer, quote: Quote, now: int) -> bool:
    """Whether it is theirs to delete or erase, shown or not."""
    kept = quote.state in ("live", "deleted") and now < quote.expires_at
    return kept and reaches_quotes(viewer, quote.person, quote.workspace, quote.agent)


def most_silence_shown(viewer: Viewer) -> int:
    """An agent reads only what it could recall. Below every level if that is nothing."""
    if viewer.agent is None:
        return Silence.REMOVED
    return Silence.NONE if may_quote(viewer) else -1


def can_read_quote(viewer: Viewer, quote: Quote, silence: Silence, now: int) -> bool:
    return holds_quote(viewer, quote, now) and silence <= most_silence_shown(viewer)


def quote_verbs(viewer: Viewer, quote: Quote) -> tuple[Verb, ...]:
    live, person = quote.state == "live", viewer.agent is None
    return _allowed({"delete": live, "restore": person and not live, "erase": person})


def not_found() -> NotFound:
    return NotFound("There is no such memory.")


def require(viewer: Viewer, record: Record, verb: Verb, now: int) -> None:
    if verb in verbs(viewer, record, now):
        return
    visible = can_trace if verb in ("restore", "erase") else can_read
    if record.state == "erased" or not visible(viewer, record, now):
        raise not_found()
    if verb == "transfer" and record.audience == "me":
        raise NotAllowed("A private fact has no other reader to take it: share it first.")
    if verb == "claim" and record.owner == viewer.user:
        raise NotAllowed("This person already owns the fact.")
    raise NotAllowed(_REFUSALS[verb])


def require_person(viewer: Viewer, what: str) -> None:
    if viewer.agent is not None:
        raise NotAllowed(f"An agent cannot {what}; only the person can.")


def require_moderator(viewer: Viewer, what: str) -> None:
    if not viewer.moderator or viewer.agent is not None:
        raise NotAllowed(f"Only a moderator can {what}, and not through an agent.")


def choose_team(viewer: Viewer, audience: Audience, team: str | None) -> str | None:
    """Check that this person may share with an audience, and name the team if it is one."""
    if audience != "team" and team is not None:
        raise InvalidInput('team goes with audience="team" only.')
    if audience != "me" and not viewer.member:
        raise NotAllowed("Only a member of the workspace can share.")
    if audience != "team":
        return None
    if team is None and len(viewer.teams) > 1:
        raise InvalidInput("This person is in several teams: say which with team=.")
    chosen = team if team is not None else next(iter(viewer.teams), None)
    if chosen not in viewer.teams:
        raise NotAllowed("A person can share only with a team of their own.")
    return chosen


def widens(record: Record, audience: Audience, team: str | None) -> bool:
    """Whether someone who cannot read it now might afterwards. Another team counts."""
    return (
        audience != "me" and record.audience != "org" and (audience, team) != (record.audience, record.team)
    )


def can_decide(viewer: Viewer, record: Record, kind: RequestKind) -> bool:
    owner = viewer.agent is None and record.owner == viewer.user and is_reader(viewer, record)
    if kind == "widen":
        return owner
    return moderates(viewer, record) or (owner and kind != "adopt")


def can_withdraw(viewer: Viewer, requester: str | None, agent: str | None) -> bool:
    """An agent takes back only what it proposed itself."""
    return requester == viewer.user and viewer.agent in (None, agent)


def can_see_request(viewer: Viewer, record: Record, kind: RequestKind, requester: str | None) -> bool:
    return can_decide(viewer, record, kind) or (requester == viewer.user and is_reader(viewer, record))


def request_stands(
    author: Viewer | None, record: Record, kind: RequestKind, audience: Audience | None, team: str | None
) -> bool:
    """Whether a request could still be made by its author. Adoption has none."""
    if author is None:
        return record.owner_left
    if not in_audience(author, record):
        return False
    if kind != "widen":
        return author.user != record.owner
    joinable = author.member and (audience == "org" or team in author.teams)
    return author.user == record.owner and joinable and widens(record, audience or "me", team)
