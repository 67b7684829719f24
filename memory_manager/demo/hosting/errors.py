"""The one error that starting an app can raise."""

from memory_manager.domain.errors import MemoryManagerError


class LaunchFailed(MemoryManagerError):
    """The app could not be built or served. The message says why."""
