"""Tying the person's side of a turn to the facts that it taught, repeated or took back."""

from collections.abc import Sequence

from memory_manager.domain.quotes import Quote, Role, Tie
from memory_manager.service.conversations.quotes import archives
from memory_manager.service.runtime.core import Step
from memory_manager.storage import notices, quote_ties, quotes

_ROLES: dict[str, Role] = {
    "saved": "taught",
    "updated": "taught",
    "deleted_before": "taught",
    "removed": "ended",
    "offered": "disputed",
    "offered_removal": "disputed",
}


def refresh(step: Step, response_id: str) -> None:
    """A model learns from a turn after it has been kept."""
    for quote in quotes.of_reply(step.tx, archives.own_partition(step), response_id):
        if quote.speaker == "user":
            tie_question(step, quote, quote_ties.ties_of(step.tx, [quote.no]).get(quote.no, ()))
            quotes.change(step.tx, [quote])


def expect(step: Step, response_id: str) -> None:
    """What `tie_question` reads, to go with the next round trip."""
    tx, who = step.tx, (step.viewer.user, step.viewer.workspace)
    tx.ahead(notices.of_replies, tx, *who, [response_id])
    tx.ahead(quote_ties.taught_in, tx, *who, response_id)


def tie_question(step: Step, quote: Quote, so_far: Sequence[Tie]) -> None:
    rows = notices.of_replies(step.tx, quote.person, quote.workspace, [quote.response_id or ""])
    ties = [Tie(row.memory_no, row.version, _ROLES[row.kind]) for row in rows if row.kind in _ROLES]
    known = {tie.memory_no for tie in (*ties, *so_far) if tie.role != "echoes"}
    taught = quote_ties.taught_in(step.tx, quote.person, quote.workspace, quote.response_id or "")
    ties += [Tie(no, version, "taught") for no, version in taught.items() if no not in known]
    quote_ties.tie(step.tx, [(quote.no, tie) for tie in ties])
