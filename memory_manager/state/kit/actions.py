"""`@action`: an event handler that acts on the store as whoever is signed in."""

import functools
import inspect
from collections.abc import AsyncIterator, Callable
from typing import Any, cast, get_type_hints

from pydantic import TypeAdapter, ValidationError
from reflex_base.event import EventHandler

from memory_manager.state.kit.allowance import Allowance
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.failures import report
from memory_manager.state.kit.watcher import watcher

_FINISHED = object()


def action(method: Callable[..., Any]) -> EventHandler:
    """Make a handler of `def name(self, memories: Memories, ...)`. The browser sends the other arguments.

    The method runs in a thread, and may yield or return events like any Reflex handler. It is skipped when
    nobody is signed in, when the person has changed since the browser was last updated, and when the
    arguments are not of the annotated types. If it raises, the state's `_refuse` is told. The component is
    read again afterwards.
    """
    state_parameter, memories_parameter, *parameters = inspect.signature(method).parameters.values()
    signature = inspect.Signature([state_parameter, *parameters])
    hints = get_type_hints(method)
    adapters = {parameter.name: TypeAdapter(hints[parameter.name]) for parameter in parameters}

    def checked(state: BoundState, arguments: dict[str, Any]) -> dict[str, Any] | None:
        try:
            signature.bind(state, **arguments)
            return {name: adapters[name].validate_python(value) for name, value in arguments.items()}
        except (TypeError, ValidationError):
            return None

    async def handler(state: BoundState, /, **sent: Any) -> AsyncIterator[Any]:
        if (arguments := checked(state, sent)) is None:
            return
        shown_to, allowance = state._person, Allowance()
        try:
            memories = await state._identify()
        except Exception:
            state._refuse("failed")
            return
        follow_up = None
        if memories is not None and shown_to in (None, state._person):
            if state.action_error:
                state.action_error = ""
            try:
                follow_up = await allowance.write(method, state, memories, **arguments)
                if inspect.isgenerator(follow_up):
                    steps, follow_up = follow_up, None
                    while (event := await allowance.write(next, steps, _FINISHED)) is not _FINISHED:
                        yield event
            except Exception as error:
                state._refuse(report(error))
        await state._show(memories, allowance)
        watcher.check_now()
        if follow_up is not None:
            yield follow_up

    functools.update_wrapper(handler, method)
    del handler.__wrapped__  # type: ignore[attr-defined]
    handler.__signature__ = signature  # type: ignore[attr-defined]
    handler.__annotations__ = {name: hint for name, hint in hints.items() if name != memories_parameter.name}
    return cast(EventHandler, handler)
