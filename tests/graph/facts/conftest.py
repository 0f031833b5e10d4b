import re

import pytest

from newsgraph.core.findings import Findings, Statement
from newsgraph.core.records import Article
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp
from newsgraph.graph.store.ids import key_of

ENTITIES = "id,name,type\nacme,Acme,organization\nbolt,Bolt,organization\ncork,Cork,organization\nann,Ann,person\n"
DUPLICATES = "id,name,type\nacme2,Acme2,organization\nzinc,Zinc,organization\n"


class News:
    """Stores articles of one sentence, with what an extractor might find in them, through the real writer."""

    def __init__(self, graph):
        self.graph, self.count = graph, 0

    def read(self, text, relation="ACQUIRED", status="current", score=0.96, *, id=None, on=None, rest="", **terms):
        """The sentence's first two words in title case are its ends. One that is no entity stays unknown."""
        self.count += 1
        names = list(re.finditer(r"\b[A-Z][a-z]+\d?", text))[:2]
        mentions = [(1, *name.span(), 1, key_of(self.graph.store, name[0].lower()), 0.9, 0, 1) for name in names]
        statement = Statement(relation, 0, 1, status, score, 1, 0, len(text), **terms)
        article = Article(f"{text} {rest}", id or f"a{self.count}", published=on, author=f"Ann Writer{self.count % 3}")
        return AnnotatedArticle(article, mentions, Findings(relations=[statement] if relation else []), "en", 0)

    def writer(self):
        stamp = RunStamp("test", self.graph.store.entity_revision, ("links", "relations"))
        return ArticleWriter(self.graph.store, stamp, update=True)

    def say(self, *arguments, **options):
        self.writer().write([self.read(*arguments, **options)], "wire")

    def edges(self):
        """As every copy of the graph gets them."""
        graph = self.graph.to_networkx()
        return [(a, it["type"], b, it["origin"]) for a, b, it in graph.edges(data=True) if "origin" in it]

    @property
    def fact(self):
        (only,) = self.graph.facts()
        return only


@pytest.fixture
def news(graph, file):
    graph.load(file("entities.csv", ENTITIES), file("duplicates.csv", DUPLICATES))
    return News(graph)
