"""The store, which is the only copy that matters, and what is derived from it."""
