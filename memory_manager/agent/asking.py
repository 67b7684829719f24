"""One incoming message, checked and understood, before anything is stored."""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self, TypedDict

from memory_manager.agent import commands, rules
from memory_manager.agent.context import Message
from memory_manager.agent.extraction import looks_secret
from memory_manager.agent.phrasings import Command
from memory_manager.agent.sentences import is_question, own_words, sentences, storable
from memory_manager.domain import validation
from memory_manager.domain.errors import InvalidInput
from memory_manager.service.memories import Memories


class Options(TypedDict, total=False):
    """The keyword arguments of `Archivist.prepare`."""

    conversation: str | None
    history: Iterable[Mapping[str, object]] | None
    response_id: str | None
    label: str | None
    exclude: Iterable[str]
    channel: str | None
    workspace: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Asking:
    memories: Memories | None
    workspace: str
    messages: list[Message]
    response_id: str
    label: str | None
    excluded: frozenset[str]
    channel: str | None
    commands: list[Command]
    query: str
    """What to recall and search for. Empty when the message is only a command to remember or forget."""
    own_words: str
    """The part of the message that may be logged and learned from."""
    withheld: bool
    """Whether a secret, or something that they took back, was left out of `own_words`."""

    @property
    def about_the_person(self) -> bool:
        return any(command.name == "recall" and command.everything for command in self.commands)

    @property
    def only_tells(self) -> bool:
        """Whether it states a fact and asks nothing, so that "I don't know" would be no answer."""
        return not any(map(is_question, sentences(self.query))) and bool(
            rules.observe([self.own_words]).facts
        )

    @classmethod
    def of(cls, memories: Memories | None, message: str, options: Options) -> Self:
        if unknown := sorted(options.keys() - Options.__annotations__.keys()):
            raise TypeError(f"prepare() got an unexpected keyword argument {unknown[0]!r}")
        if not isinstance(message, str) or not message.strip():
            raise InvalidInput("message must be a string that is not blank.")
        earlier = options.get("history")
        history = [] if earlier is None else list(map(_message, validation.several(earlier, "history")))
        # Past the limit, so that a command can tell that its fact was cut short.
        text = storable(message[: 2 * validation.MAX_TEXT])
        told, rest, off_the_record = commands.parse(own_words(text, ()), memories.agent if memories else None)
        asked = [command.subject for command in told if command.name == "recall" and not command.everything]
        query = "\n".join([*asked, rest, off_the_record]).strip() if told else text
        learnable = text if all(command.name == "recall" for command in told) else rest
        replies = (item["content"] for item in history if item["role"] == "assistant")
        said = [line for line in sentences(own_words(learnable, replies)) if not looks_secret(line)]
        excluded = validation.several(options.get("exclude", ()), "exclude")
        workspace = memories.workspace if memories else options.get("workspace", "default")
        return cls(
            memories=memories,
            workspace=validation.identifier(workspace, "workspace"),
            messages=[*history, Message(role="user", content=message)],
            response_id=validation.optional_identifier(options.get("response_id"), "response_id")
            or uuid.uuid4().hex,
            label=validation.optional_string(options.get("label"), "label", validation.MAX_LABEL),
            excluded=frozenset(validation.identifier(item, "An id in exclude") for item in excluded),
            channel=validation.optional_identifier(options.get("channel"), "channel"),
            commands=told,
            query=query,
            own_words="\n".join(said)[: validation.MAX_TEXT],
            withheld=any(command.name == "forget" for command in told)
            or any(map(looks_secret, sentences(text))),
        )


def _message(item: object) -> Message:
    if (
        isinstance(item, Mapping)
        and item.get("role") in ("user", "assistant")
        and isinstance(item.get("content"), str)
    ):
        return Message(role=item["role"], content=item["content"])
    raise InvalidInput(
        'Each item of history needs a "role" of "user" or "assistant", and a string "content".'
    )
