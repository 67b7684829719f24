"""Forgetting, taking back, limiting and settling. Each reads, then returns what to do in the write."""

from collections.abc import Sequence
from contextlib import suppress

from memory_manager.agent.actions import outcomes
from memory_manager.agent.actions.outcomes import Outcome
from memory_manager.agent.actions.scene import Action, Scene, as_the_person
from memory_manager.agent.actions.targets import in_other_forms, left_behind, quotes_about, said_in, targets
from memory_manager.agent.understanding import off_the_record, transcripts
from memory_manager.agent.understanding.inquiry import period_said_in
from memory_manager.agent.understanding.intents import Forget, Limit, Settle, TakeBack
from memory_manager.agent.understanding.periods import Period, period_in
from memory_manager.agent.understanding.sentences import is_question
from memory_manager.agent.understanding.topics import covers, main_topic
from memory_manager.domain import validation
from memory_manager.domain.errors import NotAllowed, NotFound
from memory_manager.domain.moments import ALWAYS, to_moment
from memory_manager.domain.types import Memory
from memory_manager.service.conflicts import pairs
from memory_manager.service.conversations import notices, turn_log
from memory_manager.service.conversations.quotes import removal, surroundings
from memory_manager.service.facts import corrections
from memory_manager.service.runtime import handles, results
from memory_manager.service.runtime.core import Write

_MOST_ASKED = 5


def delete(write: Write, scene: Scene, memories: Sequence[Memory]) -> Outcome:
    """Restorably, and with the logged turns that could teach them again."""
    turn_log.drop_mentions(write, [memory.text for memory in memories])
    for memory in memories:
        with suppress(NotFound, NotAllowed):
            corrections.delete(write, memory.id, asked=True)
            scene.notice(write, "removed", memory.id)
    return outcomes.forgotten(memories)


def _ask(write: Write, scene: Scene, candidates: Sequence[Memory], *, matched: bool) -> Outcome:
    for memory in candidates:
        scene.notice(write, "asked", memory.id)
    return outcomes.question(candidates, matched=matched)


def _ask_about_the_rest(write: Write, scene: Scene, left: Sequence[Memory]) -> Outcome:
    listed = len(left) <= _MOST_ASKED
    for memory in left if listed else ():
        scene.notice(write, "asked", memory.id)
    return outcomes.still_remembered(left, listed=listed) if left else Outcome()


def _forget_a_period(scene: Scene, period: Period) -> Action:
    facts, quotes = said_in(scene.memories, period)

    def act(write: Write) -> Outcome:
        done = [delete(write, scene, facts)] if facts else []
        done += [outcomes.quotes_forgotten(len(swept))] if (swept := removal.sweep(write, quotes)) else []
        return outcomes.together(done or [outcomes.NO_MATCH])

    return Action(act)


def forget(scene: Scene, command: Forget) -> Action:
    if command.sure and scene.now and (period := period_said_in(scene.command, command.subject, scene.now)):
        return _forget_a_period(scene, period)
    if command.sure and (command.subject or command.everything):
        # Before the search: a fact that is still being learned is then either found or never stored.
        with handles.writing(scene.memories) as step:
            if command.here:
                turn_log.drop_conversation(step)
            else:
                turn_log.drop_mentions(step, [command.subject] if command.subject else None)
    own, matched, certain = targets(scene.memories, command, scene.senses)
    # While it is unclear which fact they mean, it is unclear which quotes.
    sweeps = command.sure and bool(command.subject or command.everything) and (certain or not matched)
    if own and certain and not command.everything and all(covers(command.subject, m.text) for m in own):
        # They spelled out the fact, so the quotes that say it fall silent with it, and return with it.
        sweeps = False
    quotes = quotes_about(scene.memories, command.subject) if sweeps and command.subject else None
    gone, left = own if certain else [], []
    if quotes is not None:
        quotes += (
            id_
            for form in in_other_forms(command.subject, gone)
            for id_ in quotes_about(scene.memories, form)
        )
        left = left_behind(scene.memories, command, scene.senses, gone, quotes) if gone or quotes else []

    def act(write: Write) -> Outcome:
        done = [delete(write, scene, gone)] if gone else []
        if sweeps and (swept := removal.sweep(write, quotes, here=command.here)):
            done += [outcomes.NOT_THEIRS] if matched and not own else []
            done.append(outcomes.quotes_forgotten(len(swept)))
        if done:
            return outcomes.together([*done, _ask_about_the_rest(write, scene, left)])
        if own and command.subject:
            return _ask(write, scene, own[:_MOST_ASKED], matched=matched)
        if not command.sure and not command.foreign:
            return outcomes.EVERYTHING_UNSURE if own else Outcome()
        if command.here:
            return outcomes.NOTHING_LEARNED_HERE
        return outcomes.NOT_THEIRS if matched else outcomes.NO_MATCH

    return Action(act)


