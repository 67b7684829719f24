"""Living memory: what an agent distils from its conversations with everyone."""
