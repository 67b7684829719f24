"""Memories that disagree."""
