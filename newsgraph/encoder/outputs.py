"""What the encoder's heads give."""

from typing import NamedTuple

from newsgraph.core.arrays import Floats, Ints


class Encoded(NamedTuple):
    """A row for each token that was read, in order."""

    token: Ints
    tags: Floats  # the log-probability of each NER tag
    context: Floats  # summed over a name, it points towards the vectors of the entities that fit there
