"""The stages in order: articles in, records out."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from newsgraph.arrays import Floats, Ints, group_offsets
from newsgraph.graph.index.layout import Index, mapped
from newsgraph.linking.evidence import gather
from newsgraph.linking.linker import UNLINKED, Linker
from newsgraph.models import Models
from newsgraph.records import FIELDS, TYPES, Article, Json, Mention
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.lexicon import Lexicon
from newsgraph.text.network import Network
from newsgraph.text.tokens import SIGN, Texts, tokenise


class Annotations(NamedTuple):
    """The mentions of a batch of articles, in order."""

    bounds: Ints  # of each article's mentions
    field: Ints
    start: Ints
    end: Ints
    type: Ints
    entity: Ints
    score: Floats
    name_key: Ints
    words: int

    def mentions(self) -> list[list[Mention]]:
        """For each article."""
        entities = [None if entity == UNLINKED else entity for entity in self.entity.tolist()]
        columns = [column.tolist() for column in (self.field, self.start, self.end, self.type)]
        rows = list(zip(*columns, entities, self.score.tolist(), self.name_key.tolist(), strict=True))
        return [rows[start:end] for start, end in pairwise(self.bounds.tolist())]


def texts_of(articles: Sequence[Article]) -> Texts:
    return tokenise([text for article in articles for text in (article.title or "", article.text)])


def locate(texts: Texts, first: Ints, last: Ints) -> tuple[Ints, Ints, Ints]:
    """For spans of tokens: the number of the text that each is in, and its offsets there."""
    text = np.searchsorted(texts.first_token, first, "right") - 1
    origin = texts.first_character[text]
    return text, texts.tokens.start[first] - origin, texts.tokens.end[last - 1] - origin


class Pipeline:
    """One revision of the entities and one set of models. It changes nothing, so threads may share it."""

    def __init__(self, index: Path, models: Path) -> None:
        self.folders = index, models
        self.index = mapped(Index, index)
        self.models = Models(models, TEXT_VERSION)
        self.lexicon = Lexicon(self.models.read("lexicon"))
        self.network = Network.from_arrays(self.models.read("names"))
        self.linker = Linker.from_arrays(self.models.read("linker"))
        self._blas = ThreadpoolController()
        # glibc hands freed arrays back to the system, and faults their pages in again for the next batch,
        # unless it has once seen a larger block freed.
        np.empty(31 * 2**20, np.uint8)

    @cached_property
    def version(self) -> str:
        return self.models.version()

    def annotate(self, articles: Sequence[Article]) -> Annotations:
        texts = texts_of(articles)
        with self._blas.limit(limits=1, user_api="blas"):  # the cores are for workers
            links = self.linker.link(gather(self.index, self.lexicon, self.network, texts))
        text, start, end = locate(texts, links.first, links.last)
        bounds, score = group_offsets(text // 2, len(articles)), links.score.astype(np.float64).round(3)
        words = int(np.count_nonzero((texts.words.case > SIGN).take(texts.tokens.word)))
        return Annotations(bounds, text % 2, start, end, links.type, links.entity, score, links.key, words)

    def records(self, articles: Sequence[Article], annotations: Annotations) -> Iterator[Json]:
        keys = np.unique(annotations.entity[annotations.entity != UNLINKED])
        entities = self.index.entities
        ids: dict[int | None, str] = dict(zip(keys.tolist(), entities.id.texts(keys), strict=True))
        names = dict(zip(ids.values(), entities.name.texts(keys), strict=True))
        for article, found in zip(articles, annotations.mentions(), strict=True):
            fields = article.title or "", article.text
            mentions: list[Json] = [
                {
                    "start": start,
                    "end": end,
                    "text": fields[field][start:end],
                    "type": TYPES[type],
                    "entity": ids.get(entity),
                    "score": score,
                }
                for field, start, end, type, entity, score, _ in found
            ]
            for mention, (field, *_) in zip(mentions, found, strict=True):
                if FIELDS[field] == "text":
                    break
                mention["field"] = FIELDS[field]
            named = dict.fromkeys([mention["entity"] for mention in mentions])
            yield {
                "id": article.id,
                "language": article.language,
                "mentions": mentions,
                "entities": [{"id": id, "name": names[id]} for id in named if id is not None],
            }
