"""Train and measure models."""

from pathlib import Path
from typing import TYPE_CHECKING

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import Json, OnProgress, quiet
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.aspects import aspect_list, set_aspects
from newsgraph.library.session import Session

if TYPE_CHECKING:
    from newsgraph.training.linking.finetune import Trial
    from newsgraph.training.ner.finetune import NamesReport
    from newsgraph.training.phrases.finetune import GistsReport
    from newsgraph.training.relations import distant
    from newsgraph.training.sentiment.finetune import SentimentReport
    from newsgraph.training.topics.finetune import TopicsReport

DEFAULT_TAXONOMY = "iptc"


def evaluate(session: Session, gold: PathLike, task: str = "links") -> Json:
    """Score a task, such as "links", "relations" or "sentiment", on labelled documents."""
    from newsgraph.training.evaluate import evaluate

    return evaluate(session.store, session.pipeline(), Path(gold), task)


def train_names(
    session: Session, *paths: PathLike, language: str | None = None, progress: OnProgress = quiet
) -> "NamesReport":
    """Learn from CoNLL or JSON Lines labels. The new tagger is adopted only if it wins on a held-out fifth."""
    from newsgraph.training.ner.finetune import train_own_names

    with session.changing("models"):
        return train_own_names(session.pipeline(), find_sources(paths), language, progress)


def train_decisions(session: Session, *, progress: OnProgress = quiet) -> "list[Trial]":
    """Teach the linker and relevance what review decided. Each is adopted only if it wins when held out."""
    from newsgraph.training.linking.finetune import train_decisions

    with session.changing("models"):
        return train_decisions(session.store, session.pipeline(), progress)


def train_relations(
    session: Session, *types: str, language: str = "en", articles: int = 200_000, progress: OnProgress = quiet
) -> "list[distant.Trial]":
    """Learn to extract the graph's types of edge, or only these, from its newest stored articles."""
    from newsgraph.training.relations.distant import train_distant

    with session.changing("models"):
        return train_distant(session.store, session.pipeline(), types, language, articles, progress)


def train_sentiment(session: Session, *paths: PathLike, progress: OnProgress = quiet) -> "SentimentReport":
    """Learn from labels on names or on whole texts. The model is adopted only if it wins on a held-out fifth."""
    from newsgraph.training.sentiment.files import read_labels
    from newsgraph.training.sentiment.finetune import train_own

    with session.changing("models"):
        return train_own(session.pipeline(), read_labels(find_sources(paths)), False, progress)


def train_aspects(session: Session, *paths: PathLike, progress: OnProgress = quiet) -> "SentimentReport":
    """The same for aspect terms, in a model of their own. Terms that name their `aspect` join its seeds."""
    from newsgraph.training.sentiment.files import read_labels
    from newsgraph.training.sentiment.finetune import train_own, with_labelled_terms

    labelled, present = read_labels(find_sources(paths)), aspect_list(session)
    wider = with_labelled_terms(present, labelled)
    with session.changing("models"):
        report = train_own(session.pipeline(), labelled, True, progress)
    if wider != present:
        set_aspects(session, wider.seeds, exact=wider.exact)
    return report


def train_topics(
    session: Session,
    *labelled: PathLike,
    taxonomy: PathLike | None = None,
    encoding: str = "utf-8",
    progress: OnProgress = quiet,
) -> "TopicsReport":
    """Use another taxonomy (a file, or "iptc" for the default), learn from labelled articles, or both."""
    from newsgraph.ingest.taxonomies import read_taxonomy
    from newsgraph.training.topics.finetune import train_topics

    if taxonomy is None and not labelled:
        raise BadInput(f"give labelled articles, a {option('taxonomy')}, or both")
    sources, default = find_sources(labelled, encoding), taxonomy == DEFAULT_TAXONOMY
    concepts = None if default or taxonomy is None else read_taxonomy(find_sources([taxonomy], encoding))
    with session.changing("models"):
        return train_topics(session.pipeline(), concepts, sources, progress, afresh=default)


def train_phrases(session: Session, *paths: PathLike, progress: OnProgress = quiet) -> "GistsReport":
    """Learn from articles with a column of key phrases. It is adopted only if it wins on a held-out fifth."""
    return _train_selector(session, "phrases", paths, progress)


def train_summary(session: Session, *paths: PathLike, progress: OnProgress = quiet) -> "GistsReport":
    """The same from articles with a column of summaries, which need not be their own sentences."""
    return _train_selector(session, "summary", paths, progress)


def _train_selector(session: Session, stage: str, paths: tuple[PathLike, ...], progress: OnProgress) -> "GistsReport":
    from newsgraph.training.phrases.finetune import train_gists

    with session.changing("models"):
        return train_gists(stage, session.pipeline(), find_sources(paths), progress)
