"""Full-text search of the stored articles."""
