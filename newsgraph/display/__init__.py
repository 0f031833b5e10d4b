"""Wording and templates that the pages, the digest and the terminal share."""
