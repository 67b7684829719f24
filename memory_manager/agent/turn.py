"""One message on its way to a prompt: understand it, apply it, recall for it, write."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memory_manager.agent import channels
from memory_manager.agent.actions import outcomes
from memory_manager.agent.actions.outcomes import Outcome
from memory_manager.agent.actions.plan import Plan
from memory_manager.agent.actions.scene import Scene
from memory_manager.agent.backdrop import Backdrop
from memory_manager.agent.context import CommandName
from memory_manager.agent.request import Request
from memory_manager.agent.understanding import off_the_record
from memory_manager.agent.understanding.examples import Classifier, Senses
from memory_manager.agent.understanding.inquiry import Inquiry, inquire
from memory_manager.agent.understanding.intents import Forget, Intent, Recall, Statement, TakeBack, Withhold
from memory_manager.agent.understanding.message import understand
from memory_manager.agent.understanding.periods import Period
from memory_manager.agent.understanding.reading import Reading
from memory_manager.agent.understanding.sentences import sentences, storable
from memory_manager.agent.understanding.setting import Setting
from memory_manager.domain.policy import Content
from memory_manager.domain.validation import MAX_TEXT
from memory_manager.service.conversations import sessions
from memory_manager.service.conversations.turn_log import Entry
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import trails
from memory_manager.service.runtime.core import Write
from memory_manager.service.runtime.handles import gate_for

_REPLIES_COMPARED = 10
_MESSAGES_COMPARED = 200


@dataclass(frozen=True, kw_only=True, repr=False)
class Turn:
    """Nothing is stored until `apply`."""

    request: Request
    reading: Reading
    inquiry: Inquiry
    senses: Senses
    backdrop: Backdrop | None
    now: datetime
    repeated: bool
    """The message was handled before, so it is only answered."""
    loggable: str
    """Their own words, less the sentences that the host's policy refuses."""
    unlearned: Sequence[str]
    """The policy's reasons, if a model would have learned from those sentences."""

    @classmethod
    def read(
        cls, request: Request, classifier: Classifier, now: datetime, *, agent: str, by_model: bool
    ) -> "Turn":
        now = now.astimezone(request.timezone)
        backdrop = Backdrop.of(request.memories) if request.memories else None
        repeated = backdrop is not None and _is_repeated(request, backdrop)
        said_before = request.history.latest("user", _MESSAGES_COMPARED)
        setting = replace(
            backdrop.setting(now) if backdrop and not repeated else Setting(now=now),
            previous="".join(said_before[-1:]),
            replies=request.history.latest("assistant", _REPLIES_COMPARED),
            off_the_record=off_the_record.is_in_force(
                [*said_before, request.message], abroad=classifier.is_multilingual()
            ),
            learns=backdrop is not None and (backdrop.paused or not by_model),
        )
        reading = understand(request.message, classifier, setting)
        loggable, reasons = _screened(request, reading) if backdrop and not backdrop.paused else ("", [])
        if reasons:
            # Each is a few words of the message, and would be stored.
            reading = replace(reading, topic="", label="")
        senses = Senses(classifier)
        inquiry = _inquiry(request, reading, senses, backdrop, now, agent)
        return cls(
            request=request,
            reading=reading,
            inquiry=inquiry,
            senses=senses,
            backdrop=backdrop,
            now=now,
            repeated=repeated,
            loggable=loggable,
            unlearned=reasons if by_model and not repeated and loggable != reading.own_words else [],
        )

    @property
    def statements(self) -> list[Statement]:
        """What was said in passing, which is learned once the reply is written."""
        return (
            []
            if self.repeated
            else [i for i in self.reading.intents if isinstance(i, Statement) and not i.asked]
        )

    @property
    def command(self) -> CommandName | None:
        given = next(filter(None, map(_command_of, self.reading.intents)), None)
        return given or ("recall" if self.inquiry.about_them else None)

    def scene(self, agent_only: bool) -> Scene | None:
        """None for an anonymous visitor."""
        if self.backdrop is None:
            return None
        return Scene(
            backdrop=self.backdrop,
            response_ids=[self.request.response_id],
            agent_only=agent_only,
            command="" if self.reading.own_words else self.request.message,
            now=self.now,
            senses=self.senses,
            language=self.reading.language,
        )

    @property
    def orders(self) -> list[Intent]:
        """Commands and changes. They come before the reply, so that it is written from what is now true."""
        return [
            i
            for i in self.reading.intents
            if not isinstance(i, Recall) and (_command_of(i) or not isinstance(i, Statement))
        ]

    def plan(self, scene: Scene) -> Plan:
        return Plan(scene, [] if self.repeated else self.orders, foreseen=self.statements)

    def apply(
        self, write: Write, scene: Scene, plan: Plan, idle_after: int
    ) -> tuple[channels.Opening, Outcome]:
        opening = channels.open_turn(write, self.reading, idle_after, self.request.channel)
        outcome = outcomes.together([plan.run(write), *(scene.refuse(write, why) for why in self.unlearned)])
        if not self.repeated:
            sessions.set_last_reply(write, self.request.response_id)
        return opening, outcomes.REPEATED if self.repeated and self.orders else outcome

    def entry(self, epoch: str | None) -> Entry | None:
        if epoch is None or self.backdrop is None or self.repeated:
            return None
        said_at = self.now.isoformat()
        return Entry(epoch, self.request.response_id, self.loggable, self.backdrop.reply, said_at)


