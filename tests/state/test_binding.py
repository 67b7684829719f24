"""Each resolver has its own state classes, named alike in every process."""

import asyncio
import logging
import subprocess
import sys

import pytest

from memory_manager import StaleVersion
from memory_manager.state import current_memories, memory_panel
from memory_manager.state.kit.failures import report

APP = """
from memory_manager.state.kit.binding import state_for
from memory_manager.state.panel.state import PanelState

def resolver_for(user):
    return lambda state: user

def page():
    return state_for(PanelState, lambda state: None)

dana, sam = resolver_for("dana"), resolver_for("sam")
states = [page(), page(), *(state_for(PanelState, one) for one in (dana, sam, dana))]
states += [state_for(PanelState, dana, name=name) for name in ("Side panel", "side-panel")]
print(*(state.get_full_name() for state in states))
"""


def test_resolvers_that_look_alike_never_share_a_state_and_every_process_agrees_on_names(tmp_path):
    command = [sys.executable, "-c", APP]
    runs = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (run.communicate()[0].split() for run in runs)
    assert first == second
    assert [first.index(name) for name in first] == [0, 0, 2, 3, 2, 5, 6]


def test_a_handle_in_place_of_a_resolver_is_explained():
    with pytest.raises(TypeError, match="takes a function of the Reflex state"):
        memory_panel(memories=object())


def test_a_resolver_that_returns_a_user_id_is_explained():
    with pytest.raises(TypeError, match=r"must return store\.as_user\(\.\.\.\) or None, not a str"):
        asyncio.run(current_memories(None, memories=lambda state: "dana"))


def test_a_failure_is_logged_without_its_message_and_a_refusal_not_at_all(caplog):
    fact = "Kite & Co is billed in GBP"
    with caplog.at_level(logging.DEBUG):
        assert report(StaleVersion(fact)) == "stale"
        assert not caplog.records
        assert report(KeyError(fact)) == "failed"
    assert "KeyError" in caplog.text
    assert fact not in caplog.text
