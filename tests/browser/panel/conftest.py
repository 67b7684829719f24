import pytest

from memory_manager import NewMemory


@pytest.fixture
def facts(mine):
    """Three memories of the signed-in person, by short name."""
    seats, billing, refunds = mine.remember_many(
        [
            NewMemory(text="Northfield Dental has 25 seats", category="Customers", source="Call notes"),
            NewMemory(text="Kite & Co is billed in GBP", category="Customers", source="Invoice thread"),
            NewMemory(text="Refunds go to Sam Okafor for approval", category="Preferences"),
        ]
    )
    return {"seats": seats, "billing": billing, "refunds": refunds}
