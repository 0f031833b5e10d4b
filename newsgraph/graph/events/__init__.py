"""The events of the graph, each aggregated from the many reports of it."""
