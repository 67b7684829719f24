import pytest

from memory_manager import HashedEmbedder, MemoryStore


@pytest.fixture
def leo(tmp_path, clock):
    """On SQLite alone, for what does not depend on the database."""
    with MemoryStore(tmp_path / "leo.db", embedder=HashedEmbedder(), clock=clock) as store:
        yield store.as_user("leo")
