"""Find where a text spells a name of the graph: as it is, declined, or as a ticker."""
