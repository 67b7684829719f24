"""Asking the host's policy whether some text may be stored."""

import logging
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memory_manager.domain import metadata
from memory_manager.domain.errors import Refused
from memory_manager.domain.record import Record
from memory_manager.domain.types import Audience, ProposedWrite, WriteKind
from memory_manager.domain.validation import MAX_LABEL

Policy = Callable[[ProposedWrite], str | None]

_log = logging.getLogger("memory_manager")
_UNCHECKED = "This could not be checked, so it was not saved."
_UNEXPLAINED = "This cannot be saved here."


class Content(NamedTuple):
    """All that a verdict depends on, apart from who is writing."""

    text: str
    kind: WriteKind = "fact"
    audience: Audience = "me"
    metadata_json: str | None = None

    @classmethod
    def of(cls, record: Record) -> "Content":
        return cls(record.text, record.kind, record.audience, record.metadata_json)


class Gate:
    """The policy, for one operation. It keeps its verdicts, so that the policy can be asked before a lock."""

    def __init__(self, policy: Policy, user: str, workspace: str, agent: str | None) -> None:
        self._policy, self._user, self._workspace, self._agent = policy, user, workspace, agent
        self._verdicts: dict[Content, str | None] = {}

    def refusal(self, content: Content) -> str | None:
        if content not in self._verdicts:
            self._verdicts[content] = self._ask(content)
        return self._verdicts[content]

    def require(self, wanted: Iterable[tuple[str | None, Content]]) -> None:
        """Each comes with its id, if it is stored already."""
        if refused := [(id_, reason) for id_, content in wanted if (reason := self.refusal(content))]:
            raise Refused(refused[0][1], (id_ for id_, _ in refused if id_))

    def _ask(self, content: Content) -> str | None:
        write = ProposedWrite(
            text=content.text,
            user=self._user,
            agent=self._agent,
            kind=content.kind,
            audience=content.audience,
            workspace=self._workspace,
            metadata=metadata.read(content.metadata_json),
        )
        try:
            if not (answer := self._policy(write)):
                return None
        except Refused as refusal:
            answer = refusal.reason
        except Exception as error:
            # By type alone, since its message may quote the text.
            _log.error("The policy failed with %s, so a write was refused.", type(error).__name__)
            return _UNCHECKED
        _log.debug("The policy refused a %s.", content.kind)
        if not isinstance(answer, str):
            return _UNEXPLAINED
        storable = answer[:MAX_LABEL].replace("\0", "").encode(errors="replace").decode()
        return " ".join(storable.split()) or _UNEXPLAINED
