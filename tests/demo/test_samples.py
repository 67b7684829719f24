from memory_manager import MemoryStore
from memory_manager.demo.samples import SAMPLE_RESPONSE_ID, seed
from memory_manager.demo.settings import Settings


def test_the_samples_are_live_on_any_day_and_are_seeded_once(tmp_path):
    settings = Settings(db=str(tmp_path / "demo.db"))
    seed(settings)
    with MemoryStore(settings.db) as store:
        leo = store.as_user(settings.user)
        assert leo.browse().counts == {"Customers": 3, "Preferences": 2, "Team": 1}
        assert leo.conflicts() == []
        for memory in leo.browse().items:
            assert [entry.at for entry in leo.history(memory.id)] == [memory.source.at]
        assert [hit.memory.text for hit in leo.recalled_for(SAMPLE_RESPONSE_ID)] == [
            "Northfield Dental has 25 seats"
        ]
        assert "25 seats" in leo.past_turn(SAMPLE_RESPONSE_ID).answer.text
        for memory in leo.browse().items:
            leo.erase(memory.id)
        seed(settings)
        assert leo.count() == 0


def test_someone_who_already_has_memories_gets_no_samples(tmp_path):
    settings = Settings(db=str(tmp_path / "real.db"), user="dana")
    with MemoryStore(settings.db) as store:
        store.as_user("dana").remember("A real memory")
        seed(settings)
        assert store.as_user("dana").count() == 1
