"""Sessions, channels, notes, the log of turns, and living memory."""
