"""The store as a property graph: the one reading of it that feeds Cypher, Neo4j and the exports."""
