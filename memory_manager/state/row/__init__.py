"""One memory's row, and the corrections that any list of rows offers."""
