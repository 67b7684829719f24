"""Embedders, in-process indexes, ranking and conflict detection. No SQL."""
