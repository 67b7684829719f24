"""From a message to what it states, changes and commands. Nothing here reads or writes the store."""
