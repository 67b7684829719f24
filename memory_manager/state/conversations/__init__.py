"""Past conversations, and one earlier answer, bound to the store."""
