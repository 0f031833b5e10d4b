import json
import random
import shutil

import pytest

import newsgraph
from dev.formats import FIXTURES
from newsgraph.core.errors import BadInput

SAYING = ["{a} ships parts to {b}.", "{b} gets its steel from {a}.", "{a}, a supplier of {b}, warned on profit."]
SILENT = ["{a} and {b} both rose on Monday.", "{a} was sued by {b}.", "Analysts prefer {b} to {a}."]


@pytest.fixture
def suppliers(graph, file):
    """150 edges, of which articles state some and only name the ends of others, and 5 of a second type."""
    draw = random.Random(0)
    names = [
        f"{start}{middle}{end} Corp"
        for start in "BDKLMRTV"
        for middle in ("ora", "ixe", "una", "eli", "ayo")
        for end in ("n", "x", "th", "rk", "sk", "lt", "nd", "mp")
    ]
    edges = list(zip(names[:150], names[150:300], strict=True))
    rows = [{"source": a, "type": "SUPPLIES", "target": b} for a, b in edges]
    rows += [{"source": a, "type": "ADVISES", "target": b} for a, b in edges[:5]]
    rows += [{"source": a, "type": "RELATED_TO", "target": b} for a, b in edges[:5]]  # which says nothing to learn
    graph.load(file("firms.jsonl", [{"id": name, "name": name, "type": "organization"} for name in names]))
    graph.load(file("edges.jsonl", rows))
    texts = [draw.choice(wordings).format(a=a, b=b) for a, b in edges for wordings in (SAYING, SILENT)]
    texts += [draw.choice(SILENT).format(a=draw.choice(names), b=draw.choice(names)) for _ in range(300)]
    graph.link({"text": text, "language": "en"} for text in texts)
    return graph


def supplies(graph, text):
    relations = graph.annotate(text)["relations"]
    return [(each["type"], each["head"]["entity"], each["tail"]["entity"]) for each in relations]


def test_a_graphs_own_type_becomes_an_extractor(suppliers, run):
    a, b = "Vayomp Corp", "Vayond Corp"
    assert supplies(suppliers, SAYING[0].format(a=a, b=b)) == []
    learned, refused = suppliers.train_relations()
    assert (learned.type, learned.adopted, refused.type, refused.adopted) == ("SUPPLIES", True, "ADVISES", False)
    assert "too few examples" in refused.outcome
    for wording in SAYING:
        assert supplies(suppliers, wording.format(a=a, b=b)) == [("SUPPLIES", a, b)]
    for wording in [*SILENT, "{a} never ships parts to {b}."]:
        assert "SUPPLIES" not in {type for type, _, _ in supplies(suppliers, wording.format(a=a, b=b))}
    assert supplies(suppliers, f"{a} bought {b} on Monday.") == [("ACQUIRED", a, b)]

    suppliers.link({"text": SAYING[1].format(a=a, b=b)})
    query = "MATCH (a)-[r:RELATED_TO {origin: 'extracted'}]->(b) RETURN a.id AS a, r.predicate AS type, b.id AS b"
    assert suppliers.query(query) == [{"a": a, "type": "SUPPLIES", "b": b}]

    reports = json.loads(run("train", "relations", "--type", "OWES", "--format", "json").stdout)
    assert [(report["type"], report["adopted"]) for report in reports] == [("SUPPLIES", True), ("OWES", False)]


def test_a_model_trained_with_format_1_still_reads_its_type(graph, file):
    """Release 0.1.0 trained it on `suppliers`."""
    a, b = "Vayomp Corp", "Vayond Corp"
    graph.load(file("firms.jsonl", [{"id": name, "name": name, "type": "organization"} for name in (a, b)]))
    (graph.folder / "models").mkdir(exist_ok=True)
    shutil.copy(FIXTURES / "1.relations-en.npz", graph.folder / "models" / "relations-en.npz")
    with newsgraph.open(graph.folder) as reopened:
        for wording in SAYING:
            assert supplies(reopened, wording.format(a=a, b=b)) == [("SUPPLIES", a, b)]
        assert supplies(reopened, SILENT[0].format(a=a, b=b)) == []


def test_training_needs_articles(graph):
    with pytest.raises(BadInput, match="no stored article"):
        graph.train_relations()
