"""`train` and `evaluate` for key phrases and summaries."""
