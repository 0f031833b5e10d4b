"""What speaks for a candidate: `local.py` lists the first pass's features, and two more modules the second's.

A feature is one function, whose name the model file records. None knows an entity's id, so the shipped model
works on a graph that it never saw. What is unknown is -1.
"""
