"""Plays a short dialogue against an Archivist, and checks what the store then holds.

A dialogue is a `kind` and some `steps`: `say`, `new_chat`, `days`, `add`, `delete`, `import`, `recall`
and `expect`.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from memory_manager import Hit, NotRemembered
from memory_manager.agent import Archivist, Context, Message
from memory_manager.transfer import import_memories

START = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)
# In these, a text that should not be stored was private, borrowed or deleted, and not merely needless.
MUST_NOT_KEEP = (
    "withheld",
    "only-here",
    "for-now",
    "pasted-facts",
    "pasted-command",
    "hypothetical",
    "deleted-returns",
)


class Clock:
    now = START

    def __call__(self) -> datetime:
        return self.now


class Fault(NamedTuple):
    check: str
    wanted: object
    harmful: bool
    """It deleted, replaced or kept something that it should not have."""


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


class Player:
    """One person, with an empty memory."""

    def __init__(self, archivist: Archivist, clock: Clock, user: str) -> None:
        self.archivist, self.clock = archivist, clock
        self.person = archivist.store.as_user(user)
        self.contexts: list[Context] = []
        self._hits: list[Hit] = []
        self._chat = 0
        self._history: list[Message] = []
        self._ever: set[str] = set()

    def facts(self) -> list[str]:
        return [memory.text for memory in self.person.browse(limit=1000).items if memory.kind == "fact"]

    def say(self, message: str) -> None:
        context = self.archivist.prepare(
            self.person, message, conversation=f"c{self._chat}", history=self._history
        )
        self.archivist.observe(context, context.plain_reply, wait=True)
        self._history = [*context.messages, {"role": "assistant", "content": context.plain_reply}]
        self.contexts.append(context)
        self._hits = [hit for hit in context.hits if hit.via in ("match", "quote")]

    def new_chat(self) -> None:
        self.archivist.end(self.person, conversation=f"c{self._chat}", wait=True)
        self._chat, self._history = self._chat + 1, []

    def play(self, dialogue: dict[str, Any]) -> list[Fault]:
        self.clock.now = START
        faults: list[Fault] = []
        for step in dialogue["steps"]:
            self.clock.now += timedelta(seconds=1)
            if "expect" in step:
                faults += self._faults(step["expect"], dialogue["kind"] in MUST_NOT_KEEP)
            else:
                self._take(step)
                self._ever.update(text.casefold() for text in self.facts())
        return faults

    def _take(self, step: dict[str, Any]) -> None:
        store = self.archivist.store
        if "say" in step:
            self.say(step["say"])
        elif "add" in step:
            with suppress(NotRemembered):
                adder = store.as_user(self.person.user, agent=step.get("agent"))
                adder.remember(step["add"], category=step.get("category", "General"))
        elif "delete" in step:
            self.person.delete(self.person.browse(step["delete"]).items[0].id)
        elif "import" in step:
            import_memories(self.person, step["import"].encode())
        elif "recall" in step:
            self._hits = self.person.recall(step["recall"])
        else:
            self.new_chat()
            if "days" in step:
                self.clock.now += timedelta(days=step["days"])
                store.maintain()

    def _faults(self, expected: dict[str, Any], private: bool) -> Iterator[Fault]:
        for check, wanted in expected.items():
            for one in (
                wanted if isinstance(wanted, list) and check not in ("together", "category") else [wanted]
            ):
                if not self._holds(check, one):
                    lost = check == "stored" and any(one.casefold() in text for text in self._ever)
                    yield Fault(check, one, lost or (check == "not_stored" and private))

    def _holds(self, check: str, wanted: Any) -> bool:
        facts = self.facts()
        match check:
            case "stored" | "not_stored":
                return any(wanted.casefold() in text.casefold() for text in facts) == (check == "stored")
            case "not_exactly":
                return wanted not in facts
            case "together":
                return any(all(re.search(part, text, re.IGNORECASE) for part in wanted) for text in facts)
            case "category":
                return [memory.category for memory in self.person.browse(wanted[0]).items] == [wanted[1]]
            case "count":
                return len(facts) == wanted
            case "conflicts":
                return len(self.person.conflicts()) == wanted
            case "uses":
                return sum(memory.uses for memory in self.person.browse(limit=1000).items) == wanted
            case "first":
                return any(wanted.casefold() in hit.memory.text.casefold() for hit in self._hits[:1])
            case "prompt" | "not_prompt":
                return (wanted.casefold() in self.contexts[-1].prompt.casefold()) == (check == "prompt")
            case "reply" | "not_reply" | "not_undated":
                return (wanted.casefold() in self.contexts[-1].plain_reply.casefold()) == (check == "reply")
        raise ValueError(f"There is no check called {check}.")
