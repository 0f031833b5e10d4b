"""Train and score relation models: on labelled sets, or on a graph's own edges."""
