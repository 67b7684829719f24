"""Trains the close reader. Run it as `python -m training`, with the `training` extra."""