def _screened(request: Request, reading: Reading) -> tuple[str, list[str]]:
    """What may be logged, and why not the rest. One refused sentence does not cost the others."""
    words = reading.own_words
    gate = gate_for(request.memories) if request.memories else None
    said = words or storable(request.message[:MAX_TEXT]).strip()
    if gate is None or not said or not (reason := gate.refusal(Content(said, "message"))):
        return words, []
    verdicts = [(sentence, gate.refusal(Content(sentence, "message"))) for sentence in sentences(words)]
    rest = "\n".join(sentence for sentence, refusal in verdicts if not refusal)
    reasons = list(dict.fromkeys(refusal for _, refusal in verdicts if refusal))
    return (rest, reasons) if reasons else ("", [reason])


def _inquiry(
    request: Request, reading: Reading, senses: Senses, backdrop: Backdrop | None, now: datetime, agent: str
) -> Inquiry:
    """A host that passes no history still has its follow-ups read with the logged messages."""
    logged = [("user", turn.message) for turn in reversed(backdrop.earlier)] if backdrop else []
    earlier = request.history.spoken or logged
    inquiry = inquire(request.message, reading, senses, now=now, agent=agent, earlier=earlier)
    if request.query is not None:
        inquiry = inquiry.instead(request.query, request.message)
    if inquiry.last_time and backdrop:
        return replace(inquiry, period=_previous_conversation(backdrop.memories))
    return inquiry


def _previous_conversation(memories: Memories) -> Period | None:
    latest = memories.conversations(limit=2)
    before = next((one for one in latest if one.id != memories.conversation), None)
    if before is None:
        return None
    since_then = [one.started_at for one in latest if one.started_at > before.active_at]
    return Period(before.started_at, min(since_then, default=None))


def _is_repeated(request: Request, backdrop: Backdrop) -> bool:
    """A host that does not say shows it by reusing a reply's id, or by excluding what was removed."""
    if request.regenerate is not None:
        return request.regenerate
    seen = [backdrop.reply if backdrop.finished else None, *(turn.response_id for turn in backdrop.earlier)]
    return request.response_id in seen or trails.was_removed(backdrop.memories, request.excluded)


def _command_of(intent: Intent) -> CommandName | None:
    if isinstance(intent, Forget | TakeBack):
        return "forget" if intent.sure else None
    if isinstance(intent, Statement):
        return "remember" if intent.asked else None
    return "forget" if isinstance(intent, Withhold) else "recall" if isinstance(intent, Recall) else None
