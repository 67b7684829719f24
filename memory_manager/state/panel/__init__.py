"""The memory manager, bound to the store."""