def forget_conversations(scene: Scene, command: Forget) -> Action:
    """Their quotes go, restorably. The facts that they taught are only asked about.

    The switch is the person's alone, so a wish to stop is told where it is.
    """
    memories = scene.memories
    offered = memories.offers_past_conversations
    if not offered or (command.transcripts == "stop" and not memories.keeps_conversations):
        return Action(lambda _: outcomes.KEEPS_NO_CONVERSATIONS)
    if command.transcripts == "stop":
        return Action(lambda _: outcomes.STILL_KEEPING)
    quotes = _quotes_named(scene, command.subject) if command.sure else None
    if quotes is None:
        return Action(lambda _: outcomes.CONVERSATIONS_UNSURE)
    left = [memory for memory in surroundings.taught_by(memories, quotes) if "delete" in memory.actions]

    def act(write: Write) -> Outcome:
        if not (swept := removal.sweep(write, quotes)):
            return outcomes.NO_SUCH_CONVERSATIONS
        return outcomes.together(
            [outcomes.quotes_forgotten(len(swept)), _ask_about_the_rest(write, scene, left)]
        )

    return Action(act)


def _quotes_named(scene: Scene, named: str) -> list[str] | None:
    """None if the words leave it open which conversations are meant."""
    memories, reach = scene.memories, transcripts.reach_of(named)
    if reach == "all":
        return surroundings.said_during(memories, ALWAYS)
    if reach == "last":
        others = [one.id for one in memories.conversations(limit=2) if one.id != memories.conversation]
        return surroundings.said_during(memories, ALWAYS, others[0]) if others else []
    period = period_in(named, scene.now)[0] if reach and scene.now else None
    return surroundings.said_during(memories, validation.period(*period)) if period else None


def take_back(scene: Scene, command: TakeBack) -> Action:
    """What the previous message saved is deleted, and what it changed is changed back."""
    before = scene.backdrop
    quoted = before.quoted()[:1]
    no_trace = command.sure and off_the_record.asks_for_no_trace(scene.command)

    def act(write: Write) -> Outcome:
        unlearned = turn_log.drop_turn(write, before.reply)
        # Read again, since a model may have finished with that message meanwhile.
        waiting = (
            [n for n in notices.of_reply(write, before.reply) if n.state == "open"] if before.reply else []
        )
        saved = results.several(write, (write.find(n.memory_id) for n in waiting if n.kind == "saved"))
        done = []
        if saved:
            done.append(
                delete(write, scene, saved) if command.sure else _ask(write, scene, saved, matched=True)
            )
        for notice in (n for n in waiting if n.kind == "updated" and command.sure):
            was = write.find(notice.memory_id).version
            notices.press(write, notice.id)
            scene.notice(write, "updated", notice.memory_id, was=was)
            done.append(outcomes.updated(notice.text, results.one(write, write.find(notice.memory_id))))
        unquoted = _unquote(write, scene, for_good=no_trace)
        if done or unlearned:
            return outcomes.together(done or [outcomes.WITHHELD])
        if not command.sure:
            return Outcome()
        if no_trace and (told := _saved_before_that(write, scene)):
            return _ask(write, scene, told, matched=False)
        asked = any(is_question(turn.message) for turn in before.earlier if turn.response_id == before.reply)
        if relied_on := [memory for memory in before.relied_on[:1] if "delete" in memory.actions]:
            if asked or not (unquoted or no_trace):
                return _ask(write, scene, relied_on, matched=False)
        elif asked and not no_trace and removal.sweep(write, [q.id for q in quoted]):
            return outcomes.forgotten(quoted)._replace(forgotten=())
        return outcomes.WITHHELD if unquoted or no_trace else outcomes.NO_MATCH

    return Action(act, [notice.previous for notice in before.notices if notice.kind == "updated"])


