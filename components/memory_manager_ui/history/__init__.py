"""What happened to a memory: its versions, its uses and its deletion."""
