"""The earlier messages of a conversation, in the shapes that OpenAI's and Anthropic's clients use."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, cast

from pydantic import BaseModel

from memory_manager.agent.context import Message
from memory_manager.domain import validation
from memory_manager.domain.errors import InvalidInput

_SPEAKERS = ("user", "assistant")
_ROLES = (*_SPEAKERS, "system", "developer", "tool", "function")
_TEXT_PARTS = ("text", "input_text", "output_text")
_CALLS = ("tool_calls", "function_call")
_SHAPE = (
    'Each item of history needs a "role", such as "user" or "assistant", and a "content" that is a string '
    "or a list of parts."
)


@dataclass(frozen=True, repr=False)
class History:
    messages: list[Message]
    """To send to the model again, with their parts and tool calls."""
    spoken: list[tuple[str, str]]
    """The role and words of what the person and the assistant wrote. A tool's result is neither's."""

    @classmethod
    def of(cls, items: Any) -> Self:
        given = [] if items is None else list(map(_as_mapping, validation.several(items, "history")))
        said = (
            (item["role"], _words(item.get("content"))) for item in given if item.get("role") in _SPEAKERS
        )
        return cls(list(map(_to_send, given)), [(role, words) for role, words in said if words.strip()])

    def latest(self, role: str, count: int) -> list[str]:
        return [words for speaker, words in self.spoken if speaker == role][-count:]


def _as_mapping(item: object) -> Mapping[str, Any]:
    if isinstance(item, BaseModel):
        item = item.model_dump(exclude_none=True, by_alias=True)
        if "usage" in item:
            # Anthropic's whole response, of which it takes back only these.
            item = {name: item.get(name) for name in ("role", "content")}
    if not isinstance(item, Mapping):
        raise InvalidInput(_SHAPE)
    role, content = item.get("role"), item.get("content")
    # The Responses API's tool calls, their results and its reasoning have a type in place of a role.
    typed = role is None and isinstance(item.get("type"), str)
    empty = content is None and role == "assistant"
    if not (typed or (role in _ROLES and (empty or isinstance(content, str | list | tuple)))):
        raise InvalidInput(_SHAPE)
    return item


def _to_send(item: Mapping[str, Any]) -> Message:
    """A plain message loses the host's own keys, which a provider would refuse."""
    if (
        item.get("role") in _SPEAKERS
        and isinstance(item.get("content"), str)
        and not any(map(item.get, _CALLS))
    ):
        return Message(role=item["role"], content=item["content"])
    return cast(Message, dict(item))


def _words(content: Any) -> str:
    return content if isinstance(content, str) else "\n".join(filter(None, map(_text_of, content or ())))


def _text_of(part: object) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, BaseModel):
        part = vars(part)
    if not isinstance(part, Mapping):
        raise InvalidInput('Each part of a content in history needs a "type", such as "text".')
    text = part.get("text")
    return text if part.get("type", "text") in _TEXT_PARTS and isinstance(text, str) else ""
