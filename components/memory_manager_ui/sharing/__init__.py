"""Shared facts: the ledger, the teach-time chip, the request queue, and their part in the main panel."""
