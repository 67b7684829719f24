"""A memory's history and answers, and the recently deleted."""
