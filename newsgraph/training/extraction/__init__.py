"""Train the extractor, and from it the fast models of relations and events."""
