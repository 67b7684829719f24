"""`teach_chip`: offers a fact and stores it for the audience that the person picks."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import Memories, Memory, NotFound, Source
from memory_manager.domain import validation
from memory_manager.domain.types import DEFAULT_CATEGORY, Audience
from memory_manager.service.runtime.handles import reading
from memory_manager.service.sharing.repeats import already_shared
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.failures import report
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row, row_of
from memory_manager.state.sharing.state import audience_rows, heard_either_way, share_without_category

Text = rx.Var[str] | str


class TeachChipState(BoundState, mixin=True):
    audiences: rx.Field[list[Row]] = rx.field(default_factory=list)
    # By proposal: the chip's `state`, its `audience`, `team` or `error`, and the id of its `existing` fact.
    outcomes: rx.Field[dict[str, dict[str, str]]] = rx.field(default_factory=dict)
    # By proposal: the teammate's fact that says the same.
    existing: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        existing = {}
        for subject in self._subjects:
            if memory_id := self.outcomes.get(subject, {}).get("existing"):
                with suppress(NotFound):
                    existing[subject] = row_of(memories.get(memory_id), memories.user)
        return {"audiences": audience_rows(memories), "existing": existing}

    @action
    def remember(
        self,
        memories: Memories,
        proposal_id: str,
        fact: dict[str, str | None],
        audience: Audience,
        team: str,
        keep_source: bool,
        keep_category: bool = True,
    ) -> Iterator[None]:
        if proposal_id not in self._subjects or self.outcomes.get(proposal_id, {}).get("audience"):
            return
        self.outcomes[proposal_id] = {"state": "saving"}
        yield
        try:
            self.outcomes[proposal_id] = teach(memories, fact, audience, team, keep_source, keep_category)
        except Exception as error:
            self.outcomes[proposal_id] = {"state": "asking", "error": report(error)}

    @action
    def dismiss(self, memories: Memories, proposal_id: str) -> None:
        if proposal_id in self._subjects:
            self.outcomes[proposal_id] = {"state": "dismissed"}


def teach(
    memories: Memories,
    fact: dict[str, str | None],
    audience: Audience,
    team: str,
    keep_source: bool,
    keep_category: bool,
) -> dict[str, str]:
    """Stores a fact, unless a teammate's already does all that it would. Returns the chip's outcome."""
    text = validation.text(fact.get("text") or "")
    with reading(memories) as step:
        same = already_shared(step, text)
    theirs = [memory for memory in same if memory.owner != memories.user]
    # A repeat of one's own fact goes on, since it may be there to take the source off.
    if not any((m.owner, m.audience, m.team or "") == (memories.user, audience, team) for m in same):
        for memory in theirs:
            if _stands_in(memory, audience, team):
                return {"state": "already_shared", "existing": memory.id}
    source = Source(label=fact.get("source") or "", url=fact.get("source_url") or None)
    stored = memories.remember(
        text,
        category=(keep_category and fact.get("category")) or DEFAULT_CATEGORY,
        source=source if keep_source else None,
        audience=audience,
        team=team or None,
    )
    # A repeat returns the earlier fact, with the source and the category that it had.
    if not keep_category and stored.category != DEFAULT_CATEGORY:
        share_without_category(memories, stored.id, audience, team, keep_source)
    elif not keep_source and (stored.source.label or stored.source.url):
        memories.set_audience(stored.id, audience, team=team or None, keep_source=False)
    return {
        "state": "remembered",
        "audience": audience,
        "team": team,
        "existing": theirs[0].id if theirs else "",
    }


def _stands_in(memory: Memory, audience: Audience, team: str) -> bool:
    """Whether it reaches all of this audience, everywhere and for good."""
    reaches = audience != "me" and (memory.audience == "org" or memory.team == team)
    return reaches and not (memory.agent or memory.channel or memory.expires_at or memory.retract_at)


def teach_chip(
    *,
    memories: Resolver,
    proposal_id: Text,
    text: Text,
    category: Text = DEFAULT_CATEGORY,
    source: Text = "",
    source_url: Text = "",
    **props: Any,
) -> rx.Component:
    """Asks "Remember this?" with an audience picker that starts at Me. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        proposal_id: Tells this proposal from the others on the page, such as its message's id.
        text: The fact on offer. Nothing is stored until the person says so.
        category: The category to store it under.
        source: Where it was learned.
        source_url: A link to that source.
        **props: Props of the controlled `teach_chip`, such as `on_remembered` and `on_dismiss`.
    """
    state = state_for(TeachChipState, memories)
    subject = rx.Var.create(proposal_id).to(str)
    outcome = state.outcomes.to(dict)[subject].to(dict)
    fact = {"text": text, "category": category, "source": source, "source_url": source_url}
    wiring = {
        **{name: outcome[name].to(str) for name in ("state", "audience", "team", "error")},
        "text": text,
        "category": category,
        "existing": state.existing.to(dict)[subject],
        "source": {"label": source, "url": source_url},
        "audiences": state.audiences,
        "reset_key": state.reset_key,
        "on_remember": lambda audience, team, keep: state.remember(subject, fact, audience, team, keep, True),
        "on_remember_without_category": lambda audience, team, keep: state.remember(
            subject, fact, audience, team, keep, False
        ),
        "on_dismiss": state.dismiss(subject),
    }
    chip = ui.teach_chip(**with_host_props(wiring, heard_either_way("on_remember", props)))
    return bind(state, rx.cond((state.status == "ready") | (state.status == "error"), chip), subject=subject)
