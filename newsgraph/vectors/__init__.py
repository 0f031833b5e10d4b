"""Word vectors that users train on their own articles: word2vec, and byte2vec for any spelling."""