def _saved_before_that(write: Write, scene: Scene) -> list[Memory]:
    """What the turn before a mere "Thanks" taught, which is what "Don't save that" then means."""
    turns = scene.backdrop.earlier
    if len(turns) < 2 or main_topic(turns[0].message):
        return []
    told = notices.of_reply(write, turns[1].response_id)
    return results.several(
        write, (write.find(n.memory_id) for n in told if (n.kind, n.state) == ("saved", "open"))
    )


def _unquote(write: Write, scene: Scene, *, for_good: bool) -> bool:
    """Says whether the previous turn had been kept. It goes even in doubt, since that can be undone."""
    reply = scene.backdrop.reply
    kept = removal.of_turn(write, reply, missing_ok=True) if reply else []
    if reply and for_good:
        removal.discard_turn(write, reply)
    elif kept:
        removal.sweep(write, [quote.id for quote in kept])
    return bool(kept)


def confirm(scene: Scene) -> Action:
    asked = [notice for notice in scene.backdrop.notices if notice.kind == "asked"]

    def act(write: Write) -> Outcome:
        return delete(
            write, scene, results.several(write, (write.find(notice.memory_id) for notice in asked))
        )

    return Action(act)


def limit(scene: Scene, command: Limit) -> Action:
    before = scene.backdrop
    wanted: dict[str, object] = (
        {"expires_at": to_moment(command.until)}
        if command.until
        else {"scope": "conversation", "lifetime": "conversation"}
    )

    def act(write: Write) -> Outcome:
        done = [outcomes.WITHHELD] if turn_log.drop_turn(write, before.reply) else []
        unquoted = _unquote(write, scene, for_good=bool(scene.command))
        for notice in before.notices:
            with suppress(NotFound, NotAllowed):
                if notice.kind == "updated":
                    notices.press(write, notice.id)
                    done.append(
                        outcomes.updated(notice.text, results.one(write, write.find(notice.memory_id)))
                    )
                elif notice.kind == "saved" and notice.memory_id:
                    done.append(outcomes.kept(corrections.update(write, notice.memory_id, **wanted)))
        return outcomes.together(done or [outcomes.WITHHELD] * unquoted)

    return Action(act, [notice.previous for notice in before.notices if notice.kind == "updated"])


def settle(scene: Scene, answer: Settle) -> Action:
    right, wrong = answer.right, answer.wrong

    def act(write: Write) -> Outcome:
        if wrong.audience != "me" and not answer.both:
            owned = wrong.owner == scene.memories.user
            if owned:
                scene.notice(write, "offered_removal", wrong.id)
            return outcomes.shared(wrong, owned=owned)
        try:
            (pairs.keep_both if answer.both else pairs.keep_this)(as_the_person(write), right.id, wrong.id)
        except NotFound:
            return Outcome()
        if answer.both:
            return outcomes.BOTH_KEPT
        scene.notice(write, "removed", wrong.id)
        return outcomes.forgotten([wrong])

    return Action(act)
