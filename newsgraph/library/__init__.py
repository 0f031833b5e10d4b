"""The Python interface, a file for each feature. The command line and the API are thin shells over it.

Functions import what is heavy when they run, so that reading a page does not wait for numba to load.
"""

from newsgraph.library.graph import Graph

__all__ = ["Graph"]
