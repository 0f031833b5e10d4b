"""`Graph`. Each method is a function of a session, written in the file of its feature and bound here."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Self, TypeVar

from newsgraph.core.interrupts import safe_interrupts
from newsgraph.graph.neo4j.settings import Settings
from newsgraph.io.sources import PathLike
from newsgraph.library import (
    aspects,
    cypher,
    export,
    link,
    load,
    lookup,
    maintenance,
    merge,
    models,
    pictures,
    provisional,
    readers,
    review,
    vectors,
    versions,
    watch,
)
from newsgraph.library.queries import (
    articles,
    authors,
    clusters,
    digest,
    entities,
    events,
    facts,
    paths,
    quotes,
    search,
    signals,
    stats,
    topics,
    trends,
)
from newsgraph.library.session import Session

P = ParamSpec("P")
T = TypeVar("T")


def _method(function: Callable[Concatenate[Session, P], T]) -> Callable[Concatenate["Graph", P], T]:
    """With the function's signature and docstring."""

    @wraps(function)
    def method(graph: "Graph", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with safe_interrupts():
            return function(graph.session, *args, **kwargs)

    method.__module__, method.__qualname__ = __name__, f"Graph.{function.__name__}"  # where pickle looks for it
    return method


class Graph:
    """A database folder. Threads may share one, and other processes may use the folder meanwhile."""

    def __init__(self, folder: PathLike, *, create: bool = True) -> None:
        self.session = Session(folder, create=create)
        self.store, self.folder = self.session.store, self.session.folder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def neo4j(self) -> Settings | None:
        """The server that follows the store, by default the environment's. None keeps the graph away from Neo4j."""
        return self.session.neo4j

    @neo4j.setter
    def neo4j(self, settings: Settings | None) -> None:
        self.session.neo4j = settings

    close = _method(Session.close)
    pipeline = _method(Session.pipeline)

    # A method that is named as its module hides that module here, so it comes after the module's others.
    load_neo4j = _method(load.load_neo4j)
    load = _method(load.load)
    lookup = _method(lookup.lookup)
    annotate = _method(link.annotate)
    annotate_many = _method(link.annotate_many)
    link = _method(link.link)
    watch = _method(watch.watch)
    proposed_merges = _method(merge.proposed_merges)
    decide_merge = _method(merge.decide_merge)
    merge = _method(merge.merge)

    identify = _method(entities.identify)
    entity = _method(entities.entity)
    relations = _method(entities.relations)
    entities = _method(entities.entities)
    article = _method(articles.article)
    similar_articles = _method(articles.similar_articles)
    timeline = _method(search.timeline)
    breakdown = _method(search.breakdown)
    suggestions = _method(search.suggestions)
    search = _method(search.search)
    cluster = _method(clusters.cluster)
    clusters = _method(clusters.clusters)
    trends = _method(trends.trends)
    paths = _method(paths.paths)
    digest = _method(digest.digest)
    series = _method(signals.series)
    compare = _method(signals.compare)
    correlate = _method(signals.correlate)
    fact = _method(facts.fact)
    facts = _method(facts.facts)
    event = _method(events.event)
    events = _method(events.events)
    quotes = _method(quotes.quotes)
    topic = _method(topics.topic)
    topics = _method(topics.topics)
    assign_authors = _method(authors.assign_authors)
    author = _method(authors.author)
    leading_authors = _method(authors.leading_authors)
    similar_authors = _method(authors.similar_authors)
    articles_for = _method(authors.articles_for)
    totals = _method(stats.totals)
    stats = _method(stats.stats)

    add_reads = _method(readers.add_reads)
    reads = _method(readers.reads)
    erase_reader = _method(readers.erase_reader)
    recommend = _method(readers.recommend)
    tag_pictures = _method(pictures.tag_pictures)

    set_aspects = _method(aspects.set_aspects)
    aspects = _method(aspects.aspects)
    query = _method(cypher.query)
    sync = _method(cypher.sync)
    to_networkx = _method(export.to_networkx)
    export = _method(export.export)

    set_provisional = _method(provisional.set_provisional)
    new_companies = _method(provisional.new_companies)
    split = _method(provisional.split)
    provisional = _method(provisional.provisional)

    unknown = _method(review.unknown)
    accept = _method(review.accept)
    dismiss = _method(review.dismiss)
    doubts = _method(review.doubts)
    answer = _method(review.answer)
    doubtful_edges = _method(review.doubtful_edges)
    correct_link = _method(review.correct_link)
    decide_edge = _method(review.decide_edge)
    decide_event = _method(review.decide_event)
    export_review = _method(review.export_review)
    import_review = _method(review.import_review)
    decisions = _method(review.decisions)
    undo = _method(review.undo)
    relink = _method(review.relink)

    evaluate = _method(models.evaluate)
    train_names = _method(models.train_names)
    train_decisions = _method(models.train_decisions)
    train_relations = _method(models.train_relations)
    train_sentiment = _method(models.train_sentiment)
    train_aspects = _method(models.train_aspects)
    train_topics = _method(models.train_topics)
    train_stage = _method(models.train_stage)
    train_phrases = _method(models.train_phrases)
    train_summary = _method(models.train_summary)
    train_vectors = _method(vectors.train_vectors)
    similar = _method(vectors.similar)
    word_vectors = _method(vectors.word_vectors)

    remove = _method(maintenance.remove)
    purge = _method(maintenance.purge)
    restore = _method(versions.restore)
    versions = _method(versions.versions)
    check = _method(maintenance.check)
    backup = _method(maintenance.backup)
