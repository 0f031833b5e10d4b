"""Each export is read back by the tool that it is meant for."""

import csv
import re
from collections import Counter

import networkx as nx
import pyarrow.parquet as pq
import pytest
import rdflib
from filelock import FileLock

import newsgraph
from newsgraph.core.errors import BadInput, NotFound
from newsgraph.graph.export.rdf import PREFIXES

TABLES = {"entities", "articles", "authors", "topics", "relations", "mentions", "wrote", "about", "interests"}
TABLES |= {"events", "parties", "reports", "quotes"}
ODD = {
    "id": "demo-01",  # an article's too
    "name": '=SUM(1) <b> & "Zyntrel"',
    "description": "two\nlines\x01, C:\\",
    "aliases": ["a|b", "c;d"],
    "staff": 12,
    "listed": True,
    "price (usd)": 1.5,
}


@pytest.fixture
def odd(sample, file):
    sample.load(file("odd.jsonl", [ODD, {"id": "plain", "name": "Plain"}]))
    sample.link(
        [{"id": "n1", "text": "Jeff Bezos founded Amazon, a retailer, with his savings.", "author": "A. Reporter"}]
    )
    sample.assign_authors()
    return sample


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_tables_load_back(odd, format):
    files = {file.stem: file for file in odd.export("out", format)}
    assert files.keys() == TABLES
    with newsgraph.open("again") as again:
        assert not again.load("out").rejected
        had, has = odd.stats(), again.stats()
        assert (has["entities"], has["edges"]) == (had["entities"] + had["provisional_entities"], had["edges"])
        assert again.entity("demo-01")["aliases"] == ODD["aliases"]


@pytest.mark.parametrize("alias", ["Paris, Texas", "Paris; the other one"])
def test_a_lone_alias_loads_back_whole(graph, file, alias):
    graph.load(file("towns.jsonl", [{"id": "p", "name": "City of Paris", "aliases": [alias]}]))
    files = {file.stem: file for file in graph.export("out", "csv")}
    with newsgraph.open("again") as again:
        again.load(files["entities"])
        assert again.entity("p")["aliases"] == [alias]


def test_parquet_is_exact_and_csv_holds_no_formula(odd, tmp_path):
    odd.export("parquet", "parquet")
    odd.export("csv", "csv")
    (row,) = pq.read_table("parquet/entities.parquet", filters=[("id", "=", "demo-01")]).to_pylist()
    assert row.items() >= ODD.items()
    interests = pq.read_table("parquet/interests.parquet").to_pylist()
    assert (
        {row["target"]: row["score"] for row in interests}
        == {t["id"]: t["score"] for t in odd.author("A. Reporter")["topics"]}
        != {}
    )
    assert sum(pq.read_table("parquet/mentions.parquet")["count"].to_pylist()) == sum(
        odd.stats()[f"{it}_mentions"] for it in ("linked", "provisional")
    )
    with (tmp_path / "csv/entities.csv").open(encoding="utf-8", newline="") as file:
        assert f"'{ODD['name']}" in [row["name"] for row in csv.DictReader(file)]


def test_graphml_is_the_whole_graph(odd, run):
    run("export", "graph.graphml")
    read, whole = nx.read_graphml("graph.graphml", force_multigraph=True), odd.to_networkx()
    assert (len(read), read.size()) == (len(whole), whole.size())
    assert read.nodes["Entity:demo-01"].items() >= {"name": ODD["name"], "staff": 12, "listed": True}.items()
    assert read.edges["Author:a-reporter", "Article:n1", 0] == {"type": "WROTE"}


