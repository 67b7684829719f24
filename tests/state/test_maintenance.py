import asyncio
from datetime import timedelta

from memory_manager.state.maintenance import maintain_soon, run_maintenance
from tests.agent.chatting import sqlite_only


@sqlite_only
def test_an_import_need_not_wait_for_the_next_round(store, open_store):
    async def rounds_after(*nudged):
        rounds = asyncio.Queue()
        loop = asyncio.get_running_loop()
        store.maintain = lambda: loop.call_soon_threadsafe(rounds.put_nowait, None)
        running = asyncio.create_task(run_maintenance(store=store, every=timedelta(days=1)))
        await rounds.get()
        for one in nudged:
            maintain_soon(one)
        done, _ = await asyncio.wait(
            [asyncio.create_task(rounds.get())], timeout=5 if store in nudged else 0.1
        )
        running.cancel()
        return len(done)

    assert asyncio.run(rounds_after(store)) == 1
    assert asyncio.run(rounds_after(open_store())) == 0
