"""One person chatting with an Archivist that keeps quotes and has no model."""

from collections.abc import Sequence
from itertools import count, cycle, islice

from benchmarks import facts
from benchmarks.bench import PERSON
from memory_manager import MemoryStore
from memory_manager.agent import Archivist, Message

AGENT = "Milky"
_TURNS_A_CONVERSATION = 10
_SMALL_TALK = ("Thanks, that helps.", "Can you make it shorter?", "Hello!", "Write a haiku about rain.")
_STATEMENTS = (
    "I have a cat called {}.",
    "I am allergic to {}.",
    "I collect old {} stamps.",
    "I love {} tea.",
)


def messages(texts: Sequence[str], each: int) -> dict[str, list[str]]:
    """By kind. The questions are about these facts, and every statement is new."""
    return {
        "small talk": list(islice(cycle(_SMALL_TALK), each)),
        "a question": facts.questions(list(texts), each),
        "a new fact": list(map(str.format, cycle(_STATEMENTS), facts.rare_names(each))),
    }


class Chatter:
    """Conversations of ten turns, with their history."""

    def __init__(self, store: MemoryStore) -> None:
        self._archivist = Archivist(store, agent=AGENT, past_conversations=True)
        self._person, self._numbers = store.as_user(PERSON), count()
        self._history: list[Message] = []

    def turn(self, message: str) -> None:
        conversation, place = divmod(next(self._numbers), _TURNS_A_CONVERSATION)
        del self._history[2 * place :]
        context = self._archivist.prepare(
            self._person, message, conversation=f"new-{conversation}", history=self._history
        )
        self._archivist.observe(context, context.plain_reply)
        self._history += [context.messages[-1], {"role": "assistant", "content": context.plain_reply}]
