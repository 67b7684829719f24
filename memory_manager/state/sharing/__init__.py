"""Audiences, the shared ledger and requests."""
