"""The operator's view of an agent's living memory."""
