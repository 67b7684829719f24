"""Which agents keep past conversations, and for how long."""

from datetime import timedelta

from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import NEVER, to_span
from memory_manager.service.runtime.core import Core, Step
from memory_manager.service.runtime.handles import StoreBase, core_of
from memory_manager.storage import agents, partitions, quote_erasure, quotes, turns
from memory_manager.storage.transaction import batches

_TOGETHER = 500
_AS_GOOD_AS_EVER = timedelta(days=365_000)


def declare(store: StoreBase, agent: str, setting: bool | timedelta) -> None:
    """An Archivist's `past_conversations`. It reaches the database when quotes are next used."""
    if isinstance(setting, timedelta) and setting > timedelta(0):
        span = to_span(setting) if setting < _AS_GOOD_AS_EVER else NEVER
    elif isinstance(setting, bool):
        span = NEVER if setting else 0
    else:
        raise InvalidInput("past_conversations must be True, False or a timedelta above zero.")
    core_of(store).quote_spans[agent] = span


def settle(core: Core) -> None:
    """A shorter span also shortens the lives of the quotes that are there. A longer one lengthens none."""
    declared = dict(core.quote_spans)
    if declared == core.saved_quote_spans:
        return
    with core.database.reading() as tx:
        saved = agents.quote_spans(tx)
    for agent, span in declared.items():
        if span != saved.get(agent, 0):
            with core.database.writing(alone=True) as tx:
                agents.put_quote_span(tx, agent, span)
                if 0 < span < NEVER:
                    quotes.shorten_lives(tx, agent, span)
    core.saved_quote_spans = declared


def offered(step: Step) -> bool:
    """Whether some agent keeps conversations, in this process or in another."""
    declared = dict(step.core.quote_spans)
    return any(declared.values()) or any(agent not in declared for agent in agents.quote_spans(step.tx))


def prune(core: Core) -> None:
    """Reads already leave out what has run out. This takes its words out of the quotes and the log."""
    settle(core)
    now = core.now()
    with core.database.reading() as tx:
        due = quotes.expired_numbers(tx, now)
    for some in batches(due, _TOGETHER):
        with core.database.writing(alone=True) as tx:
            expired = list(quotes.by_numbers(tx, some).values())
            quote_erasure.prune(tx, expired, now)
            for workspace, person in sorted({(quote.workspace, quote.person) for quote in expired}):
                theirs = {
                    q.response_id or "" for q in expired if (q.workspace, q.person) == (workspace, person)
                }
                turns.drop_replies(tx, person, workspace, sorted(theirs))
                partitions.tell_panels(tx, workspace, person)
    _prune_log(core, now)
    with core.database.reading() as tx:
        unneeded = quote_erasure.unneeded_numbers(tx)
    for some in batches(unneeded, _TOGETHER):
        with core.database.writing(alone=True) as tx:
            quote_erasure.drop(tx, some)


def _prune_log(core: Core, now: int) -> None:
    """The log also has turns with no quote: those that were not kept, and replies that were regenerated."""
    with core.database.reading() as tx:
        limits = {agent: span for agent, span in agents.quote_spans(tx).items() if span < NEVER}
        due = [no for agent, span in limits.items() for no in turns.said_by(tx, agent, now - span)]
    for some in batches(due, _TOGETHER):
        with core.database.writing(alone=True) as tx:
            turns.drop(tx, some)
