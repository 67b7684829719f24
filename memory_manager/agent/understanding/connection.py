"""Getting JSON from a model through Pydantic AI, in whichever way and at whatever size it can manage."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from pydantic_core import from_json

from memory_manager.agent.understanding.findings import Unusable
from memory_manager.domain.background import wait_for
from memory_manager.domain.errors import InvalidInput

try:
    from pydantic_ai import ModelHTTPError, ModelRequest, ModelResponse, ToolDefinition, UserError
    from pydantic_ai.direct import model_request
    from pydantic_ai.models import Model, ModelRequestParameters, infer_model
    from pydantic_ai.output import OutputObjectDefinition
except ImportError:
    raise InvalidInput("A model needs the `models` extra of reflex-memory-manager.") from None

T = TypeVar("T")
Mode = Literal["tool", "native", "prompted"]

_MODES: tuple[Mode, ...] = ("tool", "native", "prompted")
_REFUSALS = {
    401: "The model's provider refused the API key (HTTP 401).",
    403: "The model's provider refused access (HTTP 403).",
    404: "The model's provider has no such model or address (HTTP 404).",
}
_TOO_LONG = re.compile(
    r"context[ _-]?(?:length|window|size|limit)|(?:prompt|input) is too long|too many tokens"
    r"|max(?:imum)?[ _](?:\w+[ _])?tokens",
    re.IGNORECASE,
)
_UNSUPPORTED = re.compile(r"\btool(?:s|[ _]?(?:use|call|choice))|response_format|json_schema|grammar", re.I)
_THOUGHTS = re.compile(r"\A.*</think>", re.DOTALL)
_OPENING = re.compile(r"[{\[]")


class TooLong(Exception):
    """The server says that the request does not fit."""


class CutOff(Exception):
    """The output tokens ran out before anything usable."""


class Malformed(Exception):
    """The reply is not of the shape that was asked for."""


class Declined(Exception):
    """The model would not answer."""


class Question(NamedTuple, Generic[T]):
    instructions: str
    schema: dict[str, Any]
    read: Callable[[object], T]
    """From the reply's JSON. Raises Malformed."""


class Connection:
    def __init__(self, model: object, timeout: float) -> None:
        if not isinstance(model, str | Model):
            raise InvalidInput(f"A model must be a name or a Pydantic AI Model, not {type(model).__name__}.")
        try:
            self._model = infer_model(model)
        except (UserError, ImportError) as error:
            raise InvalidInput(f"The model cannot be used. {error}") from None
        self._timeout = timeout
        self._mode = _MODES[0]

    def ask(self, question: Question[T], data: str, most_tokens: int, deadline: float) -> tuple[T, bool]:
        """The answer, and whether it is whole. The way that last worked is tried first."""
        failure: Exception = Malformed()
        for mode in dict.fromkeys((self._mode, *_MODES)):
            try:
                response = self._request(question, data, mode, most_tokens, deadline)
                answer = _read(question, response)
            except ModelHTTPError as error:
                _raise_unless_the_mode_is_at_fault(error)
                failure = error
            except (UserError, Malformed, CutOff) as error:
                failure = error
            else:
                self._mode = mode
                return answer, response.finish_reason != "length"
        if isinstance(failure, ModelHTTPError) and failure.status_code in _REFUSALS:
            raise Unusable(_REFUSALS[failure.status_code])
        raise failure

    def _request(
        self, question: Question[T], data: str, mode: Mode, most_tokens: int, deadline: float
    ) -> ModelResponse:
        """Not through an Agent, whose retries resend the bad reply and outgrow a small window."""
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        if mode == "tool":
            tool = ToolDefinition(
                name="report",
                description="Give your answer.",
                parameters_json_schema=question.schema,
                kind="output",
            )
            output = ModelRequestParameters(output_mode=mode, output_tools=[tool], allow_text_output=False)
        else:
            shape = OutputObjectDefinition(question.schema, name="report")
            output = ModelRequestParameters(output_mode=mode, output_object=shape)
        request = model_request(
            self._model,
            [ModelRequest.user_text_prompt(data, instructions=question.instructions)],
            model_settings={"max_tokens": most_tokens},
            model_request_parameters=output,
        )
        return wait_for(request, min(self._timeout, left))


def _raise_unless_the_mode_is_at_fault(error: ModelHTTPError) -> None:
    """Servers refuse tools with a 400, a 404 or a 500, and each in its own words."""
    status, body = error.status_code, str(error.body)
    if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(body)):
        raise TooLong from None
    if status in (400, 422) or (status in (404, 500, 501) and _UNSUPPORTED.search(body)):
        return
    if status in _REFUSALS:
        raise Unusable(_REFUSALS[status]) from None
    raise error


def _read(question: Question[T], response: ModelResponse) -> T:
    if response.finish_reason == "content_filter":
        raise Declined
    for reply in (*(call.args for call in response.tool_calls), response.text):
        with suppress(Malformed):
            return question.read(json_in(reply) if isinstance(reply, str) else reply)
    raise CutOff if response.finish_reason == "length" else Malformed


def json_in(reply: str) -> object:
    """Whatever prose or code fence is around it. If it was cut off, what came before the cut."""
    reply = _THOUGHTS.sub("", reply)
    if opening := _OPENING.search(reply):
        with suppress(ValueError):
            return from_json(reply[opening.start() :].encode(errors="replace"), allow_partial=True)
    raise Malformed
