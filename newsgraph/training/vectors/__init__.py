"""Train word2vec and byte2vec on a user's own articles."""
