"""What lies around a quote: the facts that its turn taught, the next message, and the rest of its day."""

from collections.abc import Collection, Sequence

from memory_manager.domain.moments import Period
from memory_manager.domain.quotes import Silence
from memory_manager.domain.types import Memory
from memory_manager.service.conversations.quotes import archives
from memory_manager.service.runtime import results
from memory_manager.service.runtime.handles import Handle
from memory_manager.storage import quote_ties, quotes, records


def taught_by(handle: Handle, ids: Sequence[str]) -> list[Memory]:
    """The live facts that were learned, or heard again, in the turns of these quotes."""
    with archives.reading(handle) as step:
        partitions = {archive.partition for archive in archives.of(step)}
        asked = {
            quote.no if quote.speaker == "user" else quote.follows
            for quote in quotes.by_ids(step.tx, ids)
            if quote.partition in partitions
        }
        ties = quote_ties.ties_of(step.tx, [no for no in asked if no is not None])
        nos = sorted({tie.memory_no for some in ties.values() for tie in some if tie.role == "taught"})
        return [m for m in results.by_number(step, nos).values() if (m.kind, m.state) == ("fact", "live")]


def next_messages(handle: Handle, ids: Sequence[str], *, exclude: Collection[str] = ()) -> dict[str, Memory]:
    """By quote id, what the person said next in that conversation, unless it is silenced or left out."""
    found: dict[str, Memory] = {}
    with archives.reading(handle) as step:
        named, removed = quotes.by_ids(step.tx, ids), records.by_ids(step.tx, list(exclude))
        for archive in archives.of(step):
            with archives.opened(step, archive) as index:
                following = {}
                for quote in (q for q in named if q.partition == archive.partition):
                    theirs = index.numbers(
                        index.in_conversation(quote.conversation) & ~index.details["reply"]
                    )
                    if len(later := theirs[theirs > quote.no]):
                        following[quote.id] = int(later.min())
                left_out = {no for fact in removed for no in index.web.sources_of(fact.no)}
                wanted = list(set(following.values()) - left_out)
                shown = archives.present(step, index, quotes.by_numbers(step.tx, wanted).values())
            usable = {no: m for no, (m, silence) in shown.items() if not silence and m.id not in exclude}
            found.update({id_: usable[no] for id_, no in following.items() if no in usable})
    return found


def said_during(handle: Handle, period: Period, conversation: str | None = None) -> list[str]:
    """The ids of both sides, silenced or not, so this is for deleting and not for a prompt."""
    ids: list[str] = []
    with archives.reading(handle) as step:
        for archive in archives.of(step):
            with archives.unjudged(step, archive) as index:
                chosen = index.within(period) & index.shown(Silence.BARRED, step.now)
                if conversation is not None:
                    chosen &= index.in_conversation(conversation)
                nos = index.numbers(chosen).tolist()
            ids += (quote.id for quote in quotes.by_numbers(step.tx, nos).values())
    return ids
