"""Running a function in other processes and threads, and getting its result or its failure back."""

import multiprocessing
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

FORK = multiprocessing.get_context("fork")
PATIENCE = 120
"""Seconds after which a worker counts as deadlocked."""


class Worker:
    def __init__(self, function, *arguments):
        self._results, sending = FORK.Pipe(duplex=False)
        self.process = FORK.Process(target=_report, args=(sending, function, arguments), daemon=True)
        self.process.start()
        sending.close()

    def result(self):
        try:
            if not self._results.poll(PATIENCE):
                pytest.fail("The worker never finished.")
            failure, value = self._results.recv()
        finally:
            self.kill()
        if failure:
            pytest.fail(f"The worker failed:\n{failure}", pytrace=False)
        return value

    def kill(self):
        self.process.kill()
        self.process.join()
        self._results.close()


def _report(sending, function, arguments):
    try:
        sending.send((None, function(*arguments)))
    except BaseException:
        sending.send((traceback.format_exc(), None))


def in_processes(count, function):
    """Calls `function(number)` in each."""
    workers = [Worker(function, number) for number in range(count)]
    try:
        return [worker.result() for worker in workers]
    finally:
        for worker in workers:
            worker.kill()


def in_threads(count, function):
    """Calls `function(number)` in each."""
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(function, range(count)))