@pytest.mark.parametrize("name", ["graph.ttl", "graph.jsonld"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_suffix_chooses_rdf(odd, name):
    (file,) = odd.export(name)
    triples = rdflib.Graph().parse(file)
    assert "Instagram" in map(str, triples.objects())
    query = """SELECT ?name ?title WHERE { ?author ng:name ?name ; ng:INTERESTED_IN ?topic ; ng:WROTE ?article .
        ?article ng:ABOUT ?topic ; ng:MENTIONS wd:Q3884 . ?topic ng:name ?title }"""
    assert ("A. Reporter", "economy, business and finance") in [
        tuple(map(str, row)) for row in triples.query(query, initNs=PREFIXES)
    ]


def test_an_export_overwrites_nothing(sample, file, tmp_path):
    mine = file("mine.graphml", "mine")
    with pytest.raises(BadInput, match="exists already"):
        sample.export(mine)
    with pytest.raises(BadInput, match="`format`: csv, parquet"):
        sample.export("out")
    assert mine.read_text() == "mine"
    assert {path.name for path in tmp_path.iterdir()} == {"mine.graphml", "newsgraph-data"}


def read_table(file):
    """Its columns, and how many rows it has."""
    if file.suffix == ".parquet":
        return pq.read_schema(file).names, pq.read_metadata(file).num_rows
    with file.open(encoding="utf-8", newline="") as text:
        header, *rows = csv.reader(text)
    return header, len(rows)


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_an_empty_graph_exports_every_table_with_its_columns(graph, format):
    tables = {file.stem: read_table(file) for file in graph.export("out", format)}
    assert {name: rows for name, (_, rows) in tables.items()} == dict.fromkeys(TABLES, 0)
    assert tables["entities"][0][:6] == ["id", "name", "type", "description", "popularity", "aliases"]
    assert tables["about"][0] == ["source", "type", "target", "score"]


def test_an_empty_graph_exports_as_graphml(graph):
    (file,) = graph.export("out.graphml")
    read = nx.read_graphml(file)
    assert read.is_directed() and len(read) == 0


def test_an_empty_graph_exports_for_neo4j_admin(graph):
    files = {file.name: file for file in graph.export("out", "neo4j-admin")}
    named = re.findall(r"--(?:nodes|relationships)=(.+)", files.pop("import.args").read_text())
    assert sorted(named) == sorted(files)
    assert {file.stem: read_table(file)[1] for file in files.values()} == dict.fromkeys(TABLES, 0) | {"state": 1}
    assert read_table(files["wrote.csv"])[0][:3] == [":START_ID(Author)", ":TYPE", ":END_ID(Article)"]


@pytest.mark.parametrize("hops", [0, 1, 2])
@pytest.mark.parametrize("articles", [False, True])
def test_a_neighbourhood_is_networkxs_ego_graph(odd, hops, articles):
    whole = odd.to_networkx(articles=articles)
    near, expected = (
        odd.to_networkx("Q3884", hops, articles=articles),
        nx.ego_graph(whole, "Q3884", hops, undirected=True),
    )
    assert dict(near.nodes(data=True)) == dict(expected.nodes(data=True))
    assert sorted(map(repr, near.edges(data=True))) == sorted(map(repr, expected.edges(data=True)))
    assert (("Article", "n1") in whole) == articles


def test_the_neighbourhood_of_nobody(sample):
    with pytest.raises(NotFound):
        sample.to_networkx("nobody")


def test_neo4j_admin_imports_the_files_and_sync_carries_on(odd, neo4j, dump, tmp_path):
    odd.neo4j = neo4j.settings
    odd.sync()
    synced = dump()
    odd.export("import", "neo4j-admin")
    neo4j.kill()
    neo4j.admin(
        "database", "import", "full", "neo4j", "--overwrite-destination", "@import.args", folder=tmp_path / "import"
    )
    neo4j.start()
    assert len(dump()) == len(synced)
    # What the files cannot hold: empty lists, and the one property with brackets in its name.
    ((unaliased,),) = neo4j.run("MATCH (e:Entity) WHERE e.aliases IS NULL RETURN count(e)")
    ((phraseless,),) = neo4j.run("MATCH (a:Article) WHERE a.phrases IS NULL RETURN count(a)")
    ((all_linked,),) = neo4j.run("MATCH (e:Event) WHERE e.unlinked IS NULL RETURN count(e)")
    changed = {"entities": unaliased + 1, "articles": phraseless, "events": all_linked}
    assert odd.sync().counts == Counter({(kind, "changed"): count for kind, count in changed.items()})
    assert dump() == synced


TEXTS = ["=1+1", "'=1", "''@a", "'t Hooft", " lead", "trail ", "-5", "007", "12", "1.50", "1e+16", "True", "NA", "a|b"]
TEXTS += ['["a"]', "two\r\nlines", 'a "quote" \\"', "\ttab", "12,000"]
VALUES = [*TEXTS, 12, -5, 2**62, 1.5, 1e16, 1e-7, 250.0, True, False, [], [""], ["a"], ["@a", " b"], ["a|b"], ['["a"']]


def held(graph):
    network = graph.to_networkx()
    edges = sorted(repr((head, tail, sorted(said.items()))) for head, tail, said in network.edges(data=True))
    return {id: repr(sorted(said.items())) for id, said in network.nodes(data=True)}, edges


def test_a_csv_export_loads_back_equal(graph, file):
    rows = [
        {
            "id": f"@{at}",
            "name": f"-N{at}",
            "description": TEXTS[at % len(TEXTS)],
            "aliases": ["@h", "X, Y"],
            "=v": value,
        }
        for at, value in enumerate(VALUES)
    ]
    rows[0] |= {"Net income": 1, "popularity": 1.234, "type": "person"}
    rows[1] |= {"net_income": 2}
    edges = [{"source": "@0", "type": "supplies", "target": f"@{at}", "v": value} for at, value in enumerate(VALUES)]
    graph.load(file("e.jsonl", rows), file("r.jsonl", edges), origin="relations.csv")
    files = {file.stem: file for file in graph.export("out", "csv")}
    with newsgraph.open("again") as again:
        assert not again.load(files["entities"], files["relations"]).rejected
        nodes, edges = held(again)
    assert (nodes, [edge.replace("('stated_origin', 'relations.csv'), ", "") for edge in edges]) == held(graph)


def test_an_alias_that_only_its_count_lets_through_loads_back(graph, file):
    entities = [{"id": "e", "name": "Assay", "type": "other", "aliases": ["Tests", "Money"]}]
    graph.load(file("e.jsonl", entities), file("a.jsonl", [{"id": "e", "alias": "Tests", "count": 9}]))
    with newsgraph.open("again") as again:
        again.load(next(file for file in graph.export("out", "csv") if file.stem == "entities"))
        assert again.entity("e")["aliases"] == graph.entity("e")["aliases"] == ["Tests"]


@pytest.mark.parametrize("options", [{}, {"replace": True, "origin": "copy"}])
def test_an_export_keeps_labels_and_edges_that_are_stated_twice_and_gains_no_alias(graph, file, options):
    def claim(id):
        return {"id": id, "mainsnak": {"datavalue": {"value": {"entity-type": "item", "id": "Q2"}}}}

    names = {"Q1": "Ann\xa0Lee", "Q2": "Guild", "P106": "occupation"}
    items = [{"id": id, "labels": {"en": {"value": name}}, "claims": {}} for id, name in names.items()]
    items[0]["claims"], items[2]["type"] = (
        {"P463": [claim("a")], "P102": [claim("b")], "P106": [claim("c")]},
        "property",
    )
    triples = '<urn:x:b> <http://schema.org/name> "Bolt" ; <urn:x:symbol> "BLT" .'
    graph.load(file("dump.jsonl", items), file("own.ttl", triples))
    files = {file.stem: file for file in graph.export("out", "csv")}
    with newsgraph.open("again") as again:
        for _ in range(2):
            again.load(files["entities"], files["relations"], **options)
            assert held(again)[0] == held(graph)[0]
            labels = [(said["type"], said.get("label")) for *_, said in again.to_networkx().edges(data=True)]
            assert Counter(labels) == {("MEMBER_OF", None): 2, ("RELATED_TO", "occupation"): 1}


def test_the_next_export_clears_away_a_killed_one_but_not_a_running_one(graph, tmp_path):
    for name in ("killed", "running"):
        (tmp_path / f".newsgraph-export-{name}/drafts").mkdir(parents=True)
    with FileLock(tmp_path / ".newsgraph-export-running/lock"):
        graph.export("out.graphml")
    assert [path.name for path in tmp_path.glob(".*")] == [".newsgraph-export-running"]
