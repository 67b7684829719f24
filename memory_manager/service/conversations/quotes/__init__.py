"""Past conversations: both sides of each turn, kept to be recalled until a correction silences them."""
