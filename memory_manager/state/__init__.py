"""Bound components: the store, Reflex state and the controlled components, wired together.

Editors read their signatures from `__init__.pyi`, which is generated.
"""

from memory_manager.state.chat import ChatSession, end_chat, stream_reply
from memory_manager.state.conflicts import memory_conflicts
from memory_manager.state.conversations.answer import past_answer
from memory_manager.state.conversations.past import past_conversations
from memory_manager.state.explanation import recall_explanation
from memory_manager.state.history.components import deleted_memories, memory_history, memory_usages
from memory_manager.state.kit.binding import clear_memory_ui
from memory_manager.state.kit.identity import Resolver, current_memories
from memory_manager.state.living import living_memory
from memory_manager.state.maintenance import run_maintenance
from memory_manager.state.overview import memory_overview
from memory_manager.state.panel.component import memory_panel
from memory_manager.state.reply.chips import memory_chips
from memory_manager.state.reply.drawer import recalled_drawer
from memory_manager.state.row.item import memory_item
from memory_manager.state.saved_chip import memory_saved_chip
from memory_manager.state.sharing.ledger import request_queue, shared_ledger
from memory_manager.state.sharing.teach_chip import teach_chip
from memory_manager.state.transcript import ChatTurn
from memory_manager.state.transfer import memory_export, memory_import

__all__ = [
    "ChatSession",
    "ChatTurn",
    "Resolver",
    "clear_memory_ui",
    "current_memories",
    "deleted_memories",
    "end_chat",
    "living_memory",
    "memory_chips",
    "memory_conflicts",
    "memory_export",
    "memory_history",
    "memory_import",
    "memory_item",
    "memory_overview",
    "memory_panel",
    "memory_saved_chip",
    "memory_usages",
    "past_answer",
    "past_conversations",
    "recall_explanation",
    "recalled_drawer",
    "request_queue",
    "run_maintenance",
    "shared_ledger",
    "stream_reply",
    "teach_chip",
]
