"""What the sharing components have in common: a person's audiences, their requests, and the verbs."""

from typing import Any

import reflex as rx

from memory_manager import Memories, NotAllowed, Request
from memory_manager.domain.types import Audience, Verb
from memory_manager.service.facts.intake import intake
from memory_manager.service.sharing import audiences, decisions
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.rows import Row, row_of

FACT_EVENTS = "transfer change_scope change_scope_without_category claim request_retract"


def retract_as(verb: Verb, memories: Memories, memory_id: str) -> None:
    """The store retracts or asks, depending on who owns the fact. A button promised one of the two."""
    if verb not in memories.get(memory_id).actions:
        raise NotAllowed("The owner retracts a fact, and anyone else asks.")
    memories.retract(memory_id)


def share_without_category(
    memories: Memories, memory_id: str, audience: Audience, team: str, keep_source: bool
) -> None:
    """In one write, so that no reader sees the category and a refusal leaves it in place."""
    with intake(memories) as write:
        record = write.readable(memory_id)
        audiences.change(write, record, audience, team or None, keep_source, keep_category=False)


def audience_rows(memories: Memories) -> list[Row]:
    return [
        {
            "audience": choice.audience,
            "team": choice.team,
            "readers": [{"user": reader.user, "name": reader.name} for reader in choice.readers],
        }
        for choice in memories.audiences()
    ]


def _request_row(request: Request, viewer: str) -> Row:
    return {
        "id": request.id,
        "kind": request.kind,
        "memory": row_of(request.memory, viewer),
        "requester": request.agent if request.kind == "widen" else request.requester_name,
        "by_you": request.requester == viewer,
        "can_decide": request.can_decide,
        "at": request.at.isoformat(),
        "audience": request.audience,
        "team": request.team,
    }


class SharingState(BoundState, mixin=True):
    audiences: rx.Field[list[Row]] = rx.field(default_factory=list)
    requests: rx.Field[list[Row]] = rx.field(default_factory=list)

    def _read(self, memories: Memories) -> dict[str, object]:
        return sharing_values(memories)

    @action
    def transfer(self, memories: Memories, memory_id: str, to: str, keep_source: bool) -> None:
        memories.transfer(memory_id, to, keep_source=keep_source)

    @action
    def change_scope(
        self, memories: Memories, memory_id: str, audience: Audience, team: str, keep_source: bool
    ) -> None:
        memories.set_audience(memory_id, audience, team=team or None, keep_source=keep_source)

    @action
    def change_scope_without_category(
        self, memories: Memories, memory_id: str, audience: Audience, team: str, keep_source: bool
    ) -> None:
        share_without_category(memories, memory_id, audience, team, keep_source)

    @action
    def claim(self, memories: Memories, memory_id: str) -> None:
        memories.claim(memory_id)

    @action
    def request_retract(self, memories: Memories, memory_id: str) -> None:
        retract_as("request_retract", memories, memory_id)

    @action
    def approve(self, memories: Memories, request_id: str, keep_source: bool) -> None:
        memories.approve(request_id, keep_source=keep_source)

    @action
    def approve_without_category(self, memories: Memories, request_id: str, keep_source: bool) -> None:
        with intake(memories) as write:
            decisions.approve(write, request_id, keep_source, keep_category=False)

    @action
    def decline(self, memories: Memories, request_id: str) -> None:
        memories.decline(request_id)

    @action
    def withdraw(self, memories: Memories, request_id: str) -> None:
        memories.withdraw(request_id)


def sharing_values(memories: Memories) -> dict[str, object]:
    requests = [_request_row(request, memories.user) for request in memories.requests()]
    return {"audiences": audience_rows(memories), "requests": requests}


def same_named(state: type[SharingState], *, props: str = "", events: str = "") -> dict[str, Any]:
    """The wiring that every sharing component takes, and these props and events under their own names."""
    return {
        **{name: getattr(state, name) for name in f"audiences requests action_error {props}".split()},
        **{f"on_{name}": getattr(state, name) for name in f"withdraw dismiss_error {events}".split()},
    }


def heard_either_way(event: str, props: dict[str, Any]) -> dict[str, Any]:
    """A host that listens to `event` also hears it when the category is left out."""
    return {f"{event}_without_category": props[event], **props} if event in props else props
