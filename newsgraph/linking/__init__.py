"""Decide which entity of the graph each name means, if any."""
