"""A message's intents, as one write."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from memory_manager.agent.actions import additions, deletions, outcomes
from memory_manager.agent.actions.outcomes import Outcome
from memory_manager.agent.actions.scene import Action, Scene
from memory_manager.agent.actions.targets import each_named
from memory_manager.agent.understanding import intents
from memory_manager.agent.understanding.intents import Intent
from memory_manager.agent.understanding.topics import covers
from memory_manager.domain.errors import Refused
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.runtime.handles import Expecting


class Plan:
    """Making one does the reading and searching, so that the write holds its lock only to write."""

    def __init__(
        self, scene: Scene, wanted: Sequence[Intent], *, foreseen: Iterable[intents.Statement] = ()
    ) -> None:
        """`foreseen` will be stored later. All that happens now is to say if they will be refused."""
        self._scene = scene
        self._actions = [action for intent in _consistent(wanted) for action in _actions(scene, intent)]
        self._actions += (additions.refusal(scene, fact) for fact in foreseen)

    def writing(self, expecting: Expecting | None = None) -> AbstractContextManager[Write]:
        texts = [text for action in self._actions for text in action.texts]

        def expecting_all(step: Step) -> None:
            for expect in filter(None, (expecting, *(action.expecting for action in self._actions))):
                expect(step)

        return intake(self._scene.memories, texts, expecting=expecting_all)

    def run(self, write: Write) -> Outcome:
        return outcomes.together([self._run(action, write) for action in self._actions])

    def _run(self, action: Action, write: Write) -> Outcome:
        """A refusal comes before anything is written, so the other actions go on."""
        try:
            return action.run(write)
        except Refused as refusal:
            return self._scene.refuse(write, refusal.reason, action.texts)


def _consistent(wanted: Sequence[Intent]) -> Iterator[Intent]:
    """Not a fact that the same message goes on to forget, nor two memories changed to one text."""
    texts = set()
    for at, intent in enumerate(wanted):
        if isinstance(intent, intents.Statement):
            later = (other for other in wanted[at:] if isinstance(other, intents.Forget))
            if any(
                covers(intent.text, other.subject) or (other.everything and not other.subject)
                for other in later
            ):
                continue
        if isinstance(intent, intents.Change):
            intent = replace(intent, text=None) if intent.text in texts else intent
            texts.add(intent.text)
        yield intent


def _actions(scene: Scene, intent: Intent) -> list[Action]:
    match intent:
        case intents.Statement():
            return [additions.store(scene, intent)]
        case intents.Change():
            return [additions.change(scene, intent)]
        case intents.Forget() if intent.transcripts:
            return [deletions.forget_conversations(scene, intent)]
        case intents.Forget():
            return [deletions.forget(scene, part) for part in each_named(scene.memories, intent)]
        case intents.TakeBack():
            return [deletions.take_back(scene, intent)]
        case intents.Confirm():
            return [deletions.confirm(scene)]
        case intents.Limit():
            return [deletions.limit(scene, intent)]
        case intents.Settle():
            return [deletions.settle(scene, intent)]
        case intents.Withhold():
            return [Action(lambda _: outcomes.OFF_THE_RECORD if intent.onward else outcomes.WITHHELD)]
        case intents.Recall():
            return []
