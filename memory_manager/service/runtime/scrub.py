"""Finishing an erasure: the indexes and the files."""

from memory_manager.domain.errors import StoreUnavailable
from memory_manager.service.runtime.core import Core
from memory_manager.storage import meta


def finish(core: Core) -> None:
    """Safe to repeat. The marker is committed with the erasure, so a crash only puts this off."""
    with core.database.reading() as tx:
        core.indexes.drop_outdated(tx)
        pending = meta.get(tx, "scrub_pending")
    if pending is None:
        return
    try:
        core.database.scrub()
    except StoreUnavailable as error:
        raise StoreUnavailable(
            f"The erasure is committed, but its bytes may still be in the files. {error} "
            "Erase again, or run maintain(), to finish."
        ) from None
    with core.database.writing() as tx:
        meta.clear(tx, "scrub_pending", pending)
