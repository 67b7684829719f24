"""Maintenance for an agent whose Archivist is in another process. It never calls a model."""

import functools
from datetime import timedelta

from memory_manager.agent.learner import Learner
from memory_manager.agent.understanding.examples import Classifier
from memory_manager.domain.moments import to_span
from memory_manager.service.conversations import turn_log
from memory_manager.service.runtime import handles
from memory_manager.service.store import MemoryStore

_LEASE = to_span(timedelta(minutes=2))
# A turn is reviewed once, so an agent with a model gets the first chance. Longer than its retries take.
_WAIT_FOR_A_MODEL = to_span(timedelta(days=1))


def stand_in(store: MemoryStore) -> None:
    """From now on, this store's `maintain()` also reviews and reflects for the agents that it lacks."""
    handles.chores(store).append(lambda: _catch_up(store))


def _catch_up(store: MemoryStore) -> None:
    present = {chore.agent for chore in handles.chores(store) if isinstance(chore, Learner)}
    for agent, habits in turn_log.agents_with_log(store).items():
        if agent in present:
            continue
        learner = Learner(
            store=store,
            agent=agent,
            agent_only=habits.agent_only,
            classifier=Classifier(functools.partial(handles.embed, store)),
            extractor=None,
            reflector=None,
            lease_for=_LEASE,
            patience=_WAIT_FOR_A_MODEL if habits.learns_by_model else 0,
        )
        if habits.reflects_by_model:
            learner.learn_everywhere()
        else:
            learner.catch_up()
