import json
from pathlib import Path

import pytest
import rdflib

import newsgraph
from newsgraph.graph.export.rdf import write_json_ld, write_turtle
from newsgraph.io import groups
from tests.ingest.helpers import edges, names

EX = "https://example.org/"
TURTLE = f"""@prefix : <{EX}> . @prefix s: <https://schema.org/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:z a s:Corporation; s:name "Zyntrel"@en-GB, "Цинтрел"@ru; s:founder :ada, [ a s:Person; s:name "Bo Marsh" ]; :likes :cafe .
:ada a foaf:Person; foaf:givenName "Ada"; foaf:familyName "Quill" .
:cafe skos:prefLabel "Café Orbix"@en; skos:altLabel "Orbix"@en; rdfs:comment "A café" .
:z s:tickerSymbol "NYSE ZYN"; s:foundingDate "2001" .
"""


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("in_memory", [2, 1000])
@pytest.mark.parametrize("syntax", ["turtle", "nt", "nquads", "xml", "json-ld", "trig"])
def test_every_syntax_gives_the_same_graph(graph, file, monkeypatch, syntax, in_memory):
    monkeypatch.setattr(groups, "_IN_MEMORY", in_memory)
    triples = rdflib.Dataset() if syntax == "nquads" else rdflib.Graph()
    triples.parse(data=TURTLE, format="turtle")
    assert graph.load(file("download", triples.serialize(format=syntax))).causes == []
    assert sorted(names(graph).values()) == ["Ada Quill", "Bo Marsh", "Café Orbix", "Zyntrel"]
    page = graph.entity(f"{EX}z")
    assert (page["type"], page["aliases"], page["properties"]["foundingdate"]) == ("organization", ["$ZYN"], "2001")
    related = [(edge["type"], edge["label"], edge["entity"]["name"]) for edge in page["relations"]]
    assert [each[::2] for each in related] == [
        ("FOUNDED_BY", "Ada Quill"),
        ("FOUNDED_BY", "Bo Marsh"),
        ("RELATED_TO", "Café Orbix"),
    ]
    assert related[2][1] == "likes"
    assert (graph.entity(f"{EX}cafe")["aliases"], graph.entity(f"{EX}cafe")["description"]) == (["Orbix"], "A café")
    assert graph.load(file("download", TURTLE)).entities == 0


def test_a_broken_line_costs_only_itself(graph, file):
    lines = [f'<{EX}{n}> <{EX}name> "Name {n}" .\n' for n in range(3)]
    lines[1] = lines[1].replace('1"', "1")
    report = graph.load(file("a.nt", "".join(lines)))
    assert "a.nt, line 2: not valid" in report.causes[0]
    assert (report.rejects / "a.nt").read_text() == lines[1]
    assert sorted(names(graph).values()) == ["Name 0", "Name 2"]


def test_broken_turtle_keeps_what_came_before(graph, file):
    assert "line 7" in graph.load(file("a.ttl", TURTLE + ":x :y nonsense here\n")).causes[0]
    assert len(names(graph)) == 4


def test_a_declared_encoding_is_honoured(graph, file):
    xml = f"""<?xml version="1.0" encoding="ISO-8859-1"?><rdf:RDF xmlns:rdf="{rdflib.RDF}" xmlns:s="{EX}">
    <rdf:Description rdf:about="{EX}c"><s:name>Café</s:name></rdf:Description></rdf:RDF>"""
    graph.load(file("a.rdf", xml.encode("latin-1")))
    assert names(graph) == {f"{EX}c": "Café"}


def test_no_context_is_fetched(graph, file):
    node = {"@id": f"{EX}z", "@type": "Organization", "name": "Zyntrel"}
    assert "fetches nothing" in graph.load(file("a.jsonld", json.dumps({"@context": f"{EX}context"} | node))).causes[0]
    graph.load(file("a.jsonld", json.dumps({"@context": "https://schema.org"} | node)))
    assert graph.entity(f"{EX}z")["type"] == "organization"


def test_a_json_ld_graph_too_large_to_parse_whole(graph, file):
    nodes = [{"@id": f"ex:{n}", "ex:name": f"Name {n}", "ex:comment": "x" * 2000} for n in range(1500)]
    graph.load(file("a.jsonld", json.dumps({"@context": {"ex": EX}, "@graph": nodes})))
    assert names(graph) == {f"{EX}{n}": f"Name {n}" for n in range(1500)}


def test_labels_and_types_in_separate_files(graph, file):
    resource = "<http://dbpedia.org/resource/Zyntrel_(firm)>"
    file("db/labels.nt", f'{resource} <{rdflib.RDFS.label}> "Zyntrel"@en .\n')
    file("db/types.nt", f"{resource} <{rdflib.RDF.type}> <http://dbpedia.org/ontology/Company> .\n")
    assert graph.load("db", origin="dbpedia").causes == []
    page = graph.entity(resource[1:-1])
    assert (page["name"], page["type"]) == ("Zyntrel", "organization")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(("write", "syntax"), [(write_turtle, "turtle"), (write_json_ld, "json-ld")])
def test_an_export_loads_back_equal(sample, file, write, syntax):
    odd = [
        {"id": "a b/ü>", "name": 'Say "hi"\n\\ 😀', "popularity": 0.1, "size": {"n": [1, 2]}, "qid": "Q99999"},
        {"id": "https://example.org/x y", "name": "X", "type": "product"},
        {"id": "crunchbase:person/x", "name": "Bare"},
    ]
    twice = "".join(f"a b/ü>,invested in,Q355,past,{amount}\n" for amount in (1, 2))
    sample.load(
        file("odd.jsonl", odd),
        file("e.csv", f"source,type,target,status,amount\n{twice}Q355,likes,a b/ü>,,\n"),
        file("n.csv", "id,alias,count\nQ355,FB,7\n"),
        file("x.ttl", TURTLE),
    )
    write(sample.store, Path("export"))

    def content(graph):
        pages = {id: graph.entity(id) for id in names(graph)}
        fields = ("name", "type", "description", "popularity", "properties", "same_as")
        labels = {id: sorted(str(edge["label"]) for edge in page["relations"]) for id, page in pages.items()}
        counts = graph.store.rows("SELECT text, count FROM names WHERE count")
        return (
            {id: [*map(page.get, fields), set(page["aliases"])] for id, page in pages.items()},
            edges(graph),
            labels,
            counts,
        )

    with newsgraph.open("copy") as copy:
        assert copy.load("export").causes == []
        assert content(copy) == content(sample)
    assert (rdflib.URIRef("http://www.wikidata.org/entity/Q355"), rdflib.RDFS.label, None) in rdflib.Graph().parse(
        "export", format=syntax
    )
