"""Gives each resolver its own state classes, and ties a controlled component to one."""

import itertools
import re
from collections.abc import Hashable, Mapping
from types import FunctionType
from typing import Any, TypeVar, cast

import reflex as rx
import reflex.istate.dynamic
from reflex.istate.proxy import StateProxy
from reflex_base.event import passthrough_event_spec

from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver
from memory_manager_ui import assets

StateT = TypeVar("StateT", bound=BoundState)

# A host that takes a control away has not left another way to do the same.
_GO_TOGETHER = {
    "on_delete": ("on_delete_many",),
    "on_restore": ("on_restore_many",),
    "on_erase": ("on_erase_many",),
    "on_pin_change": ("on_pin_many",),
    "on_details_change": ("on_details_edit", "on_categorize_many"),
    "on_edit": ("on_open_to_agents",),
}

_states: dict[Hashable, type[BoundState]] = {}


def state_for(kind: type[StateT], resolver: Resolver, *, name: str = "") -> type[StateT]:
    """The one state class for this kind of component, this resolver and this name.

    Its name is the same in every process, because each worker builds its own and Redis joins them by name.
    """
    if not callable(resolver):
        raise TypeError(
            "memories= takes a function of the Reflex state that returns store.as_user(...) or None, "
            f"not a {type(resolver).__name__}."
        )
    key = (kind, _sameness(resolver), name)
    if key not in _states:
        class_name = _unused_name(kind, resolver, name)
        # Pickle finds a class through its module.
        members = {"__module__": reflex.istate.dynamic.__name__}
        state = cast(type[BoundState], type(class_name, (kind, rx.State), members))
        state._resolver = resolver
        setattr(reflex.istate.dynamic, class_name, state)
        _states[key] = state
    return cast(type[StateT], _states[key])


def _sameness(resolver: Resolver) -> Hashable:
    """A lambda written inside a page is a new object at each evaluation, yet the same resolver."""
    if not isinstance(resolver, FunctionType):
        return resolver if isinstance(resolver, Hashable) else id(resolver)
    captured = [cell.cell_contents for cell in resolver.__closure__ or ()]
    defaults = [*(resolver.__defaults__ or ()), *(resolver.__kwdefaults__ or {}).values()]
    return (id(resolver.__code__), *map(id, captured), *map(id, defaults))


def _unused_name(kind: type[BoundState], resolver: Resolver, name: str) -> str:
    resolver_name = getattr(resolver, "__name__", type(resolver).__name__)
    words = re.findall(r"[a-z0-9]+", f"{resolver_name} {name}".lower())
    stem = "_".join([kind.__name__, *words])
    numbered = (f"{stem}_{number}" for number in itertools.count(1))
    return next(free for free in numbered if not hasattr(reflex.istate.dynamic, free))


async def clear_memory_ui(state: rx.State) -> None:
    """Drop all that the bound components hold for this tab: rows, drafts, searches and Undo.

    Call it from a logout handler, foreground or background.
    """
    if isinstance(state, StateProxy) and not state._is_mutable():
        async with state:
            await clear_memory_ui(state)
        return
    for bound in _states.values():
        (await state.get_state(bound))._start_over()


_attachment_report = passthrough_event_spec(list[str], str, list[str])


class _Attachment(rx.Component):
    tag = "MemoryAttachment"

    state: rx.Var[str]
    subject: rx.Var[str]
    socket: rx.Var[str]
    drift: rx.Var[str]
    reset_key: rx.Var[str]
    whereabouts: rx.Var[list[str]]
    on_attach: rx.EventHandler[_attachment_report]  # type: ignore[type-arg, valid-type]


def bind(
    state: type[BoundState], component: rx.Component, *, subject: rx.Var[str] | str = ""
) -> rx.Component:
    """Keep `state` loaded and live while `component` is on the page, and hide it from the next person.

    Components that share a state in `rx.foreach` each give a `subject`; `_read` finds them in `_subjects`.
    """
    attachment = _Attachment.create(
        # Named here, since this writes into the current folder and an import should not.
        library=assets.beside(__file__, "attachment.js"),
        state=state.get_name(),
        subject=subject,
        socket=rx.State.router.session.session_id,
        drift=state.drift,
        reset_key=state.reset_key,
        whereabouts=[getattr(state, name) for name in state._whereabouts],
        on_attach=state.attach,
    )
    return rx.fragment(attachment, rx.cond(state.drift != "person", component))


def with_host_props(wiring: Mapping[str, Any], host: Mapping[str, Any]) -> dict[str, Any]:
    """Add the host's props to ours. Its handler for an event of ours runs after ours; None removes both."""
    props = {**wiring, **host}
    for event, others in _GO_TOGETHER.items():
        if host.get(event, True) is None:
            props |= dict.fromkeys(name for name in others if name not in host)
    for name in wiring.keys() & host.keys():
        if name.startswith("on_") and host[name] is not None:
            props[name] = [wiring[name], *(host[name] if isinstance(host[name], list) else [host[name]])]
    return {name: value for name, value in props.items() if value is not None}
