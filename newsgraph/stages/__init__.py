"""What follows linking: relations, sentiment, topics, key phrases and summaries."""
