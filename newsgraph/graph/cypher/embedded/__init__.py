"""The embedded Cypher database, derived from the store when a query needs it."""
