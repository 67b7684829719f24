"""Bringing memories in from other products, and taking them out again."""

from memory_manager.transfer.errors import ImportQuestion, UnreadableFile
from memory_manager.transfer.exports import export_memories, save_export
from memory_manager.transfer.imports import import_memories, preview_import, recent_imports
from memory_manager.transfer.report import Caution, ImportReport, ImportRow, PastImport

__all__ = [
    "Caution",
    "ImportQuestion",
    "ImportReport",
    "ImportRow",
    "PastImport",
    "UnreadableFile",
    "export_memories",
    "import_memories",
    "preview_import",
    "recent_imports",
    "save_export",
]
