"""What a chat shows under a reply: what was recalled for it, and what was saved from it."""
