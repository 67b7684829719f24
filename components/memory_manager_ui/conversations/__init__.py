"""Past conversations: the turns that were kept, and one earlier answer."""
