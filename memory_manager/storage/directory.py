"""Members, teams, and each person's own settings."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import (
    Select,
    Table,
    and_,
    bindparam,
    case,
    delete,
    func,
    literal,
    null,
    or_,
    select,
    union_all,
)

from memory_manager.domain.access import Viewer
from memory_manager.domain.types import DEFAULT_CHANNEL, Member
from memory_manager.storage.agent_tables import CONVERSATION
from memory_manager.storage.quote_tables import QUOTED, QUOTES_OFF
from memory_manager.storage.tables import (
    CHUNK,
    FORMER_MEMBER,
    MEMBER,
    MEMORY,
    PAUSED,
    TALLY,
    TEAM_MEMBER,
    USAGE,
)
from memory_manager.storage.transaction import Transaction


def _about(table: Table, what: str, value: object) -> Select[str, str]:
    return select(literal(what), value).where(  # type: ignore[call-overload,no-any-return]
        table.c.workspace == bindparam("workspace"), table.c.person == bindparam("person")
    )


# One statement, because every operation starts with it.
_VIEWER = union_all(
    _about(MEMBER, "role", case((MEMBER.c.moderator, "moderator"), else_="member")),
    _about(TEAM_MEMBER, "team", TEAM_MEMBER.c.team),
    _about(PAUSED, "paused", PAUSED.c.person),
    _about(QUOTES_OFF, "quotes off", QUOTES_OFF.c.person),
    _about(CONVERSATION, "channel", CONVERSATION.c.channel).where(
        CONVERSATION.c.id == bindparam("conversation")
    ),
)
_PEOPLE = bindparam("people", expanding=True, type_=MEMBER.c.person.type)
_NAMES = union_all(
    *(
        select(table.c.person, table.c.name).where(
            table.c.workspace == bindparam("workspace"), table.c.person.in_(_PEOPLE)
        )
        for table in (MEMBER, FORMER_MEMBER)
    )
)


def viewer(
    tx: Transaction, user: str, workspace: str, agent: str | None = None, conversation: str | None = None
) -> Viewer:
    rows = tx.glanced(_VIEWER, person=user, workspace=workspace, conversation=conversation)
    known = dict(rows)
    return Viewer(
        user=user,
        workspace=workspace,
        member="role" in known,
        moderator=known.get("role") == "moderator",
        teams=frozenset([value for what, value in rows if what == "team"]),
        paused="paused" in known,
        agent=agent,
        conversation=conversation,
        channel=known.get("channel", DEFAULT_CHANNEL),
        keeps_conversations="quotes off" not in known,
    )


_MEMBERS = select(MEMBER).where(MEMBER.c.workspace == bindparam("workspace"))
_TEAMS = select(TEAM_MEMBER).where(TEAM_MEMBER.c.workspace == bindparam("workspace"))


def members(tx: Transaction, workspace: str) -> list[Member]:
    teams = defaultdict(list)
    for row in tx.rows(_TEAMS, workspace=workspace):
        teams[row.person].append(row.team)
    found = [
        Member(
            user=row.person, name=row.name, teams=tuple(sorted(teams[row.person])), moderator=row.moderator
        )
        for row in tx.rows(_MEMBERS, workspace=workspace)
    ]
    return sorted(found, key=lambda member: (member.name.casefold(), member.user))


def names(tx: Transaction, workspace: str, users: Collection[str]) -> dict[str, str]:
    """Of members, and of those who have left."""
    return dict(tx.glanced(_NAMES, workspace=workspace, people=tuple(users)))


_READERS = union_all(
    select(TEAM_MEMBER.c.team, func.count())
    .where(TEAM_MEMBER.c.workspace == bindparam("workspace"))
    .group_by(TEAM_MEMBER.c.team),
    select(null(), func.count()).where(MEMBER.c.workspace == bindparam("workspace")),
)


def reader_counts(tx: Transaction, workspace: str) -> dict[str | None, int]:
    """By team; the whole workspace is under None."""
    return dict(tx.glanced(_READERS, workspace=workspace))


def listed_in(tx: Transaction, user: str) -> list[str]:
    """The workspaces of which this person is or was a member."""
    both = (select(table.c.workspace).where(table.c.person == user) for table in (MEMBER, FORMER_MEMBER))
    return sorted(workspace for (workspace,) in tx.rows(union_all(*both)))


def put_member(tx: Transaction, workspace: str, member: Member) -> None:
    _strike_out(tx, workspace, member.user)
    who = {"workspace": workspace, "person": member.user}
    tx.insert(MEMBER, [{**who, "name": member.name, "moderator": member.moderator}])
    tx.insert(TEAM_MEMBER, [{**who, "team": team} for team in member.teams])


def remove_member(tx: Transaction, workspace: str, user: str) -> None:
    name = names(tx, workspace, [user]).get(user)
    _strike_out(tx, workspace, user)
    if name is not None:
        tx.insert(FORMER_MEMBER, [{"workspace": workspace, "person": user, "name": name}])


def _strike_out(tx: Transaction, workspace: str, user: str) -> None:
    for table in (MEMBER, FORMER_MEMBER, TEAM_MEMBER):
        tx.execute(delete(table).where(table.c.workspace == workspace, table.c.person == user))


def set_paused(tx: Transaction, workspace: str, user: str, paused: bool) -> None:
    _set_listed(tx, PAUSED, workspace, user, paused)


def set_keeps_conversations(tx: Transaction, workspace: str, user: str, keeps: bool) -> None:
    _set_listed(tx, QUOTES_OFF, workspace, user, not keeps)


def _set_listed(tx: Transaction, table: Table, workspace: str, user: str, listed: bool) -> None:
    if listed:
        tx.insert_missing(table, [{"workspace": workspace, "person": user}])
    else:
        tx.execute(delete(table).where(table.c.workspace == workspace, table.c.person == user))


_ARCHIVED = select(CONVERSATION.c.id).where(
    CONVERSATION.c.workspace == bindparam("workspace"),
    CONVERSATION.c.person == bindparam("person"),
    CONVERSATION.c.status == "archived",
)


def archived_conversations(tx: Transaction, workspace: str, user: str) -> set[str]:
    return {conversation for (conversation,) in tx.tuples(_ARCHIVED, workspace=workspace, person=user)}


def presence(tx: Transaction, now: int, user: str | None = None) -> dict[str, dict[str, int]]:
    """By person, each workspace that holds something of theirs, and their live memories in it."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for table in (MEMBER, FORMER_MEMBER, PAUSED, CONVERSATION, USAGE, TALLY, CHUNK, QUOTED, QUOTES_OFF):
        seen = select(table.c.person, table.c.workspace).distinct()
        for person, workspace in tx.rows(seen if user is None else seen.where(table.c.person == user)):
            found[person][workspace] = 0
    live = and_(
        MEMORY.c.state == "live",
        *(or_(end.is_(None), end > now) for end in (MEMORY.c.expires_at, MEMORY.c.retract_at)),
    )
    owned = (
        select(MEMORY.c.owner, MEMORY.c.workspace, func.sum(case((live, 1), else_=0)))
        .where(MEMORY.c.owner != "" if user is None else MEMORY.c.owner == user)
        .group_by(MEMORY.c.owner, MEMORY.c.workspace)
    )
    for person, workspace, count in tx.rows(owned):
        found[person][workspace] = count
    return found
