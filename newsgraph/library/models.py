"""Train and measure models."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import DEFAULT_EFFORT, OnProgress, quiet
from newsgraph.graph.articles.writer import usual_effort
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.aspects import aspect_list, set_aspects
from newsgraph.library.session import Session
from newsgraph.stages.registry import trainer_of

if TYPE_CHECKING:
    from newsgraph.training.common.adopt import TrainingReport
    from newsgraph.training.common.metrics import Scores
    from newsgraph.training.relations.finetune import RelationReport
    from newsgraph.training.topics.finetune import TopicsReport

DEFAULT_TAXONOMY = "iptc"


def evaluate(session: Session, gold: PathLike, task: str = "links", *, effort: str = DEFAULT_EFFORT) -> "Scores":
    """Score a task, such as "links", "relations" or "sentiment", on labelled documents."""
    from newsgraph.training.evaluate import evaluate

    return evaluate(session.store, session.pipeline().at(effort), Path(gold), task)


def train_names(
    session: Session, *paths: PathLike, language: str | None = None, progress: OnProgress = quiet
) -> "TrainingReport":
    """Learn from CoNLL or JSON Lines labels. The new tagger is adopted only if it wins on a held-out fifth."""
    from newsgraph.training.ner.finetune import train_names

    with session.changing("models"):
        return train_names(session.pipeline(), find_sources(paths), language, progress)


def train_decisions(session: Session, *, progress: OnProgress = quiet) -> "list[TrainingReport]":
    """Teach the linker and relevance what review decided. Each is adopted only if it wins when held out."""
    from newsgraph.training.linking.finetune import train_decisions

    with session.changing("models"):
        return train_decisions(session.store, session.pipeline(), progress)


def train_relations(
    session: Session, *types: str, language: str = "en", articles: int = 200_000, progress: OnProgress = quiet
) -> "list[RelationReport]":
    """Learn to extract the graph's types of edge, or only these, from its newest stored articles.

    They are read at the effort that most of them were.
    """
    from newsgraph.training.relations.finetune import train_relations

    with session.changing("models"):
        pipeline = session.pipeline().at(usual_effort(session.store, articles))
        return train_relations(session.store, pipeline, types, language, articles, progress)


def train_sentiment(session: Session, *paths: PathLike, progress: OnProgress = quiet) -> "TrainingReport":
    """Learn from labels on names or on whole texts. The model is adopted only if it wins on a held-out fifth."""
    from newsgraph.training.sentiment.files import read_labels
    from newsgraph.training.sentiment.finetune import train_sentiment

    with session.changing("models"):
        return train_sentiment(session.pipeline(), read_labels(find_sources(paths)), False, progress)


def train_aspects(session: Session, *paths: PathLike, progress: OnProgress = quiet) -> "TrainingReport":
    """The same for aspect terms, in a model of their own. Terms that name their `aspect` join its seeds."""
    from newsgraph.training.sentiment.files import read_labels
    from newsgraph.training.sentiment.finetune import train_sentiment, with_labelled_terms

    labelled, present = read_labels(find_sources(paths)), aspect_list(session)
    wider = with_labelled_terms(present, labelled)
    with session.changing("models"):
        report = train_sentiment(session.pipeline(), labelled, True, progress)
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


def train_stage(session: Session, name: str, *paths: PathLike, progress: OnProgress = quiet) -> "TrainingReport":
    """Run the trainer of a stage that has one."""
    with session.changing("models"):
        return cast("TrainingReport", trainer_of(name)(session.pipeline(), find_sources(paths), progress))


def train_phrases(session: Session, *paths: PathLike, progress: OnProgress = quiet) -> "TrainingReport":
    """Learn from articles with a column of key phrases. It is adopted only if it wins on a held-out fifth."""
    return train_stage(session, "phrases", *paths, progress=progress)


def train_summary(session: Session, *paths: PathLike, progress: OnProgress = quiet) -> "TrainingReport":
    """The same from articles with a column of summaries, which need not be their own sentences."""
    return train_stage(session, "summary", *paths, progress=progress)
