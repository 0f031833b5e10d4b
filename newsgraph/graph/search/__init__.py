"""The full-text index and the daily rollups, kept in step with the articles."""
