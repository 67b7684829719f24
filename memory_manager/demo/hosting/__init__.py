"""Builds a Reflex app once and serves it on one loopback port. Importing this imports no Reflex."""
