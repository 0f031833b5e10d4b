"""Tokens, sentences and the recognition of names."""
