"""Which agents keep past conversations, and for how long."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial

from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import NEVER, to_span
from memory_manager.service.runtime.core import Core, Step
from memory_manager.service.runtime.handles import StoreBase, core_of
from memory_manager.storage import agents, locks, partitions, quote_erasure, quotes, turns
from memory_manager.storage.transaction import Transaction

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
    changed = {agent: span for agent, span in declared.items() if span != saved.get(agent, 0)}
    applied = [_apply(core, agent, span) for agent, span in changed.items()]
    if all(applied):
        core.saved_quote_spans = declared


def _apply(core: Core, agent: str, span: int) -> bool:
    """The span is saved once every life is shortened, so that whoever was busy is come back to."""

    def outliving() -> list[str]:
        with core.database.reading() as tx:
            return quotes.kept_longer(tx, agent, span) if 0 < span < NEVER else []

    if people := outliving():
        core.database.write_apart(people, locks.person, partial(quotes.shorten_lives, agent, span))
        if outliving():
            return False
    with core.database.writing() as tx:
        agents.put_quote_span(tx, agent, span)
    return True


def offered(step: Step) -> bool:
    """Whether some agent keeps conversations, in this process or in another."""
    declared = dict(step.core.quote_spans)
    return any(declared.values()) or any(agent not in declared for agent in agents.quote_spans(step.tx))


def prune(core: Core) -> None:
    """Reads already leave out what has run out. This takes its words out of the quotes and the log."""
    settle(core)
    now = core.now()
    _for_each(core, lambda tx: quotes.expired(tx, now), partial(_prune_quotes, now))
    _for_each(core, partial(_outlived_turns, now), turns.drop)
    _for_each(core, quote_erasure.unneeded, quote_erasure.drop)


def _for_each(
    core: Core,
    find: Callable[[Transaction], dict[int, str]],
    work: Callable[[Transaction, Sequence[int]], None],
) -> None:
    with core.database.reading() as tx:
        whose = find(tx)
    core.database.write_apart(sorted(whose), lambda no: locks.person(whose[no]), work, together=_TOGETHER)


def _prune_quotes(now: int, tx: Transaction, nos: Sequence[int]) -> None:
    expired = list(quotes.by_numbers(tx, nos).values())
    quote_erasure.prune(tx, expired, now)
    for workspace, person in sorted({(quote.workspace, quote.person) for quote in expired}):
        theirs = {q.response_id or "" for q in expired if (q.workspace, q.person) == (workspace, person)}
        turns.drop_replies(tx, person, workspace, sorted(theirs))
        partitions.tell_panels(tx, workspace, person)


def _outlived_turns(now: int, tx: Transaction) -> dict[int, str]:
    """The log also has turns with no quote: those that were not kept, and replies that were regenerated."""
    whose: dict[int, str] = {}
    for agent, span in agents.quote_spans(tx).items():
        whose |= turns.said_by(tx, agent, now - span) if span < NEVER else {}
    return whose
