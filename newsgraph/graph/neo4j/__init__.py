"""Neo4j as a copy of the store, in a database where newsgraph is a guest."""
