"""Adding, correcting and removing facts, and their history."""
