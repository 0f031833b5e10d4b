"""The JSON routes, a file for each feature."""
