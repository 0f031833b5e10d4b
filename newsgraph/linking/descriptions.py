"""How well an entity's description fits an article's words."""

import numpy as np

from newsgraph.core.arrays import Floats, Ints, number_of
from newsgraph.core.kernels import kernel
from newsgraph.core.prefetch import AHEAD, prefetch
from newsgraph.graph.index.layout import Lists, item_range
from newsgraph.linking.candidates import Candidates
from newsgraph.linking.spans import Spans
from newsgraph.text.articles import article_tokens
from newsgraph.text.tokens import Texts


@kernel
def description_overlap(
    descriptions: Lists, texts: Texts, rarity: Ints, spans: Spans, candidates: Candidates
) -> Floats:
    """The summed rarity of the description's words that the article has besides the name; -1 with no description."""
    word, folded = texts.tokens.word, texts.words.folded
    last_seen_in, rarity_of = np.full(len(folded), -1, np.int32), np.zeros(len(folded), np.uint8)
    overlap = np.zeros(len(candidates.span), np.float32)
    article = -1
    for row in range(len(overlap)):
        prefetch(descriptions.places, candidates.entity[min(row + 2 * AHEAD, len(overlap) - 1)])
        prefetch(descriptions.items, descriptions.places[candidates.entity[min(row + AHEAD, len(overlap) - 1)], 0])
        span, entity = candidates.span[row], candidates.entity[row]
        if spans.article[span] != article:
            article = spans.article[span]
            for token in article_tokens(texts, article):
                last_seen_in[folded[word[token]]], rarity_of[folded[word[token]]] = article, rarity[word[token]]
        if not len(item_range(descriptions, entity)):
            overlap[row] = -1
        for at in item_range(descriptions, entity):
            number = number_of(texts.folded, descriptions.items[at])
            shared = number >= 0 and last_seen_in[number] == article
            for token in range(spans.first[span], spans.last[span]):
                shared &= folded[word[token]] != number
            if shared:
                overlap[row] += rarity_of[number]
    return overlap
