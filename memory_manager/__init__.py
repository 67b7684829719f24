"""A store for what an assistant remembers: searchable, correctable, traceable and erasable.

Names are imported on first use, so that the command line starts without NumPy, FAISS or SQLAlchemy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memory_manager.domain.conversations import Conversation, LivingMemory, Notice, PastTurn, PastTurns
    from memory_manager.domain.errors import (
        IncompatibleStore,
        InvalidInput,
        MemoryManagerError,
        NotAllowed,
        NotFound,
        NotRemembered,
        Refused,
        StaleVersion,
        StoreUnavailable,
    )
    from memory_manager.domain.types import (
        AudienceChoice,
        Candidate,
        Change,
        Conflict,
        Dossier,
        EarlierVersion,
        Hit,
        ImportBatch,
        Knowledge,
        LedgerEntry,
        MaintenanceReport,
        Member,
        Memory,
        NewMemory,
        Offered,
        Page,
        ProposedWrite,
        Request,
        SharingNews,
        Source,
        StoreStatus,
        Usage,
        UserSummary,
    )
    from memory_manager.search.conflicts import contradiction
    from memory_manager.search.embedders import Embedder, HashedEmbedder, MiniLMEmbedder
    from memory_manager.search.named_embedders import HostedEmbedder, SentenceTransformerEmbedder
    from memory_manager.service.memories import Memories
    from memory_manager.service.store import MemoryStore
    from memory_manager.service.workspace import Workspace

__all__ = [
    "AudienceChoice",
    "Candidate",
    "Change",
    "Conflict",
    "Conversation",
    "Dossier",
    "EarlierVersion",
    "Embedder",
    "HashedEmbedder",
    "Hit",
    "HostedEmbedder",
    "ImportBatch",
    "IncompatibleStore",
    "InvalidInput",
    "Knowledge",
    "LedgerEntry",
    "LivingMemory",
    "MaintenanceReport",
    "Member",
    "Memories",
    "Memory",
    "MemoryManagerError",
    "MemoryStore",
    "MiniLMEmbedder",
    "NewMemory",
    "NotAllowed",
    "NotFound",
    "NotRemembered",
    "Notice",
    "Offered",
    "Page",
    "PastTurn",
    "PastTurns",
    "ProposedWrite",
    "Refused",
    "Request",
    "SentenceTransformerEmbedder",
    "SharingNews",
    "Source",
    "StaleVersion",
    "StoreStatus",
    "StoreUnavailable",
    "Usage",
    "UserSummary",
    "Workspace",
    "contradiction",
]

_MODULES = (
    "domain.errors",
    "domain.types",
    "domain.conversations",
    "search.conflicts",
    "search.embedders",
    "search.named_embedders",
    "service.memories",
    "service.workspace",
    "service.store",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for path in _MODULES:
                module = import_module(f"{__name__}.{path}")
                if hasattr(module, name):
                    globals()[name] = getattr(module, name)
                    return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
