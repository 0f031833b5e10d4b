"""Training of the model that finds boilerplate."""
