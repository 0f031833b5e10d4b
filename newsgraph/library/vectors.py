"""Train word vectors on the user's own articles, and find similar words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from newsgraph.core.errors import BadInput, NewsgraphError
from newsgraph.core.records import OnProgress, Progress, quiet
from newsgraph.graph.store.database import Store
from newsgraph.ingest.articles.batches import read_articles
from newsgraph.ingest.options import ReadOptions
from newsgraph.ingest.report import Report
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import Source, share_read
from newsgraph.library.arguments import Paths, sources_of
from newsgraph.library.session import Session
from newsgraph.queries.types.articles import SimilarWord

if TYPE_CHECKING:
    from newsgraph.vectors.word_vectors import WordVectors

_STORED_AT_ONCE = 100  # articles

# The titles and texts of some articles, and the share of all that has been read with them.
Batches = Iterator[tuple[list[tuple[str | None, str]], float | None]]


@dataclass
class VectorsReport(Report):
    articles: int = 0
    words: int = 0
    vocabulary: int = 0  # the words that can be neighbours


def train_vectors(
    session: Session,
    *paths: Paths,
    dimensions: int = 128,
    window: int = 5,
    epochs: int = 5,
    min_count: int = 3,
    encoding: str = "utf-8",
    progress: OnProgress = quiet,
) -> VectorsReport:
    """Train word2vec and byte2vec on files of articles, or else on the stored ones. They replace any before."""
    from newsgraph.training.vectors.train import Settings, train

    rejects, report = session.rejects(), VectorsReport()
    settings = Settings(dimensions, window, epochs, min_count)
    sources = sources_of(paths, encoding)

    def texts() -> Iterator[list[str]]:
        for articles, share in _from_files(sources, rejects) if paths else _from_store(session.store):
            report.articles += len(articles)
            progress(Progress("Reading", report.articles, "articles", share))
            yield [field for article in articles for field in article if field]

    vectors, report.words = train(texts(), settings, session.folder, progress)
    vectors.write(session.folder / "vectors")
    report.vocabulary = len(vectors.words)
    return report.close(rejects)


def similar(session: Session, word: str, model: str | None = None, limit: int = 10) -> list[SimilarWord]:
    """The words nearest to any word, even a misspelt one, by "word2vec", by "byte2vec" or by each in turn."""
    from newsgraph.vectors.word_vectors import KINDS

    vectors, kinds = word_vectors(session), KINDS if model is None else [model]
    return [cast(SimilarWord, near._asdict()) for kind in kinds for near in vectors.neighbours(word, kind, limit)]


def word_vectors(session: Session) -> "WordVectors":
    """The latest that were trained, by whichever process. Raises NotFound."""
    from newsgraph.vectors.word_vectors import FILE, WordVectors

    path, cached = session.folder / "vectors" / FILE, session.vectors
    written = path.stat().st_mtime_ns if path.exists() else None
    if not cached or cached[0] != written:
        cached = session.vectors = written, WordVectors.read(path.parent)
    return cached[1]


def trained_vectors(session: Session) -> "WordVectors | None":
    """For a search, which must work without them. It looks for the file first, since their code is slow to import."""
    with suppress(NewsgraphError):
        return word_vectors(session) if any(session.folder.glob("vectors/*.npz")) else None
    return None


def _from_files(sources: list[Source], rejects: Rejects) -> Batches:
    for batch in read_articles(sources, ReadOptions(), rejects):
        yield [(article.title, article.text) for article in batch.items], share_read(sources)


def _from_store(store: Store) -> Batches:
    total, done = store.value("SELECT count(*) FROM articles"), 0
    if not total:
        raise BadInput("the database holds no articles. Name files of articles to train on, or `link` some first")
    cursor = store.db.execute("SELECT title, text FROM articles JOIN texts ON article = key ORDER BY key")
    while articles := cursor.fetchmany(_STORED_AT_ONCE):
        done += len(articles)
        yield articles, done / total
