"""Test pages. Each module has `PAGES`, a dict from route to page function."""
