"""Each agent's budget, written down for a panel that runs in another process than its Archivist."""

from memory_manager.service.runtime.handles import StoreBase, core_of
from memory_manager.storage import budgets


def saved(store: StoreBase) -> dict[str, tuple[int, bool]]:
    with core_of(store).database.reading() as tx:
        return budgets.by_agent(tx)


def save(store: StoreBase, agent: str, budget: tuple[int, bool]) -> None:
    if saved(store).get(agent) != budget:
        with core_of(store).database.writing() as tx:
            budgets.put(tx, agent, budget)
