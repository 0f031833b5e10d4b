"""Unknown names, sheets of questions for people to answer, their decisions, and relinking."""
