"""Labelled opinions in, sentiment models and their scores out."""
