"""Check and repair a database, and remove things from it."""
