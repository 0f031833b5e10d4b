"""The commands that `newsgraph.queries` answers, under the same file names."""
