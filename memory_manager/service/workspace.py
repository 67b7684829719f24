"""The directory that the host keeps: members, teams and moderators."""

from collections.abc import Iterable

from memory_manager.domain import access, validation
from memory_manager.domain.access import Viewer
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.record import Record, org_partition, person_partition
from memory_manager.domain.types import Member
from memory_manager.service.conflicts import comparison
from memory_manager.service.runtime.core import Core
from memory_manager.service.runtime.tracing import all_traced
from memory_manager.service.sharing import ownership
from memory_manager.service.sharing.requests import close_moot_requests
from memory_manager.storage import directory, ledger, locks, partitions, records
from memory_manager.storage.transaction import Transaction


@all_traced()
class Workspace:
    """Who belongs to one workspace. Private memory needs no membership."""

    def __init__(self, core: Core, name: str) -> None:
        self._core = core
        self.name = name

    def add_member(
        self, user: str, *, name: str | None = None, teams: Iterable[str] = (), moderator: bool = False
    ) -> None:
        """Add someone, or replace their teams and role. Without a `name`, they keep the one they have."""
        user = validation.identifier(user, "user")
        name = None if name is None else validation.text(name, "name", validation.MAX_NAME)
        joined = sorted(
            {validation.identifier(team, "A team") for team in validation.several(teams, "teams")}
        )
        # A database's 0 and 1 pass. The string "false" would make a moderator.
        if moderator not in (True, False):
            raise InvalidInput("moderator must be True or False.")
        with self._core.database.writing() as tx:
            locks.take(tx, locks.member(user, self.name))
            name = name or directory.names(tx, self.name, [user]).get(user, user)
            member = Member(user=user, name=name, teams=tuple(joined), moderator=bool(moderator))
            before = directory.viewer(tx, user, self.name)
            directory.put_member(tx, self.name, member)
            newly_met = _newly_read_together(tx, before, self._follow_change(tx, user))
            ledger.await_check(tx, newly_met)
        comparison.after_write(self._core, [record.no for record in newly_met])

    def remove_member(self, user: str) -> None:
        """They lose access to shared facts at once. Their own private memories stay."""
        user = validation.identifier(user, "user")
        with self._core.database.writing() as tx:
            locks.take(tx, locks.member(user, self.name))
            directory.remove_member(tx, self.name, user)
            self._follow_change(tx, user)

    def members(self) -> list[Member]:
        """Everyone in the directory, by name."""
        with self._core.database.snapshot() as tx:
            return directory.members(tx, self.name)

    def _follow_change(self, tx: Transaction, user: str) -> Viewer:
        """Leaving one team is leaving, as far as that team's facts go."""
        now = self._core.now()
        viewer = directory.viewer(tx, user, self.name)
        for record in records.shared_by(tx, self.name, user):
            present = access.in_audience(viewer, record)
            if not present and not record.owner_left:
                ownership.orphan(self._core, tx, now, record)
            elif present and record.owner_left and (record.retract_at is None or now < record.retract_at):
                ownership.reunite(tx, now, record)
                close_moot_requests(tx, ledger.Actor(now), self.name, memory_no=record.no)
        close_moot_requests(tx, ledger.Actor(now), self.name, requester=user)
        partitions.bump(tx, org_partition(self.name))
        return viewer


def _newly_read_together(tx: Transaction, before: Viewer, after: Viewer) -> list[Record]:
    """One side of every pair of facts that nobody could read together until this person joined."""
    gained = sorted({*access.partitions(after)} - {*access.partitions(before)})
    if not gained:
        return []
    own = records.live_in(tx, [person_partition(after.workspace, after.user)])
    if own and len(shared := records.live_in(tx, gained)) <= len(own):
        return shared
    of_teams = records.live_in(tx, [key for key in gained if key != org_partition(after.workspace)])
    others = [m for m in directory.members(tx, after.workspace) if m.user != after.user] if of_teams else []
    return own if any(after.teams <= {*other.teams} for other in others) else [*own, *of_teams]
