"""Choose the sentences that the encoder reads: those in which the fast models' doubts matter most."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, group_max, group_sum, take
from newsgraph.core.records import Effort
from newsgraph.encoder.windows import Sentences, sentences_of
from newsgraph.linking.inputs import LinkerInput
from newsgraph.linking.linker import Linker, Scored
from newsgraph.text.articles import BODY, article_bounds, text_number
from newsgraph.text.tokens import Texts


class Allowance(NamedTuple):
    """Of an article's tokens, so many may be read, or such a share if that is more."""

    tokens: int
    share: float
    least_worth: float  # for each token, of a sentence that is read in a longer article


# An eighth of that least worth gains nothing on held-out news.
_ALLOWANCE: dict[Effort, Allowance] = {"normal": Allowance(170, 0.17, 0.025), "full": Allowance(0, 1.0, 0)}
_SENTENCE_COST = 10  # tokens beside its own, or captions and bylines would come first
_AGAIN = 0.15  # the worth of a name's later mention, beside its first in the body


def sentences_to_read(inputs: LinkerInput, linker: Linker, effort: Effort, english: Bools) -> Sentences:
    """`inputs` and `linker` are the fast ones. `english` has a row for each article."""
    every = sentences_of(inputs.texts)
    sentences = take(every, english[every.article])
    chosen = worth_reading(
        inputs.texts, sentences, _ALLOWANCE[effort], lambda: _doubt_in(sentences, linker.score(inputs))
    )
    return take(sentences, chosen)


def worth_reading(texts: Texts, sentences: Sentences, allowance: Allowance, worths: Callable[[], Floats]) -> Bools:
    """All of a short article. Of a long one, the title and then the sentences that are worth most for their length."""
    tokens = np.diff(article_bounds(texts))
    allowed = np.maximum(allowance.tokens, allowance.share * tokens)[sentences.article]
    short: Bools = allowed >= tokens[sentences.article]
    if short.all():
        return short
    sizes = sentences.last - sentences.first
    worth = worths() / (sizes + _SENTENCE_COST)
    worth[sentences.first < texts.first_token[text_number(sentences.article, BODY)]] = np.inf
    order = np.lexsort((-worth, sentences.article))
    spent = np.cumsum(sizes[order]) - sizes[order]
    spent -= spent[sentences.article.searchsorted(sentences.article)]
    chosen = np.empty(len(order), np.bool_)
    chosen[order] = spent + sizes[order] / 2 <= allowed
    return short | (chosen & (worth > allowance.least_worth))


def _doubt_in(sentences: Sentences, scored: Scored) -> Floats:
    """Over each sentence's spans. A name is read once for its article, so one that recurs is worth more."""
    inputs, spans = scored.inputs, scored.inputs.spans
    best = np.zeros(len(spans.first), np.float32)
    np.maximum.at(best, inputs.candidates.span, scored.scores)
    whole = spans.whole * spans.unbroken
    of_link = np.sqrt((best * (1 - best)).clip(0))
    of_name = np.sqrt((whole * (1 - whole)).clip(0)) + spans.tagged * (1 - spans.types.max(axis=1))
    in_body = spans.first >= inputs.texts.first_token[text_number(spans.article, BODY)]
    earliest = np.where(in_body, len(best) - np.arange(len(best)), 0)
    first = earliest == group_max(earliest, inputs.same_name)
    weight = np.where(first, np.sqrt(group_sum(np.ones_like(best), inputs.same_name)), _AGAIN)
    sentence = sentences.first.searchsorted(spans.first, "right") - 1
    within = np.flatnonzero((sentence >= 0) & (spans.first < sentences.last[sentence]))
    doubt = weight * (of_link + of_name / 2)
    return np.bincount(sentence[within], doubt[within], len(sentences.first)).astype(np.float32)
