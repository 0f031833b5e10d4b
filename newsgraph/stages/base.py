"""What every stage after linking is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

import msgspec

from newsgraph.core.errors import NewsgraphError
from newsgraph.core.record_types import Mention, Record
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.mentions import Mentions, mentions_in


class Stage(ABC):
    """Training is a higher layer and slow to import, so a stage refers to it as "module:function"."""

    name: ClassVar[str] = ""  # its key in the record, and its name in `only`
    result: ClassVar[Any] = None  # the type of that key, if `Record` does not have it
    tasks: ClassVar[Mapping[str, str]] = {}  # of `evaluate`, each a function of (pipeline, store, path)
    trainer: ClassVar[str | None] = None  # a function of (pipeline, sources, progress)

    def __init__(self, models: Models) -> None:  # noqa: B027
        """Called once in each process that runs it. Threads share the instance."""

    @abstractmethod
    def predict(self, batch: LinkedBatch) -> Sequence[Any]:
        """A result for each article, which depends on no other article. None where it has no model for the language."""

    @classmethod
    def add_to(cls, record: Record, article: Article, found: Any) -> None:
        """Only a built-in stage may do this otherwise, since a user's results must be readable without the stage."""
        record[cls.name] = found  # type: ignore[literal-required]

    @staticmethod
    def mentions(batch: LinkedBatch) -> list[list[Mention]]:
        """For each article, as its record has them."""
        found, count = Mentions.of(batch), len(batch.articles)
        ids, _ = found.ids_and_names(batch.index)
        each = zip(batch.articles, found.by_article(count), found.maybes_by_article(count), strict=True)
        return [mentions_in(article, rows, maybes, ids) for article, rows, maybes in each]

    def checked(self, batch: LinkedBatch) -> Sequence[Any]:
        """Its predictions, held to `result`, so that JSON, Parquet and the store all give back the same."""
        found = self.predict(batch)
        if self.result is None:
            return found
        try:
            encoded = msgspec.json.encode(found)
            typed: list[Any] = _adapter(self.result).validate_json(encoded, strict=True)
        except (TypeError, ValueError, RuntimeError) as error:
            raise NewsgraphError(f"the stage {self.name!r} does not fit its `result`: {error}") from None
        if typed != msgspec.json.decode(encoded) or len(typed) != len(batch.articles):
            raise NewsgraphError(f"the stage {self.name!r} must give one `result` for each article, with no other keys")
        return typed


@cache
def _adapter(result: Any) -> Any:
    from pydantic import TypeAdapter  # msgspec would leave on a TypedDict what cannot be pickled for a worker

    return TypeAdapter(list[result | None])
