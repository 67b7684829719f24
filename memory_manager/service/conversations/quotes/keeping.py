"""Keeping both sides of a turn, with what each one rests on."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from memory_manager.domain import access, validation
from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import NEVER
from memory_manager.domain.policy import Content
from memory_manager.domain.quotes import Basis, Quote, Tie
from memory_manager.domain.types import Speaker
from memory_manager.search.words import keywords
from memory_manager.service.conversations import refusals, sessions
from memory_manager.service.conversations.quotes import archives, bases, likeness, ties
from memory_manager.service.conversations.quotes.index import embedded_as
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.embedder import Vector
from memory_manager.service.runtime.handles import Handle, core_of
from memory_manager.storage import conversations, directory, quote_erasure, quote_ties, quotes, trail, vectors
from memory_manager.storage.quotes import Stored

_IN_THE_HISTORY = 20
"""How many of the conversation's last quotes a reply is compared with."""
_DRAWS_ON = 0.35
_REWORDS = 0.45
"""The least cosine at which a reply has put a quote in other words."""


class Side(NamedTuple):
    text: str
    vector: Vector | None


class Draft(NamedTuple):
    """A turn that is embedded and ready to keep."""

    response_id: str
    question: Side | None = None
    answer: Side | None = None
    follows: int | None = None


class _Prompt(NamedTuple):
    """The quotes that a reply was given."""

    scores: Mapping[int, float]
    quotes: Sequence[Stored]


def set_wanted(step: Step, wanted: bool) -> None:
    access.require_person(step.viewer, "turn past conversations on or off")
    directory.set_keeps_conversations(step.tx, step.viewer.workspace, step.viewer.user, wanted)
    step.tell_panels()


def expect_a_draft(step: Step, most: int) -> None:
    """What `kept_here` and `draft` read, to go with the next round trip."""
    archives.expect(step)
    step.tx.ahead(_latest, step, most)
    step.tx.ahead(_latest, step, 1)


def kept_here(handle: Handle, most: int) -> set[str]:
    """The words of this conversation's last quotes, as far as its agent may recall them."""
    with archives.reading(handle, lambda step: expect_a_draft(step, most)) as step:
        return {memory.text for memory, _ in archives.shown(step, _latest(step, most)).values()}


def _latest(step: Step, most: int) -> list[Quote]:
    return quotes.latest(step.tx, archives.own_partition(step), sessions.key_of(step.viewer).id, most)


def draft(handle: Handle, response_id: str, question: str, answer: str) -> Draft:
    """Call it before the write. A blank side is not kept."""
    core, agent = core_of(handle.store), handle.agent or ""
    nothing = Draft(validation.identifier(response_id, "response_id"))
    question, answer = _storable(question), _storable(answer)
    if not core.quote_spans.get(agent) or not (question or answer):
        return nothing
    with archives.reading(handle) as step:
        if not access.may_quote(step.viewer):
            return nothing
        last = _latest(step, 1)
    before = next((quote for quote in last if quote.speaker == "assistant" and quote.state == "live"), None)
    texts = [question and embedded_as(question, before.text if before else ""), answer]
    # One at a time, since a batch is padded to its longest text.
    sides = [
        Side(text, core.embedding.vector(embedded)) if text else None
        for text, embedded in zip((question, answer), texts, strict=True)
    ]
    return Draft(response_id, sides[0], sides[1], before.no if before else None)


def expect(step: Step, turn: Draft) -> None:
    """What `keep` reads, to go with the next round trip. Called again after that, it asks for the rest."""
    tx, reply = step.tx, _reply_of(step, turn)
    tx.ahead(_latest, step, _IN_THE_HISTORY)
    tx.ahead(quotes.of_reply, tx, archives.own_partition(step), turn.response_id)
    tx.ahead(trail.memories_in, tx, reply)
    tx.ahead(_prompt_of, step, turn)
    ties.expect(step, turn.response_id)


def keep(step: Step, turn: Draft, epoch: str | None, *, again: bool = False) -> None:
    """Nothing is kept if memory was paused, or something of theirs erased, since the turn began.

    With `again`, the answer replaces the one that this conversation last gave to the same question.
    """
    viewer, key = step.viewer, sessions.key_of(step.viewer)
    if not (turn.question or turn.answer) or not access.may_quote(viewer):
        return
    expect(step, turn)
    row = conversations.get(step.tx, key)
    if row is None or row.epoch != epoch:
        return
    turn = turn._replace(
        question=_allowed(step, turn, turn.question), answer=_allowed(step, turn, turn.answer)
    )
    partition, recent = archives.own_partition(step), _latest(step, _IN_THE_HISTORY)
    replaced = quotes.of_reply(step.tx, partition, turn.response_id)
    asked = [q for q in (*replaced, *(recent if again else ())) if _is(q, "user", turn.question)]
    question = next((quote for quote in asked if quote.conversation == key.id), None)
    if question and question.response_id != turn.response_id:
        replaced += quotes.of_reply(step.tx, partition, question.response_id or "")
        quotes.change(step.tx, [question], response_id=turn.response_id)
    elif question and any(_is(quote, "assistant", turn.answer) for quote in replaced):
        return
    quote_erasure.prune(step.tx, [quote for quote in replaced if quote != question], step.now)
    prompt = _prompt_of(step, turn) if turn.answer else None
    if turn.question and question is None:
        question = _add(step, turn, "user", turn.question, turn.follows)
        ties.tie_question(step, question, ())
    if turn.answer and prompt:
        step.tx.ahead(_memories_of, step, turn)
        answer = _add(step, turn, "assistant", turn.answer, question.no if question else None)
        facts = _tie_answer(step, turn, answer, turn.answer.vector, question.text if question else "")
        history = [quote for quote in recent if quote not in replaced]
        _rest_answer(step, answer, turn.answer.vector, question, history, facts, prompt)
    step.tell_panels()


