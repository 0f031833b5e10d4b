"""Train and score summaries."""
