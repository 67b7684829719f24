"""Everything that one person can do with memory."""

from memory_manager.service.browsing import Browsing
from memory_manager.service.conversing import Conversing
from memory_manager.service.correcting import Correcting
from memory_manager.service.disputing import Disputing
from memory_manager.service.history import History
from memory_manager.service.learning import Learning
from memory_manager.service.recalling import Recalling
from memory_manager.service.sharing import Sharing
from memory_manager.service.trail import Trail


class Memories(Learning, Recalling, Browsing, Correcting, History, Trail, Disputing, Sharing, Conversing):
    """One person's memory in one workspace, from `MemoryStore.as_user`. Safe to share between threads."""
