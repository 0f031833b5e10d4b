"""Teach and measure relation models: from labelled sets, or from a graph's own edges."""
