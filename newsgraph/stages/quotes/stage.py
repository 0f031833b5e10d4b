"""The quotes stage: from a linked batch to each article's quotations and their speakers."""

import re
from bisect import bisect_left

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.findings import Quote
from newsgraph.core.record_types import Quotation, Record
from newsgraph.core.records import Article
from newsgraph.graph.index.variants import ORGANIZATION, PERSON
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.coreference import PERSONAL
from newsgraph.stages.base import Stage
from newsgraph.stages.mentions import name_in, span
from newsgraph.text.articles import BODY, text_number

_QUOTED = re.compile(r'["“]([A-Z][^"“”\n]{10,})["”] ?(said )?')
_SAID = re.compile(r" (said|says|told|added|wrote)\b")
_SCORE = 0.9


class QuoteStage(Stage):
    name = "quotes"

    def predict(self, batch: LinkedBatch) -> list[list[Quote] | None]:
        links, pronouns = batch.links, batch.coreference
        named = np.flatnonzero(np.isin(links.type, (PERSON, ORGANIZATION)))
        meant = np.isin(pronouns.kind, PERSONAL) & (pronouns.clear == 1)
        first = np.concatenate([links.first[named], pronouns.first[meant]])
        last = np.concatenate([links.last[named], pronouns.last[meant]])
        link: Ints = np.concatenate([named, pronouns.link[meant]])
        speakers = sorted(zip(*(it.tolist() for it in (*batch.locate(first, last), link)), strict=True))
        found: list[list[Quote] | None] = []
        for number, article in enumerate(batch.articles):
            quotes, body = [], text_number(number, BODY)
            for match in _QUOTED.finditer(article.text):
                at = bisect_left(speakers, (body, match.end()))
                for text, start, end, row in speakers[at : at + 1]:
                    if (text, start) == (body, match.end()) and (match[2] or _SAID.match(article.text, end)):
                        quotes.append(Quote(BODY, *match.span(1), row - int(batch.first_link[number]), _SCORE))
            found.append(quotes if batch.english[number] else None)
        return found

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[Quote] | None) -> None:
        record["quotes"] = None if found is None else [_quotation(each, article, record) for each in found]


def _quotation(quote: Quote, article: Article, record: Record) -> Quotation:
    field, start, end, speaker, score = quote
    text, name = article.fields[field][start:end], name_in(record["mentions"][speaker])
    return {**span(field, start, end), "text": text, "speaker": name, "score": score}
