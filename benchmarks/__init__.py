"""Measurements of the store against bare libraries and its peers: `python -m benchmarks --help`."""
