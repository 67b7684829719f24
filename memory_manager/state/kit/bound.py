"""The base of every bound component's state: check who is asking, read in a thread, watch for changes."""

import hashlib
import time
from collections.abc import Mapping
from typing import Any, ClassVar

import reflex as rx
from reflex.state import StateUpdate
from reflex_base.event import Event
from reflex_base.registry import RegistrationContext

from memory_manager import Memories
from memory_manager.domain.validation import MAX_NAME
from memory_manager.state.kit.allowance import Allowance
from memory_manager.state.kit.failures import logger, report
from memory_manager.state.kit.identity import Resolver, current_memories, person_of, without_agent
from memory_manager.state.kit.transient import TransientState
from memory_manager.state.kit.watcher import Watch, watcher

# Expiry and a login's end change no revision, so an idle component reads again this often.
RECHECK_SECONDS = 60
RETRY_SECONDS = 10
MAX_SUBJECTS = 500


def _are_names(given: object, count: int) -> bool:
    if not isinstance(given, list) or not 0 < len(given) == count:
        return False
    return all(isinstance(one, str) and len(one) <= MAX_NAME for one in given)


class BoundState(TransientState, mixin=True):
    """Subclass with `mixin=True`, implement `_read`, write handlers with `@action`, and use `state_for`."""

    _resolver: ClassVar[Resolver]
    # Vars that the browser may keep when the server has lost this state, as it does in a restart.
    _outlasts_restart: ClassVar[frozenset[str]] = frozenset()
    # Vars that say where the person is. After a restart, the browser's copies go to `_resume`.
    _whereabouts: ClassVar[tuple[str, ...]] = ()
    # Whether what was last read is better than an error message when the store cannot be read.
    _keeps_rows_on_failure: ClassVar[bool] = False

    status: rx.Field[str] = rx.field("loading")
    action_error: rx.Field[str] = rx.field("")
    # Where components share this state, the subject of the one that `action_error` belongs to.
    acted_in: rx.Field[str] = rx.field("")
    reset_key: rx.Field[str] = rx.field("")

    _person: tuple[str, ...] | None = None
    _conversation: str | None = None
    _subjects: tuple[str, ...] = ()
    _socket: str = ""

    def _read(self, memories: Memories) -> Mapping[str, object]:
        """Return the value of each var that comes from the store. Runs in a thread and changes nothing."""
        raise NotImplementedError

    def _seconds_fresh(self, values: Mapping[str, Any]) -> float:
        """How long until time alone changes what `_read` returned."""
        return RECHECK_SECONDS

    def _resume(self, whereabouts: Mapping[str, str]) -> None:
        """Go back to where the person was, since leaving would take an open editor off the page."""

    def _holds_draft(self) -> bool:
        """Whether the person is typing, in which case a failed read leaves the rows in place."""
        return False

    def _refuse(self, reason: str) -> None:
        """Tell the person that their action did not happen. `reason` comes from `failures.report`."""
        self.action_error = "failed" if reason in ("stale", "invalid") else reason

    @rx.var(cache=False, initial_value="")
    async def drift(self) -> str:
        """What has changed since the last read: "person", "conversation", "unknown" or nothing.

        Reflex evaluates this after every event in the tab, the host's logout included. On any change the
        browser attaches again, and for a new person it hides the rows at once.
        """
        if not self._subjects:
            return ""
        try:
            memories = await current_memories(self, memories=type(self)._resolver)
        except Exception:
            return "unknown"
        if person_of(memories) != self._person:
            return "person"
        return "conversation" if memories and memories.conversation != self._conversation else ""

    @rx.event
    async def attach(self, subjects: list[str], reset_key: str, whereabouts: list[str] | None = None) -> None:
        """The browser says what it has mounted, and whose data it holds. Also sent on every reconnect."""
        mounted = [one for one in subjects if isinstance(one, str)] if isinstance(subjects, list) else []
        self._subjects = tuple(mounted[-MAX_SUBJECTS:])
        socket = self.router.session.session_id
        lost_here = bool(reset_key) and not self.reset_key
        if not self._subjects or reset_key != self.reset_key:
            self._start_over()
        elif socket != self._socket:
            self._assume_nothing_arrived()
        self._socket = socket
        resumed = lost_here and _are_names(whereabouts, len(self._whereabouts))
        if resumed:
            self._resume(dict(zip(self._whereabouts, whereabouts or (), strict=True)))
        await self._identify_and_show()
        if lost_here and reset_key == self.reset_key:
            self.dirty_vars.difference_update(self._outlasts_restart)
        elif resumed:
            # That was where someone else had been.
            self._start_over()
            await self._identify_and_show()

    @rx.event
    async def refresh(self) -> None:
        await self._identify_and_show()

    @rx.event
    def dismiss_error(self) -> None:
        self.action_error = ""

    def _start_over(self) -> None:
        """Forget all about the last person, here and (through `reset_key`) in the browser."""
        subjects, socket = self._subjects, self._socket
        self.reset()  # type: ignore[no-untyped-call]
        self._subjects, self._socket = subjects, socket
        watcher.remove(self._watch_key())

    async def _identify(self) -> Memories | None:
        """Ask the resolver, and start over if its answer is a new person."""
        try:
            memories = await current_memories(self, memories=type(self)._resolver)
        except Exception:
            logger.exception("The memories= resolver failed")
            self._show_failure(keep_rows=self._holds_draft())
            raise
        person = person_of(memories)
        if self._person != person:
            if self._person is not None:
                self._start_over()
            self._person = person
            self.reset_key = hashlib.blake2b(repr(person).encode(), digest_size=12).hexdigest()
        self._conversation = memories.conversation if memories else None
        return memories and without_agent(memories)

    async def _identify_and_show(self) -> None:
        if not self._subjects:
            return
        try:
            memories = await self._identify()
        except Exception:
            return
        await self._show(memories)

    async def _show(self, memories: Memories | None, allowance: Allowance | None = None) -> None:
        if not self._subjects:
            return
        if memories is None:
            self._set_status("signed_out")
            watcher.remove(self._watch_key())
            return
        try:
            revision, values = await (allowance or Allowance()).read(self._read_with_revision, memories)
        except Exception as error:
            report(error)
            self._show_failure(keep_rows=self._holds_draft() or self._keeps_rows_on_failure)
            return
        self._send(values)
        self._set_status("ready")
        self._watch(memories, revision, min(RECHECK_SECONDS, self._seconds_fresh(values)))

    def _read_with_revision(self, memories: Memories) -> tuple[object, Mapping[str, object]]:
        # The revision comes first, so that a write that lands during the read is noticed afterwards.
        [revision] = memories.store.revisions([memories])
        return revision, self._read(memories)

    def _show_failure(self, *, keep_rows: bool) -> None:
        if not keep_rows or self.status != "ready":
            self._withdraw()
            self._set_status("error")
        self._watch(None, None, RETRY_SECONDS)

    def _set_status(self, status: str) -> None:
        if self.status != status:
            self.status = status

    def _watch_key(self) -> tuple[str, str]:
        return self.router.session.session_id, self.get_full_name()

    def _watch(self, memories: Memories | None, revision: object, seconds: float) -> None:
        sockets: Any = RegistrationContext.get().app.event_namespace
        socket, token = self.router.session.session_id, self.router.session.client_token
        # The tab sends the event back, so it is handled like any other: under the tab's lock, as whoever is
        # signed in by then.
        ask_again = StateUpdate(events=Event.from_event_type(self.event_handlers["refresh"]))
        watcher.add(
            self._watch_key(),
            Watch(
                memories=memories,
                revision=revision,
                deadline=time.monotonic() + seconds,
                is_connected=lambda: sockets.server.manager.is_connected(socket, sockets.namespace),
                notify=lambda: sockets.emit_update(ask_again, token),
            ),
        )
