"""Two questions that likeness to the examples does not settle alone, each a weighted sum of clues."""
