"""Make a topic model from a taxonomy, and improve it with labelled articles."""
