"""What both the schema's SQL and Python spell out: sort keys, search tags, the relevance cut, symmetric types."""

import math
from datetime import datetime

import pytest

from newsgraph.core.findings import Topic
from newsgraph.core.records import RELEVANT, Article
from newsgraph.graph.annotations.writer import AnnotatedArticle, MentionFields
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp
from newsgraph.graph.facts.edge_decisions import ACCEPTED
from newsgraph.graph.search.fulltext import Tag, day_of, sort_key_at
from newsgraph.graph.store.ids import key_of
from newsgraph.graph.store.triples import SYMMETRIC
from newsgraph.queries.entities.coverage import ABOUT


@pytest.fixture
def write(graph, file):
    """Stores an article that names the entity `z`, whose key is 1, as is that of the first article."""
    graph.load(file("z.csv", "id,name\nz,Zyntrel\n"))

    def article(relevance=1.0, topics=None, language=None, **fields):
        mention = MentionFields(1, 0, 7, 1, key_of(graph.store, "z"), 0.9, 0, relevance)
        annotated = AnnotatedArticle(Article("Zyntrel.", **fields), [mention], {"topics": topics or []}, language, 0)
        ArticleWriter(graph.store, RunStamp("test", 0, ("links",))).write([annotated], "wire")

    return article


@pytest.mark.parametrize(
    ("published", "minute"),
    [
        ("2024-03-31T09:30:59Z", datetime(2024, 3, 31, 9, 30)),
        ("1969-12-31T23:59:00Z", datetime(1969, 12, 31, 23, 59)),
        ("2024-02-29", datetime(2024, 2, 29)),
        ("2024-03", datetime(2024, 3, 1)),
        ("2024", datetime(2024, 1, 1)),
        ("9999-12-31", datetime(9999, 12, 31)),
    ],
)
def test_the_sort_key_and_its_day(graph, write, published, minute):
    write(published=published)
    sort_key = graph.store.value("SELECT sort_key FROM search_docs")
    assert sort_key == sort_key_at(minute) + 1
    assert graph.store.column("SELECT DISTINCT day FROM rollups") == [day_of(sort_key)]


@pytest.mark.parametrize(("sentiment", "tags"), [(-1, [Tag.negative]), (0, []), (1, [Tag.positive])])
def test_the_tags(graph, write, sentiment, tags):
    write(topics=[Topic("sport", "sport", 0.9, "sport", None)], language="PT-br", source="O Público")
    graph.store.db.execute("INSERT INTO article_analysis (article, sentiment) VALUES (1, ?)", [sentiment])
    graph.store.db.execute("UPDATE mentions SET entity_sentiment = ?", [sentiment])
    assert set(
        graph.store.value("SELECT article_tags || ' ' || entity_tags FROM fresh_search_docs").lower().split()
    ) == {
        Tag.every,
        f"{Tag.sentiment}{sentiment + 1}",
        Tag.language + b"pt".hex(),
        Tag.source + "o público".encode().hex(),
        *(f"{tag}1" for tag in (Tag.topic, Tag.named, Tag.about, *tags)),
    }
    assert graph.search(entity="z", about=True, topic="sport", language="pt", source="o Público")["total"] == 1


@pytest.mark.parametrize(("relevance", "about"), [(RELEVANT, 1), (math.nextafter(RELEVANT, 0), 0), (math.nan, 1)])
def test_the_relevance_cut(graph, write, relevance, about):
    write(relevance, author="Ada Quill")
    # SQLite refuses a partial index whose condition is not the query's.
    indexed = f"SELECT count(*) FROM mentions INDEXED BY mentions_about WHERE entity = 1 AND {ABOUT}"
    assert graph.store.value(indexed) == about
    assert graph.search(entity="z", about=True)["total"] == about
    assert len(graph.leading_authors(entity="z")) == about


def test_the_view_of_relations_knows_accepted_and_symmetric_edges(graph):
    view = graph.store.value("SELECT sql FROM temp.sqlite_schema WHERE name = 'relations'")
    assert f"IN {SYMMETRIC}" in view and f"'{ACCEPTED}' ||" in view
