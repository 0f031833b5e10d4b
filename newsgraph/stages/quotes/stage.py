"""The quotes stage: from a linked batch to each article's quotations and their speakers."""

import numpy as np

from newsgraph.core.arrays import ranges, take
from newsgraph.core.findings import Quote
from newsgraph.core.record_types import Quotation, Record
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.models.ranking import Ranker
from newsgraph.stages.base import Stage
from newsgraph.stages.mentions import name_in, span
from newsgraph.stages.quotes.spans import spans_in
from newsgraph.stages.quotes.speakers import speakers_in
from newsgraph.text.articles import article_and_field

_LEAST_SCORE = 0.75


class QuoteStage(Stage):
    name = "quotes"

    def __init__(self, models: Models) -> None:
        self.ranker = Ranker.from_arrays(models.read(self.name))

    def predict(self, batch: LinkedBatch) -> list[list[Quote] | None]:
        found: list[list[Quote]] = [[] for _ in batch.articles]
        if batch.english.any() and len((spans := spans_in(batch.discourse)).first):
            chosen = self.ranker.choose(speakers_in(batch.discourse, batch.referents, spans))
            chosen = take(chosen, chosen.chance >= _LEAST_SCORE)
            first, last = spans.first_part[chosen.case], spans.last_part[chosen.case]
            parts = take(batch.discourse.quotations, ranges(first, last))
            _, link, chance = (np.repeat(column, last - first) for column in chosen)
            text, start, end = batch.locate(parts.first, parts.last)
            article, field = article_and_field(text)
            columns = field, start, end, link - batch.first_link[article], chance.astype(np.float64).round(3)
            for number, quote in zip(article.tolist(), map(Quote, *(it.tolist() for it in columns)), strict=True):
                found[number].append(quote)
        return [quotes if english else None for quotes, english in zip(found, batch.english, strict=True)]

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[Quote] | None) -> None:
        record["quotes"] = None if found is None else [_quotation(each, article, record) for each in found]


def _quotation(quote: Quote, article: Article, record: Record) -> Quotation:
    field, start, end, speaker, score = quote
    text, name = article.fields[field][start:end], name_in(record["mentions"][speaker])
    return {**span(field, start, end), "text": text, "speaker": name, "score": score}
