"""Finding facts that disagree, and settling them."""
