"""Who an operation acts for, and how it begins.

These are functions and not methods, so that the layers above can call them and the public API does not grow.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

from memory_manager.domain.access import Viewer
from memory_manager.domain.policy import Gate
from memory_manager.search.model_files import Supply
from memory_manager.service.runtime.core import Core, Step
from memory_manager.service.runtime.embedder import Vector
from memory_manager.storage import directory, locks
from memory_manager.storage.glance import glancing as glancing
from memory_manager.storage.transaction import Transaction


class StoreBase:
    """`MemoryStore`, as far as the packages beneath it know it."""

    _core: Core


@dataclass(frozen=True)
class Handle:
    """Holds names only, so it is cheap to make and never out of date."""

    store: StoreBase = field(repr=False)
    user: str
    workspace: str
    agent: str | None
    conversation: str | None


def core_of(store: StoreBase) -> Core:
    return store._core  # noqa: SLF001


def now(store: StoreBase) -> int:
    return core_of(store).now()


def embed(store: StoreBase, texts: Sequence[str]) -> Vector | None:
    """Unit vectors from the store's embedder, or None while it cannot be used or refuses them all."""
    vectors = core_of(store).embedding.vectors(texts)
    return vectors if vectors is not None and vectors.any() else None


def model_supply(store: StoreBase) -> Supply:
    return core_of(store).embedding.supply


def report_model(store: StoreBase, agent: str, problem: str | None) -> None:
    """For `status()`: why this agent's model cannot be used, or None once it can."""
    problems = core_of(store).model_problems
    if problem is None:
        problems.pop(agent, None)
    elif problems.get(agent) != problem:
        problems[agent] = problem
        logging.getLogger("memory_manager").warning("%s", problem)


def chores(store: StoreBase) -> list[Callable[[], object]]:
    return core_of(store).chores


def gate_for(handle: Handle) -> Gate | None:
    policy = core_of(handle.store).policy
    return None if policy is None else Gate(policy, handle.user, handle.workspace, handle.agent)


Expecting = Callable[[Step], object]
"""Says what a step will read, with `tx.ahead`, so that it goes in the round trip that looks the person up."""


def step_in(handle: Handle, tx: Transaction, expecting: Expecting | None = None) -> Step:
    core, names = core_of(handle.store), (handle.user, handle.workspace)
    if expecting:
        # A guess. An answer is used only for the very query that it answers.
        expecting(Step(core, tx, Viewer(*names, agent=handle.agent, conversation=handle.conversation), 0))
    step = Step(core, tx, directory.viewer(tx, *names, handle.agent, handle.conversation), core.now())
    if expecting and step.viewer.member:
        expecting(step)
    return step


@contextmanager
def reading(
    handle: Handle, *, then_writing: bool = False, expecting: Expecting | None = None
) -> Iterator[Step]:
    with core_of(handle.store).database.reading(then_writing=then_writing) as tx:
        tx.gate = gate_for(handle)
        yield step_in(handle, tx, expecting)


@contextmanager
def writing(
    handle: Handle,
    within: Step | None = None,
    gate: Gate | None = None,
    *,
    gather: locks.Attempt | None = None,
    briefly: bool = False,
    expecting: Expecting | None = None,
) -> Iterator[Step]:
    """One person writes one thing at a time, and so do the members of one workspace.

    A directory change takes the person's lock, so the viewer holds for the whole transaction. `gate` is
    this handle's, if it has been asked already. `gather` and `briefly` are `Database.writing`'s.
    """
    database = core_of(handle.store).database
    with database.writing(within=within.tx if within else None, gather=gather, briefly=briefly) as tx:
        tx.lock("person", handle.user)
        locks.take_if_member(tx, handle.user, handle.workspace)
        step = step_in(handle, tx, expecting)
        tx.gate = gate or gate_for(handle)
        if tx.changed is not None:
            tx.actor = step.actor
        yield step


def scoring_for(handle: Handle, min_score: float | None) -> AbstractContextManager[None]:
    return core_of(handle.store).embedding.scoring_for(min_score)
