"""`teach_chip`: offers a fact and stores it for the audience that the person picks."""

from collections.abc import Iterator
from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import Memories, Source
from memory_manager.domain.types import DEFAULT_CATEGORY, Audience
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.failures import report
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row
from memory_manager.state.sharing.state import audience_rows

Text = rx.Var[str] | str


class TeachChipState(BoundState, mixin=True):
    audiences: rx.Field[list[Row]] = rx.field(default_factory=list)
    # By proposal: the chip's `state`, and its `audience`, `team` or `error`.
    outcomes: rx.Field[dict[str, dict[str, str]]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        return {"audiences": audience_rows(memories)}

    @action
    def remember(
        self,
        memories: Memories,
        proposal_id: str,
        fact: dict[str, str | None],
        audience: Audience,
        team: str,
        keep_source: bool,
    ) -> Iterator[None]:
        if proposal_id not in self._subjects or self.outcomes.get(proposal_id, {}).get("audience"):
            return
        self.outcomes[proposal_id] = {"state": "saving"}
        yield
        source = Source(label=fact.get("source") or "", url=fact.get("source_url") or None)
        try:
            memories.remember(
                fact.get("text") or "",
                category=fact.get("category") or DEFAULT_CATEGORY,
                source=source if keep_source else None,
                audience=audience,
                team=team or None,
            )
        except Exception as error:
            self.outcomes[proposal_id] = {"state": "asking", "error": report(error)}
        else:
            self.outcomes[proposal_id] = {"state": "remembered", "audience": audience, "team": team}

    @action
    def dismiss(self, memories: Memories, proposal_id: str) -> None:
        if proposal_id in self._subjects:
            self.outcomes[proposal_id] = {"state": "dismissed"}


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
        "source": {"label": source, "url": source_url},
        "audiences": state.audiences,
        "reset_key": state.reset_key,
        "on_remember": lambda audience, team, keep: state.remember(subject, fact, audience, team, keep),
        "on_dismiss": state.dismiss(subject),
    }
    chip = ui.teach_chip(**with_host_props(wiring, props))
    return bind(state, rx.cond((state.status == "ready") | (state.status == "error"), chip), subject=subject)
