"""What a statement changes among the facts that are known already."""
