"""Distil the shipped word embeddings from a sentence encoder."""
