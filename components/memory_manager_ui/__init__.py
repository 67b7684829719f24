"""Controlled Reflex components for an assistant's memory: props in, events out.

Editors read their signatures from `__init__.pyi`, which is generated from the components' fields.
"""

from memory_manager_ui.conflicts.pairs import Conflict, memory_conflicts
from memory_manager_ui.conversations.answer import past_answer
from memory_manager_ui.conversations.past import past_conversations
from memory_manager_ui.conversations.turn import TurnRow
from memory_manager_ui.explanation.question import CandidateRow, recall_explanation
from memory_manager_ui.history.views import HistoryEntry, deleted_memories, memory_history, memory_usages
from memory_manager_ui.kit.overlays import menu_item
from memory_manager_ui.kit.surface import labels_provider
from memory_manager_ui.labels import Labels
from memory_manager_ui.living.card import Reflection, living_memory
from memory_manager_ui.overview.profile import memory_overview
from memory_manager_ui.panel.manager import PanelView, memory_manager
from memory_manager_ui.reply.chip import memory_saved_chip
from memory_manager_ui.reply.drawer import recalled_drawer
from memory_manager_ui.row.item import memory_item, memory_list
from memory_manager_ui.row.types import NEW_MEMORY, DeletedRow, MemoryRow, SaveError, Source, Usage
from memory_manager_ui.sharing.chip import teach_chip
from memory_manager_ui.sharing.ledger import shared_ledger
from memory_manager_ui.sharing.queue import request_queue
from memory_manager_ui.sharing.types import AudienceChoice, SharingRequest
from memory_manager_ui.transfer.exporter import memory_export
from memory_manager_ui.transfer.importer import memory_import

__all__ = [
    "NEW_MEMORY",
    "AudienceChoice",
    "CandidateRow",
    "Conflict",
    "DeletedRow",
    "HistoryEntry",
    "Labels",
    "MemoryRow",
    "PanelView",
    "Reflection",
    "SaveError",
    "SharingRequest",
    "Source",
    "TurnRow",
    "Usage",
    "deleted_memories",
    "labels_provider",
    "living_memory",
    "memory_conflicts",
    "memory_export",
    "memory_history",
    "memory_import",
    "memory_item",
    "memory_list",
    "memory_manager",
    "memory_overview",
    "memory_saved_chip",
    "memory_usages",
    "menu_item",
    "past_answer",
    "past_conversations",
    "recall_explanation",
    "recalled_drawer",
    "request_queue",
    "shared_ledger",
    "teach_chip",
]
