"""`memory_manager`: the search, the filters and the frame around the rows."""
