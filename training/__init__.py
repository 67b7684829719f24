"""Fits the weights in `memory_manager/agent/understanding/judges`. Run it as `python -m training`."""
