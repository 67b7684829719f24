"""The demo's team page."""
