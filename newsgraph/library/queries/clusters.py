"""The stories that report one happening."""

from datetime import date
from itertools import islice

from newsgraph.library.session import Session
from newsgraph.queries.clusters.chains import Clusters
from newsgraph.queries.clusters.listing import described, headlines, latest
from newsgraph.queries.labels import article_key, story_of
from newsgraph.queries.limits import at_least_one, check_page
from newsgraph.queries.types.articles import Cluster, ClusterPage


def clusters(
    session: Session,
    *,
    since: str | date | None = None,
    until: str | date | None = None,
    min_stories: int = 2,
    limit: int | None = 20,
    offset: int = 0,
) -> list[Cluster]:
    """The happenings that several stories report: the latest day first, and within a day the largest."""
    at_least_one(min_stories=min_stories)
    check_page(limit, offset)
    with session.store.snapshot():
        found = latest(session.store, since, until, min_stories)
        return [described(session.store, it) for it in islice(found, offset, None if limit is None else offset + limit)]


def cluster(session: Session, article: str) -> ClusterPage:
    """The cluster of any article, which may stand alone in it. Raises NotFound."""
    store = session.store
    with store.snapshot():
        stories = Clusters(store).of_story(story_of(store, article_key(store, article)))
        return {**described(store, stories), "headlines": headlines(store, stories)}
