"""Adapters for other frameworks, each behind an extra and over the public API alone."""
