"""The graph's names and adjacency as arrays that workers map and share, so that linking never calls the database."""
