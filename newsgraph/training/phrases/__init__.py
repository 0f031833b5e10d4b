"""Train and score key phrases."""
