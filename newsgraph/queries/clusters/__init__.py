"""Clusters: the stories that report one happening."""
