"""Acting on many memories at once."""
