"""Which names of an article mean the same thing."""

import numpy as np

from newsgraph.core.arrays import Ints, claim, mix, new_table
from newsgraph.core.kernels import kernel
from newsgraph.graph.index.variants import PERSON
from newsgraph.linking.linker import UNLINKED, Links
from newsgraph.text.articles import article_tokens
from newsgraph.text.tokens import Texts, key_of


@kernel
def chains_of(texts: Texts, links: Links) -> Ints:
    """For each link, the row of its article's first name for the same thing: "Ann Lee" for a later "Lee"."""
    chains = np.empty(len(links.first), np.int32)
    table = new_table(2 * len(chains))
    heads = np.full(len(table), -1, np.int32)
    article = 0
    for link in range(len(chains)):
        while article_tokens(texts, article).stop <= links.first[link]:
            article += 1
        first, last = links.first[link], links.last[link]
        known = links.entity[link] != UNLINKED
        identity = links.entity[link] if known else key_of(texts, first) if last - first == 1 else links.key[link]
        slot = claim(table, mix(article, identity))
        if heads[slot] < 0:
            heads[slot] = link
        chains[link] = heads[slot]
        if links.type[link] == PERSON and last - first > 1:  # a bare surname means the latest person who has it
            heads[claim(table, mix(article, key_of(texts, last - 1)))] = chains[link]
    return chains
