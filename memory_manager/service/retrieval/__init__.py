"""Recall, a person's own search, and the trail of each answer."""
