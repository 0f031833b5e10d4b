"""What the stages of relations, events and sentiment share: the fast models, and a transformer, the extractor."""
