"""Build an article's record, whether it was linked just now or read from the store."""

from collections.abc import Iterator
from math import isnan
from typing import Any, NotRequired

from typing_extensions import TypedDict, get_type_hints

from newsgraph.core.record_types import Candidate, LinkedEntity, Record
from newsgraph.core.records import RELEVANT
from newsgraph.graph.annotations.writer import ENTITY, RELEVANCE, AnnotatedArticle
from newsgraph.stages.mentions import ByEntity, mentions_in
from newsgraph.stages.registry import BUILT_IN, stage_class, stage_classes


def record_of(
    annotated: AnnotatedArticle, ids: ByEntity, names: ByEntity, candidates: Iterator[list[Candidate]] | None = None
) -> Record:
    """Each mention takes the next of the `candidates`."""
    article, rows, findings, language, *_ = annotated
    mentions = mentions_in(article, rows, annotated.maybes, ids)
    if candidates:
        for mention in mentions:
            mention["candidates"] = next(candidates)
    ratings = {row[ENTITY]: row[RELEVANCE] for row in rows}
    entities = [_entity(ids[key], names[key], rating) for key, rating in ratings.items() if key in ids]
    record: Record = {"id": article.id, "language": language, "mentions": mentions, "entities": entities}
    for name, found in findings.items():
        if name in BUILT_IN:
            stage_class(name).add_to(record, article, found)
        else:
            record[name] = found  # type: ignore[literal-required]
    return record


def with_stages(shape: Any) -> Any:
    """`Record` or `StoredArticle`, with a key for each stage that types its own result."""
    added = {name: NotRequired[stage.result | None] for name, stage in stage_classes().items() if stage.result}
    keys = get_type_hints(shape, include_extras=True) | added
    return TypedDict(shape.__name__, keys) if added else shape  # type: ignore[operator]


def _entity(id: str, name: str, rating: float) -> LinkedEntity:
    if isnan(rating):
        return {"id": id, "name": name}
    return {"id": id, "name": name, "relevance": rating, "relevant": rating >= RELEVANT}
