"""Sentiment, topics, key phrases and summaries."""
