import json
import re

import pytest

from newsgraph.core.findings import Event, Party, Quote, SentimentResult, Statement, Tones
from newsgraph.core.records import ROLES, Article
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp
from newsgraph.graph.events.identity import RULES
from newsgraph.graph.store.ids import key_of
from newsgraph.review import decisions

ENTITIES = "id,name\nacme,Acme\nbolt,Bolt\ncork,Cork\nann,Ann\n"
DUPLICATES = "id,name\nacme2,Acme2\nzinc,Zinc\n"


class Wire:
    """Stores articles, with the events that an extractor might find in them, through the real writer."""

    def __init__(self, graph):
        self.graph, self.count = graph, 0

    def sentence(self, text, type="acquisition", status="current", *, roles=None, score=0.96, unlinked=(), **terms):
        """Its first name is the subject, and the others have the type's first role, unless `roles` lists theirs."""
        return text, type, status, roles, score, unlinked, terms

    def article(self, *sentences, id=None, on=None):
        """A deal between two names is also stated as a relation, unless it is rumoured or cancelled."""
        self.count += 1
        text, mentions, events, relations = "", [], [], []
        for own, type, status, roles, score, unlinked, terms in sentences:
            first, span, text = len(mentions), (1, len(text), len(text) + len(own)), f"{text}{own} "
            for name in re.finditer(r"[A-Z]\w+(?: [A-Z]\w+)*", own):
                key = None if name[0] in unlinked else key_of(self.graph.store, name[0].lower())
                mentions.append((1, span[1] + name.start(), span[1] + name.end(), 1, key, 0.9, 0, 1.0))
            others = range(first + 1, len(mentions))
            parties = tuple(map(Party, roles or ROLES.get(type, ())[:1] * len(others), others))
            amount, date = terms.get("amount"), terms.get("date")
            details = {name: value for name, value in terms.items() if name not in ("amount", "date")}
            events.append(Event(type, status, first, parties, score, *span, amount, amount and "USD", date, details))
            if RULES[type].relation and parties and status in ("announced", "current"):
                relations.append(Statement(RULES[type].relation, first, first + 1, status, score, *span))
        signs, tones = [1] * len(mentions), [0.5] * len(mentions)
        findings = {"relations": relations, "events": events, "quotes": [Quote(1, 0, len(sentences[0][0]), 0, 0.9)]}
        findings["sentiment"] = SentimentResult(1, signs, signs, [], Tones(0.25, tones, tones))
        return AnnotatedArticle(Article(text, id or f"a{self.count}", published=on), mentions, findings, "en", 0)

    def writer(self):
        stamp = RunStamp("test", self.graph.store.entity_revision, ("links", "relations", "events", "quotes"))
        return ArticleWriter(self.graph.store, stamp, update=True)

    def write(self, *articles):
        self.writer().write(articles, "wire")

    def say(self, text, *kind, id=None, on=None, **options):
        """Unless the text ends in a full stop, it gets a number, so that it repeats no other."""
        text = text if text.endswith(".") else f"{text}, {self.count}."
        self.write(self.article(self.sentence(text, *kind, **options), id=id, on=on))

    def decide(self, id, holds):
        decisions.record(self.graph.store, {id: decisions.on_event(self.graph.store, id, holds)}, "test")

    @property
    def events(self):
        """The earliest first, and only once `check` has found that they equal a rebuild."""
        store = self.graph.store
        assert [each for each in self.graph.check(dry_run=True) if each.faults] == []
        events = store.rows("SELECT * FROM news_events ORDER BY date, id")
        parties = """SELECT role || ' ' || coalesce(id, '"' || name || '"') FROM event_parties
            LEFT JOIN ids ON key = entity WHERE event = ? ORDER BY rank"""
        for event in events:
            event |= {"parties": store.column(parties, event["key"]), "details": json.loads(event["details"] or "{}")}
            for name in ("key", "revision", "subject", "tail"):
                del event[name]
        return events

    @property
    def event(self):
        (only,) = self.events
        return only

    def each(self, name):
        return [event[name] for event in self.events]

    @property
    def edges(self):
        return [(fact["head"]["id"], fact["relation"], fact["tail"]["id"]) for fact in self.graph.facts()]


@pytest.fixture
def wire_of(file):
    def loaded(graph):
        graph.load(file("entities.csv", ENTITIES), file("duplicates.csv", DUPLICATES))
        return Wire(graph)

    return loaded


@pytest.fixture
def wire(graph, wire_of):
    return wire_of(graph)


@pytest.fixture
def assert_cypher_is_current():
    """Its events, their edges, the quotes and the deals are those of the store."""

    def compare(graph):
        network = graph.to_networkx()
        shown = ("id", "status", "date", "amount", "stories", "unlinked", "evidence")
        due = [[it.get(name) for name in shown] for _, it in network.nodes(data=True) if it["labels"] == "Event"]
        held = graph.query(f"MATCH (e:Event) RETURN {', '.join(f'e.{name}' for name in shown)}")
        assert sorted(list(row.values()) for row in held) == sorted(due)
        types = ("PARTY_TO", "REPORTS", "QUOTES", "ACQUIRED", "PARTNERS_WITH")
        edges = [(network.nodes[a]["id"], it["type"], network.nodes[b]["id"]) for a, b, it in network.edges(data=True)]
        held = graph.query(f"MATCH (a)-[r:{'|'.join(types)}]->(b) RETURN a.id, type(r), b.id")
        assert sorted(tuple(row.values()) for row in held) == sorted(edge for edge in edges if edge[1] in types)

    return compare
