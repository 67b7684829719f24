"""A span and a debug line for each operation. Neither holds words, a user's id or an error's message."""

import functools
import inspect
import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, TypeVar, cast

from memory_manager.domain import interrupts
from memory_manager.domain.types import Memory, Page

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer, TracerProvider

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

_NAME = "memory_manager"
_log = logging.getLogger(_NAME)


def traced(name: str) -> Callable[[Function], Function]:
    """For a method or a function, which may be async. One that is not is also guarded against interrupts."""

    def decorate(method: Function) -> Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            tracer = _tracer()
            if tracer is None and not _log.isEnabledFor(logging.DEBUG):
                return method(*args, **kwargs)
            with _observed(name, tracer, args) as results:
                results.append(method(*args, **kwargs))
            return results[0]

        async def call_async(*args: Any, **kwargs: Any) -> Any:
            with _observed(name, _tracer(), args) as results:
                results.append(await method(*args, **kwargs))
            return results[0]

        wrapper = call_async if inspect.iscoroutinefunction(method) else interrupts.guarded(call)
        return cast(Function, functools.wraps(method)(wrapper))

    return decorate


def all_traced(*, but: tuple[str, ...] = ()) -> Callable[[Class], Class]:
    """For a class: each public method, under its own name."""

    def decorate(cls: Class) -> Class:
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and not name.startswith("_") and name not in but:
                setattr(cls, name, traced(name)(member))
        return cls

    return decorate


def _tracer() -> "Tracer | None":
    """Nobody can have set a provider without importing the API, so we need not spend the time to."""
    # It may be half imported, by another thread.
    get_provider = getattr(sys.modules.get("opentelemetry.trace"), "get_tracer_provider", None)
    return _tracer_of(get_provider()) if get_provider else None


@functools.lru_cache(maxsize=1)
def _tracer_of(provider: "TracerProvider") -> "Tracer | None":
    from opentelemetry.trace import NoOpTracerProvider, ProxyTracerProvider

    unset = isinstance(provider, NoOpTracerProvider | ProxyTracerProvider)
    return None if unset else provider.get_tracer(_NAME)


@contextmanager
def _observed(name: str, tracer: "Tracer | None", args: tuple[Any, ...]) -> Iterator[list[Any]]:
    results: list[Any] = []
    failure, started = None, time.perf_counter()
    opened = (
        tracer.start_as_current_span(f"{_NAME}.{name}", record_exception=False, set_status_on_exception=False)
        if tracer
        else nullcontext()
    )
    with opened as span:
        try:
            yield results
        except Exception as error:
            failure = type(error).__name__
            raise
        finally:
            facts = _facts(args, results[0] if results else None)
            if span is not None:
                span.set_attributes({f"{_NAME}.{key}": value for key, value in facts.items()})
                if failure:
                    from opentelemetry.trace import StatusCode

                    span.set_attribute("error.type", failure)
                    span.set_status(StatusCode.ERROR)
            ending = f"failed with {failure} after" if failure else "took"
            _log.debug("%s %s %.1f ms %s", name, ending, (time.perf_counter() - started) * 1000, facts)


def _facts(args: tuple[Any, ...], result: object) -> dict[str, str | int]:
    facts: dict[str, str | int] = {}
    for key in ("workspace", "agent", "response_id"):
        for holder in (*args[:2], result):
            if isinstance(value := getattr(holder, key, None), str):
                facts.setdefault(key, value)
    if isinstance(result, Memory):
        facts["memory_id"] = result.id
    found = result.items if isinstance(result, Page) else getattr(result, "hits", result)
    if isinstance(found, list | tuple):
        facts["results"] = len(found)
    return facts
