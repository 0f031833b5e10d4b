"""The edges that articles state, aggregated from their statements."""
