"""The Python interface, a file for each task. The command line and the API are thin shells over it.

Methods import what they need, so that reading a page does not wait for numba to load.
"""

from newsgraph.library.answering import Answering
from newsgraph.library.models import Modelling
from newsgraph.library.news import News
from newsgraph.library.reading import Reading
from newsgraph.library.relations import Relating
from newsgraph.library.sentiment import Judging
from newsgraph.library.topics import Classifying
from newsgraph.library.upkeep import Upkeep
from newsgraph.library.vectors import Vectors
from newsgraph.library.writing import Writing


class Graph(Writing, Reading, Answering, Upkeep, Modelling, Judging, Classifying, Relating, News, Vectors):
    """A database folder. Threads may share one, and other processes may use the folder meanwhile."""
