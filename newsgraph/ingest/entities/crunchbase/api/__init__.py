"""Replies of the API, with a module for each version."""
