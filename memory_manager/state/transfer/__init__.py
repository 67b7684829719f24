"""Import and export, bound to the store."""

from memory_manager.state.transfer.components import memory_export, memory_import, transfer_views

__all__ = ["memory_export", "memory_import", "transfer_views"]
