"""Unknown names, sheets of doubts for people to answer, their decisions, and relinking."""
