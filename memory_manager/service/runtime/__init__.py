"""What every operation stands on: transactions, locks, the index cache and the embedder."""
