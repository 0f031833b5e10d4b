"""Write loaded entities, aliases and edges, and merge the entities that several sources describe."""
