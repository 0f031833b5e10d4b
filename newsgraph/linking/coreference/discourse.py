"""All that is read from a batch before any pronoun is resolved or any speaker is chosen."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, group_sum, owners
from newsgraph.graph.index.variants import ORGANIZATION, PERSON
from newsgraph.linking.coreference.antecedents import Places
from newsgraph.linking.coreference.phrases import NONE, Names, Phrases, Tagged, find_phrases
from newsgraph.linking.coreference.speech import Cues, find_cues, mark_rare_verbs
from newsgraph.linking.coreference.words import EDGE, TOLD, Grammar
from newsgraph.linking.linker import Links
from newsgraph.text.articles import article_bounds
from newsgraph.text.quotations import Quotations, find_quotations
from newsgraph.text.tokens import Texts


class Discourse(NamedTuple):
    tagged: Tagged
    quotations: Quotations
    phrases: Phrases
    places: Places
    cues: Cues
    links: Links
    chains: Ints
    organization: Bools  # for each link
    boilerplate: Bools  # for each token


def pick(column: Ints | Bools, rows: Ints, otherwise: int = NONE) -> Ints:
    """Some rows of a column, where a row may be NONE."""
    return np.where(rows == NONE, otherwise, column[rows]) if len(column) else np.full(rows.shape, otherwise)


def read_discourse(texts: Texts, grammar: Grammar, links: Links, chains: Ints, boilerplate: Bools) -> Discourse:
    quotations, layout = find_quotations(texts)
    tagged = Tagged(texts, layout, grammar, np.append(grammar.kind.take(texts.tokens.word), np.uint8(EDGE)))
    mark_rare_verbs(tagged, quotations)
    # The tagger may take a bare surname for a company, so all the names of a chain decide.
    size = np.bincount(chains)[chains]
    human, organization = (2 * group_sum(links.type == type, chains) >= size for type in (PERSON, ORGANIZATION))
    phrases = Phrases(*find_phrases(tagged, Names(links.first, links.last, human)))
    cues = Cues(*find_cues(tagged, phrases))

    speaks = np.zeros(len(phrases.kind), np.int32)
    speaks[cues.subject[(tagged.kind[cues.verb] >= TOLD) & (cues.subject != NONE)]] = 1
    cue = cues.verb.searchsorted(quotations.last)
    attributed = layout.outer_sentence[np.append(cues.verb, NONE)[cue]] == layout.outer_sentence[quotations.first]
    quotation = layout.quotation[phrases.first]
    columns = Places(
        article=owners(phrases.first.searchsorted(article_bounds(texts))),
        sentence=layout.outer_sentence[phrases.first],
        quotation=quotation,
        speaks=speaks,
        quoted_by=pick(pick(cues.subject, np.where(attributed, cue, NONE)), quotation),
        chain=pick(chains, phrases.link),
        organization=pick(organization, phrases.link, True),
        boilerplate=boilerplate[phrases.first].astype(np.int32),
    )
    places = Places(*(column.astype(np.int32, copy=False) for column in columns))
    return Discourse(tagged, quotations, phrases, places, cues, links, chains, organization, boilerplate)
