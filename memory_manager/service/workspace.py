"""The directory that the host keeps: members, teams and moderators."""

from collections.abc import Iterable

from memory_manager.domain import access, validation
from memory_manager.domain.record import org_partition
from memory_manager.domain.types import Member
from memory_manager.service import moderating
from memory_manager.service.core import Core
from memory_manager.storage import directory, partitions, records
from memory_manager.storage.transaction import Transaction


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
        with self._core.database.writing(alone=True) as tx:
            name = name or directory.names(tx, self.name, [user]).get(user, user)
            member = Member(user=user, name=name, teams=tuple(joined), moderator=bool(moderator))
            directory.put_member(tx, self.name, member)
            self._follow_change(tx, user)

    def remove_member(self, user: str) -> None:
        """They lose access to shared facts at once. Their own private memories stay."""
        user = validation.identifier(user, "user")
        with self._core.database.writing(alone=True) as tx:
            directory.remove_member(tx, self.name, user)
            self._follow_change(tx, user)

    def members(self) -> list[Member]:
        """Everyone in the directory, by name."""
        with self._core.database.snapshot() as tx:
            return directory.members(tx, self.name)

    def _follow_change(self, tx: Transaction, user: str) -> None:
        """Leaving one team is leaving, as far as that team's facts go."""
        now = self._core.now()
        viewer = directory.viewer(tx, user, self.name)
        for record in records.shared_by(tx, self.name, user):
            present = access.in_audience(viewer, record)
            if not present and not record.owner_left:
                moderating.orphan(self._core, tx, now, record)
            elif present and record.owner_left and (record.retract_at is None or now < record.retract_at):
                moderating.reunite(tx, now, record)
                moderating.close_moot_requests(tx, self.name, memory_no=record.no)
        moderating.close_moot_requests(tx, self.name, requester=user)
        partitions.bump(tx, org_partition(self.name))
