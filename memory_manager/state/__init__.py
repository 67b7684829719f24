"""Bound components: the store, Reflex state and the controlled components, wired together."""
