"""Tables, migrations and the ledger. The only SQL in the project."""
