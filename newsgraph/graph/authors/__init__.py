"""Bylines, accounts and authorship in the store."""
