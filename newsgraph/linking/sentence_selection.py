"""Choose the sentences that the encoder reads: those in which the fast models' doubts matter most."""

import numpy as np

from newsgraph.core.arrays import Bools, Floats, group_max, group_sum, take
from newsgraph.core.records import Effort
from newsgraph.encoder.windows import Sentences, sentences_of
from newsgraph.linking.inputs import LinkerInput
from newsgraph.linking.linker import Linker, Scored
from newsgraph.text.articles import BODY, article_bounds, text_number

# Of an article's tokens, the encoder may read this many, or this share if that is more.
_ALLOWANCE: dict[Effort, tuple[int, float]] = {"normal": (170, 0.17), "full": (0, 1.0)}
_SENTENCE_COST = 10  # tokens beside its own, or captions and bylines would come first
_AGAIN = 0.15  # the worth of a name's later mention, beside its first in the body
_NOTHING = 0.025  # doubt for each token that is not worth reading. An eighth of it gains nothing on held-out news


def sentences_to_read(inputs: LinkerInput, linker: Linker, effort: Effort, english: Bools) -> Sentences:
    """`inputs` and `linker` are the fast ones. `english` has a row for each article."""
    sentences = sentences_of(inputs.texts)
    sentences = take(sentences, english[sentences.article])
    least, share = _ALLOWANCE[effort]
    tokens = np.diff(article_bounds(inputs.texts))
    allowance = np.maximum(least, share * tokens)[sentences.article]
    short = allowance >= tokens[sentences.article]
    if short.all():
        return sentences
    sizes = sentences.last - sentences.first
    worth = _doubt_in(sentences, linker.score(inputs)) / (sizes + _SENTENCE_COST)
    worth[sentences.first < inputs.texts.first_token[text_number(sentences.article, BODY)]] = np.inf  # the title
    order = np.lexsort((-worth, sentences.article))
    spent = np.cumsum(sizes[order]) - sizes[order]
    spent -= spent[sentences.article.searchsorted(sentences.article)]
    chosen = np.empty(len(order), np.bool_)
    chosen[order] = spent + sizes[order] / 2 <= allowance
    return take(sentences, short | (chosen & (worth > _NOTHING)))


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
