"""One person's memory over HTTP, for an agent in another process or language. Needs the `http` extra."""

import inspect
import json
import logging
from collections.abc import Awaitable, Callable, Coroutine
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.types import Message

from memory_manager import (
    Hit,
    InvalidInput,
    Memories,
    Memory,
    MemoryManagerError,
    NotAllowed,
    NotFound,
    NotRemembered,
    Page,
    Refused,
    StaleVersion,
)
from memory_manager.agent import Archivist, Context
from memory_manager.integrations import bodies

__all__ = ["memory_api"]

Resolver = Callable[[Request], Memories | Awaitable[Memories | None] | None]

_STATUSES = {
    InvalidInput: 422,
    NotFound: 404,
    NotAllowed: 403,
    Refused: 403,
    NotRemembered: 409,
    StaleVersion: 409,
}
_MEANINGS = {
    401: "The request is nobody's.",
    403: "This caller may not do that, or the host's policy refused it.",
    404: "There is no such thing, or it is someone else's.",
    409: "The version is stale, memory is paused, or the person deleted this fact.",
    413: "The body is too large.",
    422: "Something in the request cannot be used.",
    503: "The store cannot be used just now.",
}
_NOT_JSON = "The body must be valid JSON, sent with Content-Type: application/json."
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}


def memory_api(resolver: Resolver, archivist: Archivist | None = None, *, max_body: int = 2**20) -> FastAPI:
    """An app to mount in your own, or to run alone.

    Args:
        resolver: Gets the request, and returns `store.as_user(...)`, or None for a 401. It may be async.
        archivist: With one, there are also `/prepare`, `/observe` and `/end`.
        max_body: The most bytes in a request's body.
    """
    if not callable(resolver):
        raise InvalidInput("resolver must be a function.")
    if not isinstance(archivist, Archivist | None):
        raise InvalidInput(f"archivist must be an Archivist, not {type(archivist).__name__}.")
    if not isinstance(max_body, int) or max_body < 1:
        raise InvalidInput("max_body must be a whole number, 1 or more.")

    # A route class, since middleware would also wrap an app that is mounted under this one, as Reflex's is.
    class Route(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handler = super().get_route_handler()

            async def answer(request: Request) -> Response:
                return await _answer(_limited(request, max_body), resolver, handler)

            return answer

    router = APIRouter(
        route_class=Route,
        responses={
            status: {"model": bodies.Problem, "description": why} for status, why in _MEANINGS.items()
        },
        generate_unique_id_function=lambda route: route.name,
    )
    _add_memories(router)
    if archivist is not None:
        _add_turns(router, archivist)
    app = FastAPI(title="Memory", version=version("reflex-memory-manager"), docs_url=None, redoc_url=None)
    app.include_router(router)
    for status in (404, 405):
        app.add_exception_handler(status, _no_such_route)
    return app


def _no_such_route(request: Request, error: Any) -> Response:
    return _problem_of(HTTPException(error.status_code, "There is no such route.", error.headers))


async def _caller(request: Request) -> Any:
    return request.state.memories


Caller = Annotated[Memories, Depends(_caller)]


def _add_memories(router: APIRouter) -> None:
    @router.get("/memories")
    def list_memories(
        memories: Caller,
        query: Annotated[str, Query(description="Each word must start a word of the memory.")] = "",
        category: str | None = None,
        where: Annotated[str | None, Query(description="A JSON object of values in the metadata.")] = None,
        sort: Literal["newest", "last_used", "most_used"] | None = None,
        limit: Annotated[int, Query(ge=1, le=200)] = 50,
        cursor: Annotated[str | None, Query(description="The next_cursor of the page before.")] = None,
    ) -> Page:
        """A page of memories. Never a use."""
        try:
            wanted = None if where is None else json.loads(where)
        except (ValueError, RecursionError):
            raise InvalidInput("where must be a JSON object.") from None
        return memories.browse(query, category=category, where=wanted, sort=sort, limit=limit, cursor=cursor)

    @router.post("/memories", status_code=201)
    def remember(memories: Caller, body: bodies.Remember) -> Memory:
        """Store a fact, or return the one that it repeats."""
        return memories.remember(**body.given())

    @router.get("/memories/{id}")
    def get_memory(memories: Caller, id: str) -> Memory:
        """One live memory."""
        return memories.get(id)

    @router.patch("/memories/{id}")
    def change_memory(memories: Caller, id: str, body: bodies.Change) -> Memory:
        """Change all of the given fields, or none. The old text stays in the history."""
        wanted = body.given() | body.model_dump(include={"expires_at"}, exclude_unset=True)
        return memories.update(id, **wanted)

    @router.delete("/memories/{id}", status_code=204)
    def delete_memory(memories: Caller, id: str) -> None:
        """Delete it. The person can restore it."""
        memories.delete(id)

    @router.post("/recall")
    def recall(memories: Caller, body: bodies.Recall) -> list[Hit]:
        """The best matches, best first. With a response_id, each is recorded as a use by that reply."""
        return memories.recall(**body.given())

    @router.get("/replies/{response_id:path}/trail")
    def get_trail(memories: Caller, response_id: str) -> list[Hit]:
        """What went into a reply, with the text as it was then."""
        return memories.recalled_for(response_id)


def _add_turns(router: APIRouter, archivist: Archivist) -> None:
    @router.post("/prepare")
    async def prepare(memories: Caller, body: bodies.Prepare) -> bodies.PreparedTurn:
        """Before the model: obey commands and changes, then load what is relevant."""
        context = await archivist.aprepare(memories, **body.given())
        return bodies.PreparedTurn.model_validate(context, from_attributes=True)

    @router.post("/observe")
    def observe(memories: Caller, body: bodies.Observe) -> list[Memory]:
        """After the model: log the turn and learn from it. Returns the new memories."""
        context = Context.from_ticket(body.ticket, memories)
        return archivist.observe(context, body.reply, answered=body.answered, wait=bool(body.wait))

    @router.post("/end")
    def end(memories: Caller, body: bodies.End) -> list[Memory]:
        """At the end: clear what was only for this conversation, and review it. Returns the new memories."""
        return archivist.end(memories, **body.given())


async def _answer(
    request: Request, resolver: Resolver, handler: Callable[[Request], Awaitable[Response]]
) -> Response:
    """Nothing of a request is read until the resolver has named its person."""
    try:
        given = await run_in_threadpool(resolver, request)
        memories = await given if inspect.isawaitable(given) else given
        if memories is None:
            raise HTTPException(401, _MEANINGS[401])
        if not isinstance(memories, Memories):
            raise TypeError(
                f"resolver must return store.as_user(...) or None, not {type(memories).__name__}."
            )
        request.state.memories = memories
        response = await _parsing(handler, request)
    except HTTPException as error:
        response = _problem_of(error)
    except MemoryManagerError as error:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503)
        if status == 503:
            # It may name the database's host or file.
            logging.getLogger("memory_manager").warning("%s", error)
        response = _problem(status, type(error).__name__, _MEANINGS[503] if status == 503 else error)
    # One address gives each person their own answer.
    response.headers["Cache-Control"] = "no-store"
    return response


