"""People's decisions as the pipeline takes them: with offsets in the present text, and keys for ids."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from newsgraph.core.records import Article, content_hash
from newsgraph.graph.articles.identity import earlier_ids
from newsgraph.graph.decisions.mention_locator import spans_of
from newsgraph.graph.decisions.stored import OnLink, OnName, standing
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.graph.store.ids import key_of
from newsgraph.text.alphabet import characters, name_key


class Override(NamedTuple):
    field: int
    start: int
    end: int
    meant: int | None  # the entity that this name means
    wrong: int | None  # one that the article does not mean
    is_name: bool
    rated: int | None  # the entity that `relevant` speaks of
    relevant: bool | None


class Overrides(NamedTuple):
    """For a batch of articles."""

    by_article: Mapping[int, list[Override]]  # by position; a later one wins
    names: Mapping[int, int]  # the entity of each accepted name, by the name's key

    def of(self, articles: Sequence[int]) -> "Overrides":
        """For a batch of only these articles."""
        own = {at: self.by_article[article] for at, article in enumerate(articles) if article in self.by_article}
        return self._replace(by_article=own)

    def fingerprint(self, article: int) -> int:
        return content_hash(self.by_article[article]) if article in self.by_article else 0


NO_OVERRIDES = Overrides({}, {})


class OverrideSource:
    """Gives the overrides for each batch. Its accepted names are those of one revision of the entities."""

    def __init__(self, store: Store) -> None:
        self.store, self.revision, self.names = store, store.entity_revision, dict[int, int]()
        for accepted in standing(store, OnName):
            if accepted.holds and (entity := key_of(store, accepted.entity)):
                self.names |= dict.fromkeys(map(key_of_name, accepted.spellings), entity)

    def __call__(self, articles: Sequence[Article]) -> Overrides:
        if not self.store.value("SELECT 1 FROM decisions WHERE article NOT NULL"):
            return Overrides({}, self.names)
        positions, by_article = defaultdict(list), defaultdict[int, list[Override]](list)
        for at, article in enumerate(articles):
            for id in earlier_ids(self.store, article):
                positions[id].append(at)
        for decision in standing(self.store, OnLink, f"article {AMONG}", to_json(list(positions))):
            for at in positions[decision.article]:
                by_article[at] += self._overrides(articles[at], decision)
        return Overrides({at: overrides for at, overrides in by_article.items() if overrides}, self.names)

    def _overrides(self, article: Article, decision: OnLink) -> Iterator[Override]:
        proposed, right = (key_of(self.store, id) for id in (decision.entity, decision.right))
        meant, wrong = (proposed, None) if decision.holds else (right, proposed if decision.holds is False else None)
        rated = right if decision.right else proposed
        for span in spans_of(article, decision.locator):
            yield Override(decision.locator.field, *span, meant, wrong, decision.is_name, rated, decision.relevant)


def key_of_name(name: str) -> int:
    return name_key(characters(f"{name}\n"), 0, len(name))
