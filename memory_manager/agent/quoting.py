"""Which sides of a turn are kept as quotes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memory_manager.agent.actions.additions import is_only_for_now
from memory_manager.agent.actions.outcomes import Outcome
from memory_manager.agent.turn import Turn
from memory_manager.agent.understanding import topics
from memory_manager.agent.understanding.intents import Confirm, Intent, Limit, Settle, Statement
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import LONGEST, is_question, sentences, storable
from memory_manager.agent.understanding.vocabulary import named_in
from memory_manager.domain.types import Hit, Memory
from memory_manager.domain.validation import MAX_TEXT
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes import keeping
from memory_manager.service.memories import Memories
from memory_manager.service.runtime.core import Step

_BARE_ANSWER = 6
"""The most words in an answer that is nothing but the thing asked for."""
_MESSAGES_COMPARED = 200
_QUOTES_COMPARED = 800
_VERDICTS_KEPT = 50_000

_harmless: set[tuple[str, int]] = set()
"""The facts that hold no secret, by id and a hash of the text. The same ones stand in every prompt."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Exchange:
    """A message that may be kept, waiting for its reply."""

    response_id: str
    epoch: str
    message: str
    again: bool
    keeps_reply: bool
    earlier: Sequence[str]
    """Their messages in the history, some of which may not have been kept."""
    unquotable: Sequence[str]
    """What else the model was told that must not outlast the conversation."""

    @classmethod
    def of(cls, turn: Turn, epoch: str | None, hits: Sequence[Hit], outcome: Outcome) -> "Exchange | None":
        """None off the record, for a secret, for a command to forget, and for what is only for now."""
        request, reading = turn.request, turn.reading
        if (
            epoch is None
            or reading.withheld
            or reading.guarded
            or any(map(_forbids_keeping, reading.intents))
        ):
            return None
        earlier = request.history.latest("user", _MESSAGES_COMPARED)
        if _gives_a_secret("".join(request.history.latest("assistant", 1)), request.message):
            return None
        return cls(
            response_id=request.response_id,
            epoch=epoch,
            message=_as_kept(request.message),
            again=turn.repeated,
            # Such a reply tends to repeat what is no longer true.
            keeps_reply=not (outcome.changed or outcome.forgotten),
            earlier=earlier,
            unquotable=[hit.memory.text for hit in hits if _is_unquotable(hit.memory)],
        )

    def expect(self, step: Step) -> None:
        """What `draft` reads, to go with the next round trip."""
        keeping.expect_a_draft(step, _QUOTES_COMPARED)

    def draft(self, memories: Memories, reply: str) -> keeping.Draft | None:
        """A regenerated turn is kept only if its message still is."""
        reply = _as_kept(reply)
        if looks_secret(reply) or _gives_a_secret(self.message, reply):
            return None
        kept = keeping.kept_here(memories, _QUOTES_COMPARED) if self.earlier or self.again else set()
        if self.again and self.message not in kept:
            return None
        unkept = [message for message in map(_as_kept, self.earlier) if message not in kept]
        leaks = _draws_on(reply, [*unkept, *self.unquotable], besides=[self.message, *kept])
        answer = reply if self.keeps_reply and not leaks else ""
        return keeping.draft(memories, self.response_id, self.message, answer)


def _as_kept(text: str) -> str:
    return storable(text[:MAX_TEXT]).strip()


def _forbids_keeping(intent: Intent) -> bool:
    if isinstance(intent, Statement):
        return is_only_for_now(intent)
    return isinstance(intent, Limit | Confirm | Settle)


def _is_unquotable(memory: Memory) -> bool:
    return memory.kind == "fact" and (memory.scope == "conversation" or _holds_a_secret(memory))


def _holds_a_secret(fact: Memory) -> bool:
    if (key := (fact.id, hash(fact.text))) in _harmless:
        return False
    if looks_secret(fact.text):
        return True
    if len(_harmless) >= _VERDICTS_KEPT:
        _harmless.clear()
    _harmless.add(key)
    return False


def _gives_a_secret(asked: str, answer: str) -> bool:
    """As "4821" does, after "What is your PIN?"."""
    question = "".join(sentences(asked[-LONGEST:])[-1:])
    bare = 0 < len(answer[:LONGEST].split()) <= _BARE_ANSWER
    return bare and is_question(question) and looks_secret(f"{question.rstrip('?')} is {answer[:LONGEST]}")


def _draws_on(reply: str, private: Sequence[str], *, besides: Iterable[str]) -> bool:
    """Whether it has a telling word that it can only have had from a private text."""
    telling = (word for text in private for phrase in topics.phrases(text) for word in phrase)
    shared = set(keywords(named_in(" ".join(telling)))).intersection(keywords(reply))
    return bool(shared) and not shared.issubset(keywords(" ".join(besides)))
