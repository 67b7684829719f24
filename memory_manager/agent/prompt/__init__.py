"""What to load for a reply, and how it is written."""