async def _parsing(handler: Callable[[Request], Awaitable[Response]], request: Request) -> Response:
    """FastAPI's own answers quote the input, and do not say that a body was not read as JSON."""
    try:
        return await handler(request)
    except RequestValidationError as error:
        if isinstance(error.body, bytes) or isinstance(error.__cause__, json.JSONDecodeError):
            raise InvalidInput(_NOT_JSON) from None
        causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:10])
        raise InvalidInput("; ".join(causes)) from None
    except HTTPException as error:
        if error.status_code == 400:
            raise InvalidInput(_NOT_JSON) from None
        raise


def _problem_of(error: HTTPException) -> Response:
    name = HTTPStatus(error.status_code).phrase.replace(" ", "")
    response = _problem(error.status_code, "TooLarge" if error.status_code == 413 else name, error.detail)
    response.headers.update(error.headers or {})
    return response


def _problem(status: int, error: str, detail: object) -> Response:
    words = str(detail).encode(errors="replace").decode()
    return JSONResponse({"error": error, "detail": words}, status, _HEADERS.get(status))


def _limited(request: Request, most: int) -> Request:
    """Counted as it arrives, since a chunked body declares no length."""
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most:
            raise HTTPException(413, f"The body is too large: the limit is {most:,} bytes.")
        return message

    return Request(request.scope, receive)
