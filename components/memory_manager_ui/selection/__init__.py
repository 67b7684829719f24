"""Choosing many rows, asking once, and one way back."""
