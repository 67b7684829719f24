"""The demo's pages about agent memory: the Memory page and the operator's."""
