"""What went into an answer."""
