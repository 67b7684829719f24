"""What the present state of a fact means for the quotes that have to do with it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from memory_manager.domain import access
from memory_manager.domain.access import Viewer
from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.domain.moments import NEVER
from memory_manager.domain.quotes import Silence
from memory_manager.domain.record import Record, fingerprint, visible_until
from memory_manager.service.conversations.quotes import typos
from memory_manager.service.runtime.core import Step
from memory_manager.storage import notices, records

_OUTGROWN = ("faded", "over_limit")
"""Nobody took these back, and a quote is how what they said can still be recalled."""
_LAPSED = ("expired", "conversation_ended", "import_undone", "merged")


class Contact(NamedTuple):
    """How one archive's quotes are tied to a fact."""

    versions: Collection[int]
    last_at: int


class Wording(NamedTuple):
    """A text that a fact had, and that was taken back."""

    memory_no: int
    version: int
    """The first that had it."""
    text: str
    replacement: str
    """What the fact says instead, if it was edited."""
    silence: Silence
    until: int
    """When it was taken back."""
    later: tuple[str, ...]
    """The speakers who are silenced even for saying it after that."""
    misspelt: frozenset[str]
    """If the edit only fixed typos, their keywords. Then these are all that was taken back."""


class Verdict(NamedTuple):
    silence: Silence
    """For a quote that is tied to what it says now."""
    text: str
    current: frozenset[int]
    """The versions that have that text, however they spell it."""
    withdrawn: tuple[Wording, ...]
    fingerprints: frozenset[str]
    """Of what was taken back. That stands again while another live fact says it."""
    good_until: int


def reach(
    step: Step, agent: str, nos: Collection[int], contact: Callable[[int], Contact | None]
) -> dict[int, Verdict]:
    """For one agent's quotes, whoever is asking."""
    person = step.viewer._replace(agent=None)
    step.tx.ahead(notices.versions, step.tx, nos)
    found = records.by_numbers(step.tx, list(nos))
    versions = defaultdict(list)
    for (no, _), version in sorted(notices.versions(step.tx, nos).items()):
        versions[no].append(version)
    verdicts = {}
    for no, record in found.items():
        own = record.owner == person.user and access.is_reader(person, record)
        untouched = record.text_version == 1 and access.can_read(person, record, step.now)
        verdicts[no] = _verdict(
            person, record, versions[no], None if own or untouched else contact(no), step.now
        )
    marks = list({mark for verdict in verdicts.values() for mark in verdict.fingerprints})
    said_again = {
        mark
        for mark, record in records.that_ever_said(step.tx, marks)
        if access.can_read(person._replace(agent=agent), record, step.now)
        and record.scope != "conversation"
        and mark == fingerprint(record.owner, record.text)
    }
    if said_again:
        for no, verdict in verdicts.items():
            if found[no].reason == "merged" and fingerprint(found[no].owner, verdict.text) in said_again:
                verdict = verdict._replace(
                    silence=_silence(person, found[no]._replace(state="live"), step.now)
                )
            left = (w for w in verdict.withdrawn if fingerprint(found[no].owner, w.text) not in said_again)
            verdicts[no] = verdict._replace(withdrawn=tuple(left))
    return verdicts


def _silence(person: Viewer, record: Record, now: int) -> Silence:
    state, reason = access.standing(record, now)
    if not access.can_see_in_trail(person, record, now):
        return Silence.BARRED
    if record.scope == "conversation":
        return Silence.REMOVED
    if state == "live" or reason in _OUTGROWN:
        return Silence.NONE
    return Silence.UNRECALLED if reason in _LAPSED else Silence.REMOVED


def _verdict(
    person: Viewer, record: Record, versions: Sequence[Any], contact: Contact | None, now: int
) -> Verdict:
    silence, reader = _silence(person, record, now), access.is_reader(person, record)
    reason = access.standing(record, now)[1]
    gone = not reader or not (access.is_live(record, now) or reason in (*_OUTGROWN, *_LAPSED))
    # A text that they never saw must not silence anything, or the silence would give it away.
    known = {
        version.text: version.number
        for version in reversed(versions)
        if (reader and access.can_read_version(person, record, version))
        or (contact and version.number in contact.versions)
    }
    own = record.owner == person.user
    typos_in = {
        text: typos.misspelt(text, record.text) for text in {v.text for v in versions} - {record.text}
    }
    same = {record.text, *(text for text, words in typos_in.items() if words is not None)}
    withdrawn = []
    for text, number in known.items():
        misspelt = frozenset() if gone else typos_in.get(text) or frozenset[str]()
        if text in same and not gone and not misspelt:
            continue
        if text.startswith(ASKED_ABOUT) and reason == "agent_choice":
            # It went with its question, and nobody took back what else was said on the subject.
            continue
        later: tuple[str, ...] = ("assistant",) if own or contact else ()
        if not gone:
            until = record.edited_at or record.changed_at
        elif reader:
            until = record.changed_at
        else:
            until = contact.last_at if contact else 0
        if text.startswith(ASKED_ABOUT):
            later = ()
        elif own and text == record.text and record.state != "live" and reason != "agent_choice":
            later = ("assistant", "user")
        replacement = "" if text == record.text or not reader else record.text
        level = max(silence, Silence.UNRECALLED)
        withdrawn.append(Wording(record.no, number, text, replacement, level, until, later, misspelt))
    # A duplicate stands or falls with the memory that it was merged into.
    watched = [wording.text for wording in withdrawn] + [record.text] * (reason == "merged")
    return Verdict(
        silence=silence,
        text=record.text,
        current=frozenset(version.number for version in versions if version.text in same),
        withdrawn=tuple(withdrawn),
        fingerprints=frozenset(fingerprint(record.owner, text) for text in watched),
        good_until=visible_until(record.expires_at, record.retract_at)
        if access.is_live(record, now)
        else NEVER,
    )
