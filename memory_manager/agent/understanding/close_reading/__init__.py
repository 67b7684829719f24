"""A small trained network that reads an English message whole, alone or beside a known fact."""