def _allowed(step: Step, turn: Draft, side: Side | None) -> Side | None:
    if side and (reason := step.tx.refusal(Content(side.text, "quote"))):
        refusals.tell(step, turn.response_id, reason)
        return None
    return side


def _storable(text: str) -> str:
    text = validation.string(text, "A quote", None)[: validation.MAX_TEXT]
    try:
        return validation.text(text)
    except InvalidInput:
        return ""


def _is(quote: Quote, speaker: Speaker, side: Side | None) -> bool:
    return side is not None and (quote.speaker, quote.text) == (speaker, side.text)


def _add(step: Step, turn: Draft, speaker: Speaker, side: Side, follows: int | None) -> Quote:
    viewer, agent = step.viewer, step.viewer.agent or ""
    quote = Quote(
        no=0,
        id=uuid.uuid4().hex,
        partition=archives.own_partition(step),
        person=viewer.user,
        workspace=viewer.workspace,
        agent=agent,
        conversation=viewer.conversation or "",
        response_id=turn.response_id,
        speaker=speaker,
        state="live",
        at=step.now,
        expires_at=min(step.now + step.core.quote_spans[agent], NEVER),
        deleted_at=None,
        follows=follows,
        text=side.text,
    )
    vector = None if side.vector is None else side.vector.tobytes()
    return quotes.add(step.tx, quote, step.core.embedding.tag, vector)


def _reply_of(step: Step, turn: Draft) -> trail.Reply:
    return trail.Reply(step.viewer.user, step.viewer.workspace, turn.response_id)


def _prompt_of(step: Step, turn: Draft) -> _Prompt:
    scores = {row.quote_no: row.score for row in trail.quotes_in(step.tx, _reply_of(step, turn))}
    return _Prompt(scores, quotes.stored(step.tx, list(scores), step.core.embedding.tag) if scores else [])


def _memories_of(step: Step, turn: Draft) -> tuple[Sequence[Any], dict[int, bytes]]:
    """Those that a reply was given, and their vectors."""
    seen = trail.memories_in(step.tx, _reply_of(step, turn))
    return seen, vectors.get(step.tx, step.core.embedding.tag, [row.memory_no for row in seen])


def _tie_answer(step: Step, turn: Draft, answer: Quote, vector: Vector | None, asked: str) -> list[str]:
    """Returns the facts in its prompt.

    A standing fact is in every prompt, so it counts only if the reply shows some sign of it. So does a topic
    note, and a word that the question had too is no sign of that.
    """
    seen, meanings = _memories_of(step, turn)
    words = set(keywords(answer.text))
    facts = [row for row in seen if not row.text.startswith(ASKED_ABOUT)]
    relied = {row.memory_no for row in facts if row.via == "match" or words.intersection(keywords(row.text))}
    others, given = [row.memory_no for row in facts if row.memory_no not in relied], set(keywords(asked))
    for note in (row for row in seen if row.text.startswith(ASKED_ABOUT)):
        subject = likeness.Gist(note.text).words
        if note.text in answer.text or (subject - given) & words:
            relied.add(note.memory_no)
        elif subject.isdisjoint(given):
            others.append(note.memory_no)
    if vector is not None:
        for no in meanings.keys() & others:
            if np.vecdot(vector, np.frombuffer(meanings[no], np.float32)) >= _DRAWS_ON:
                relied.add(no)
    quote_ties.tie(
        step.tx, [(answer.no, Tie(r.memory_no, r.version, "relied")) for r in seen if r.memory_no in relied]
    )
    return [row.text for row in facts]


def _rest_answer(
    step: Step,
    answer: Quote,
    own: Vector | None,
    question: Quote | None,
    history: Sequence[Quote],
    facts: Sequence[str],
    prompt: _Prompt,
) -> None:
    """On its question, and on what it drew on from its prompt or from its own conversation."""
    scores, stored = prompt.scores, prompt.quotes
    meanings = {item.quote.no: np.frombuffer(item.vector, np.float32) for item in stored if item.vector}
    # With no vector to compare, it may have put any of them in other words.
    alike = [no for no in scores if own is None or no not in meanings or own @ meanings[no] >= _REWORDS]
    earlier = {quote for quote in (*(item.quote for item in stored), *history) if quote.text}
    found = bases.find(
        answer.text,
        question.text if question else "",
        [quote for quote in earlier if quote.no not in (answer.no, question and question.no)],
        recalled=scores,
        alike=alike,
        facts=facts,
    )
    quote_ties.rest(step.tx, answer, [*found, Basis(question.no, repeated=True)] if question else found)
