"""Erasing a fact, a quote or a person, with every quote that holds what is erased."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from memory_manager.domain import access
from memory_manager.domain.quotes import Quote
from memory_manager.domain.record import Record
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes import archives, echoes, removal
from memory_manager.service.conversations.quotes.likeness import Gist
from memory_manager.service.runtime import scrub
from memory_manager.service.runtime.core import Core, Step
from memory_manager.service.runtime.handles import Handle, reading, writing
from memory_manager.storage import directory, erasure, locks, notices, quote_erasure, quotes, records
from memory_manager.storage.conversations import Key
from memory_manager.storage.quotes import Archive
from memory_manager.storage.transaction import Transaction


class _Echoes(NamedTuple):
    """What was found in one archive before the write, in which an index cannot be used."""

    gists: Sequence[Gist]
    nos: Collection[int]
    newest: int


def erase(handle: Handle, ids: Sequence[str]) -> int:
    """Facts and quotes alike. Returns how many were not erased already."""
    with reading(handle) as step:
        quote_ids, memory_ids = removal.parted(step, ids)
        found = _search(step.core, step.tx, _erasable(step, memory_ids))
    reach = locks.found_by(
        lambda tx: _reach(tx, handle.user, records.by_ids(tx, memory_ids), handle.workspace)
    )
    with writing(handle, gather=reach) as step:
        said = removal.held(step, quote_ids, erased_too=True) if quote_ids else []
        doomed = _erasable(step, memory_ids)
        if said:
            _erase_quotes(step, said)
        if doomed:
            erasure.erase_records(step.tx, step.actor, doomed, _echoes(step.tx, doomed, found))
    scrub.finish(step.core)
    return len(doomed) + sum(quote.state != "erased" for quote in said)


def _erasable(step: Step, ids: Sequence[str]) -> list[Record]:
    return [record for record in step.all_permitted(ids, "erase") if record.state != "erased"]


def erase_conversation(handle: Handle, conversation: str) -> None:
    whole = Key(handle.user, handle.workspace, conversation)
    erase_quotes(handle, lambda step: removal.of_conversation(step, conversation), whole)


def erase_quotes(handle: Handle, which: Callable[[Step], Sequence[Quote]], whole: Key | None = None) -> None:
    with writing(handle) as step:
        _erase_quotes(step, which(step), whole)
    scrub.finish(step.core)


def _erase_quotes(step: Step, doomed: Sequence[Quote], whole: Key | None = None) -> None:
    access.require_person(step.viewer, "erase a quote")
    if doomed or whole:
        erasure.erase_quotes(step.tx, step.actor, [quote.no for quote in doomed], whole)
        step.tell_panels()


def erase_person(core: Core, user: str) -> int:
    with core.database.reading() as tx:
        found = _search(core, tx, records.owned_anywhere(tx, user), but=user)

    def reach(tx: Transaction) -> locks.Locks:
        own = _reach(tx, user, records.owned_anywhere(tx, user))
        heirs = locks.of(*erasure.handed_on(tx, user))
        return locks.Locks(own.people | heirs.people, own.workspaces | heirs.workspaces)

    with core.database.writing(gather=locks.found_by(reach)) as tx:
        now = core.now()
        others = _echoes(tx, records.owned_anywhere(tx, user), found, but=user)
        erased = erasure.erase_person(tx, now, user, sorted(directory.presence(tx, now, user)[user]), others)
    scrub.finish(core)
    return len(erased)


def _reach(tx: Transaction, user: str, doomed: Sequence[Record], only_in: str | None = None) -> locks.Locks:
    """An erasure also writes the logs, notes and quotes of whoever taught a fact or was told it."""
    exposed = quote_erasure.exposed_to(tx, [record.no for record in doomed])
    workspaces = (name for name in directory.listed_in(tx, user) if only_in in (None, name))
    return locks.Locks(frozenset([user, *exposed]), frozenset(workspaces))


def _wordings(tx: Transaction, doomed: Sequence[Record], but: str | None) -> dict[Archive, list[Gist]]:
    """The archives of the owner, and of whoever taught a fact or was told it, with what each may hold."""
    by_number = {record.no: record for record in doomed if record.kind == "fact"}
    exposed = quote_erasure.exposed_to(tx, list(by_number))
    for record in by_number.values():
        exposed[record.owner].add(record.no)
    found = {}
    for person, nos in exposed.items():
        for archive in quotes.archives(tx, person) if person != but else ():
            here = [
                no
                for no in nos
                if by_number[no].scope == "account" or by_number[no].workspace == archive.workspace
            ]
            versions = notices.versions(tx, here).values()
            found[archive] = [
                Gist(text) for text in {v.text for v in versions if v.audience != "me" or v.owner == person}
            ]
    return found


def _search(
    core: Core, tx: Transaction, doomed: Sequence[Record], but: str | None = None
) -> dict[Archive, _Echoes]:
    found = {}
    for archive, gists in _wordings(tx, doomed, but).items():
        step = Step(core, tx, directory.viewer(tx, archive.person, archive.workspace), core.now())
        with archives.unjudged(step, archive) as index:
            listener, nos = echoes.Listener(step, index), set[int]()
            listener.expect(gists if index.web.nodes else ())
            for gist in gists:
                holders = {
                    no
                    for words in (gist.words, *map(frozenset, zip(gist.codes)))
                    for no in index.holding(words)
                }
                nos.update(no for no in holders if _holds(index.words_of(no), gist))
                nos.update(listener.in_other_words(gist, nos))
            found[archive] = _Echoes(gists, nos, max(index.web.nodes, default=0))
    return found


def _echoes(
    tx: Transaction, doomed: Sequence[Record], found: dict[Archive, _Echoes], but: str | None = None
) -> set[int]:
    """Those that were found, and any that have been said since."""
    nos: set[int] = set()
    for archive, gists in _wordings(tx, doomed, but).items():
        before = found.get(archive, _Echoes((), (), 0))
        searched = {gist.text for gist in gists} <= {gist.text for gist in before.gists}
        unread = quotes.after(tx, archive.partition, before.newest if searched else 0)
        nos.update(
            before.nos, (quote.no for quote in unread if any(_holds(quote.text, gist) for gist in gists))
        )
    return nos


def _holds(text: str, gist: Gist) -> bool:
    return gist.is_worded_in(text) or not gist.codes.isdisjoint(keywords(text))
