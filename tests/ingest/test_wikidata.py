import json

import pytest

from newsgraph.core.errors import BadInput
from newsgraph.ingest import load, resume
from newsgraph.ingest.entities.rdf import parsing
from newsgraph.io import groups
from tests.ingest.helpers import edges, names


def snak(value):
    if isinstance(value, str) and value[0] == "Q":
        value = {"entity-type": "item", "numeric-id": int(value[1:])}
    elif isinstance(value, str) and value[0] == "+":
        value = {"time": f"{value}T00:00:00Z", "precision": 9 if "-00" in value else 11}
    return {"snaktype": "value", "datavalue": {"value": value}}


def claim(value, rank="normal", **qualifiers):
    return {"mainsnak": snak(value), "rank": rank, "qualifiers": {p: [snak(v)] for p, v in qualifiers.items()} or []}


def item(id, labels, **claims):
    labels = labels if isinstance(labels, dict) else {"en": labels}
    return {
        "type": "item",
        "id": id,
        "labels": {language: {"language": language, "value": value} for language, value in labels.items()},
        "aliases": [],
        "claims": {p: v if isinstance(v, list) else [claim(v)] for p, v in claims.items()},
    }


def dump(*items):
    return "[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n"


COMPANY = item(
    "Q1",
    {"mul": "Zyntrel", "de": "Zyntrel AG"},
    P31="Q4830453",
    P169=[claim("Q2", P580="+2001-00-00", P582="+2010-05-04"), claim("Q3", "preferred"), claim("Q4", "deprecated")],
    P571="+1999-00-00",
    P2002="zyntrel",
    P414=[claim("Q9", P249="ZYN"), claim("Q8", P249="OLD", P582="+2005-00-00")],
    P112=[{"mainsnak": {"snaktype": "somevalue"}}],
)
PEOPLE = [item("Q2", "Ada Quill", P31="Q5"), item("Q3", "Bo Marsh", P31="Q5"), item("Q4", "Cy Wrong", P31="Q5")]
CEOS = [("Q2", "CEO_OF", "Q1", "past", {"start": "2001", "end": "2010-05-04"}), ("Q3", "CEO_OF", "Q1", "current", {})]


@pytest.mark.parametrize(
    "content",
    [
        dump(COMPANY, *PEOPLE),
        json.dumps({"entities": {each["id"]: each for each in [COMPANY, *PEOPLE, {"id": "Q6", "missing": ""}]}}),
        json.dumps({"entities": {each["id"]: each for each in [COMPANY, *PEOPLE]}, "success": 1}, indent=4),
    ],
    ids=["dump", "api", "indented"],
)
def test_ranks_dates_and_names(graph, file, content):
    assert graph.load(file("wd.json", content)).causes == []
    page = graph.entity("Q1")
    assert (page["name"], page["type"], page["aliases"]) == ("Zyntrel", "organization", ["@zyntrel", "$ZYN"])
    assert page["properties"] == {"founded": "1999"}
    assert edges(graph) == CEOS
    assert graph.load("wd.json").unchanged == 4


def test_a_newer_item_replaces_its_edges_and_terms_alone_do_not(graph, file):
    graph.load(file("a.json", dump(COMPANY, *PEOPLE)))
    graph.load(file("terms.json", [{key: COMPANY[key] for key in ("id", "labels")}]))
    assert edges(graph) == CEOS
    graph.load(file("b.json", dump(item("Q1", "Orbix", P169="Q4"))))
    assert edges(graph) == [("Q4", "CEO_OF", "Q1", "current", {})]


def test_languages(graph, file):
    path = file("wd.json", dump(COMPANY, item("Q7", {"de": "Köln"})))
    assert graph.load(path).skipped == 1
    graph.load(path, languages=["de", "en"])
    assert names(graph) == {"Q1": "Zyntrel AG", "Q7": "Köln"}


def test_a_redirect_keeps_the_old_ids_edges(graph, file):
    graph.load(file("a.json", dump(item("Q10", "Zyntrel Ltd"), item("Q2", "Ada Quill", P108="Q10"))))
    graph.load(
        file(
            "b.json",
            json.dumps({"entities": {"Q10": item("Q1", "Zyntrel") | {"redirects": {"from": "Q10", "to": "Q1"}}}}),
        )
    )
    assert graph.entity("Q10")["id"] == "Q1"
    assert edges(graph) == [("Q2", "WORKS_FOR", "Q1", "current", {})]


KINDS = dump(
    item("Q20", "Zyntrel", P31="Q21"),
    item("Q23", "Zyntrel", P31="Q4167410"),
    item("Q24", "On Zyntrel", P31="Q13442814"),
    item("Q21", "widget maker", P279="Q22"),
    item("Q22", {"fr": "fabricant"}, P279="Q43229"),
    PEOPLE[0],
)


@pytest.mark.parametrize(
    ("keep", "kept"),
    [
        ([], "Q2 Q20 Q21"),
        (["organizations"], "Q20"),
        (["people", "Q22"], "Q2 Q20"),
        (["everything"], "Q2 Q20 Q21 Q23 Q24"),
    ],
)
def test_keep_follows_subclasses_that_come_later(graph, file, keep, kept):
    graph.load(file("wd.json", KINDS), keep=keep)
    assert sorted(names(graph)) == kept.split()


def test_a_type_comes_from_classes_that_come_later(graph, file):
    graph.load(file("wd.json", dump(item("Q20", "Zyntrel", P31="Q21"), item("Q21", "widget maker", P279="Q43229"))))
    assert graph.entity("Q20")["type"] == "organization"


def test_an_unknown_kind_to_keep_is_refused(graph, file):
    with pytest.raises(BadInput, match="`keep` takes people"):
        graph.load(file("wd.json", KINDS), keep=["firms"])


def test_a_stopped_load_resumes(graph, file, monkeypatch):
    monkeypatch.setattr(load, "BATCH", 20)
    path = file("wd.json", dump(*(item(f"Q{n}", f"Name {n}") for n in range(1, 101))))

    def stop(progress):
        if progress.done >= 50:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        graph.load(path, progress=stop)
    report = graph.load(path)
    assert (report.entities, report.unchanged, len(names(graph))) == (50, 1, 100)
    assert graph.load(path).unchanged == 100


PREFIXES = "".join(
    f"@prefix {prefix}: <http://www.wikidata.org/{path}> .\n"
    for prefix, path in {
        "wd": "entity/",
        "s": "entity/statement/",
        "wdt": "prop/direct/",
        "p": "prop/",
        "ps": "prop/statement/",
        "pq": "prop/qualifier/",
    }.items()
)
TURTLE = f"""{PREFIXES}@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix wb: <http://wikiba.se/ontology#> .
wd:Q1 rdfs:label "Zyntrel"@mul, "Zyntrel AG"@de; wdt:P31 wd:Q4830453; wdt:P169 wd:Q3; p:P169 s:Q1-a, s:Q1-b, s:Q1-c .
wd:Q2 rdfs:label "Ada Quill"@en . wd:Q3 rdfs:label "Bo Marsh"@en . wd:Q4 rdfs:label "Cy Wrong"@en .
s:Q1-a ps:P169 wd:Q2; wb:rank wb:NormalRank; pq:P580 "2001-01-01T00:00:00Z"; pq:P582 "2010-05-04T00:00:00Z" .
s:Q1-b ps:P169 wd:Q3; wb:rank wb:PreferredRank . s:Q1-c ps:P169 wd:Q4; wb:rank wb:DeprecatedRank .
wd:Q10 <http://www.w3.org/2002/07/owl#sameAs> wd:Q1 . wd:Q1 wdt:P2002 "zyntrel" .
<https://en.wikipedia.org/wiki/Zyntrel_(firm)> <http://schema.org/about> wd:Q1 .
"""


def test_turtle_is_read_by_the_rules_of_json(graph, file):
    assert graph.load(file("wd.ttl", TURTLE)).causes == []
    assert edges(graph) == CEOS
    page = graph.entity("Q10")
    assert (page["id"], page["type"], page["aliases"], page["origins"]) == (
        "Q1",
        "organization",
        ["Zyntrel (firm)", "@zyntrel"],
        ["wikidata"],
    )


def test_truthy_triples(graph, file):
    wd, label = "<http://www.wikidata.org/entity/", "<http://www.w3.org/2000/01/rdf-schema#label>"
    lines = [
        f'{wd}Q1> {label} "Caf\\u00E9"@en',
        f'{wd}Q2> {label} "Ada"@en',
        f"{wd}Q1> <http://www.wikidata.org/prop/direct/P112> {wd}Q2>",
    ]
    graph.load(file("truthy.nt", " .\n".join(lines) + " .\n"))
    assert (names(graph), edges(graph)) == ({"Q1": "Café", "Q2": "Ada"}, [("Q1", "FOUNDED_BY", "Q2", "current", {})])


@pytest.mark.parametrize("keep", [(), ("people",)])
@pytest.mark.parametrize("suffix", ["nt", "ttl"])
def test_a_stopped_load_of_triples_resumes(graph, file, monkeypatch, suffix, keep):
    settings = (load, "BATCH", 600), (resume, "_WORTH_SAVING", 0), (groups, "_IN_MEMORY", 50)
    for setting in (*settings, (parsing, "_SAVE_EVERY", 900), (parsing, "_QUADS_AT_ONCE", 500)):
        monkeypatch.setattr(*setting)
    wd, label = "<http://www.wikidata.org/entity/", "<http://www.w3.org/2000/01/rdf-schema#label>"
    lines = [f'{wd}Q{n}> {label} "Name {n}"@en .\n' for n in range(100, 2100)]
    lines += [f"{wd}Q{n}> <http://www.wikidata.org/prop/direct/P31> {wd}Q5> .\n" for n in range(100, 2100)]
    path, parsed, sort_in = file(f"wd.{suffix}", PREFIXES * (suffix == "ttl") + "".join(lines)), [], parsing._add_quads

    def counted(quads, *rest):
        parsed.extend(quads := list(quads))
        last = sort_in(quads, *rest)
        if len(parsed) - len(quads) < 2500 <= len(parsed):
            raise KeyboardInterrupt
        return last

    def stop(progress):
        if progress.task == "Loading" and progress.done >= 1000:
            raise KeyboardInterrupt

    monkeypatch.setattr(parsing, "_add_quads", counted)
    for _ in ("while it parses", "while it stores"):
        with pytest.raises(KeyboardInterrupt):
            graph.load(path, keep=keep, progress=stop)
    stored = len(names(graph))
    report = graph.load(path, keep=keep)
    assert 4000 < len(parsed) < 5600
    assert (report.entities, report.unchanged) == (2000 - stored, 1)
    assert graph.store.value("SELECT count(*) FROM entities WHERE type = 'person'") == 2000
    assert list(graph.folder.glob("loading/*")) == []


@pytest.mark.parametrize("format", ["csv", "json", "bindings"])
def test_answers_of_the_query_service(graph, file, format):
    wd, header = (
        "http://www.wikidata.org/entity/",
        ["item", "itemLabel", "itemAltLabel", "founder", "founderLabel", "sitelinks", "ticker"],
    )
    rows = [
        [f"{wd}Q1", "Zyntrel", "Zyn, Zyntrel AG", f"{wd}{id}", name, "12", "ZYN"]
        for id, name in (("Q2", "Ada"), ("Q3", "Bo"))
    ]
    rows.insert(1, [f"{wd}Q7", "Q7", "", "", "", "0", ""])
    objects = [dict(zip(header, row, strict=True)) for row in rows]
    bindings = [{name: {"type": "literal", "value": value} for name, value in each.items()} for each in objects]
    content = {
        "csv": "\n".join(",".join(f'"{cell}"' for cell in row) for row in [header, *rows]),
        "json": json.dumps(objects),
        "bindings": json.dumps({"head": {"vars": header}, "results": {"bindings": bindings}}),
    }
    assert graph.load(file("query", content[format])).causes == []
    assert names(graph) == {"Q1": "Zyntrel", "Q2": "Ada", "Q3": "Bo"}
    page = graph.entity("Q1")
    assert (page["aliases"], page["popularity"]) == (["$ZYN", "Zyn", "Zyntrel AG"], 12)
    assert [edge[:3] for edge in edges(graph)] == [("Q1", "FOUNDED_BY", "Q2"), ("Q1", "FOUNDED_BY", "Q3")]


def wiki(**pages):
    def page(title, text):
        redirect = f'<redirect title="{text[12:-2]}"/>' if text.startswith("#REDIRECT") else ""
        return f"<page><title>{title}</title><ns>0</ns>{redirect}<revision><text>{text}</text></revision></page>"

    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{"".join(page(*each) for each in pages.items())}</mediawiki>'


def test_a_wikipedia_dump_gives_counts_redirects_and_popularity(graph, file):
    links = "[[Zyntrel (firm)|Zyntrel]] [[zyntrel_(firm)|Zyntrel]] [[ZynCo]] [[Zyntrel (firm)#Past|long ago]] [[Orbix]] [[apple]]s"
    path = file(
        "wiki.xml", wiki(News=links, ZynCo="#REDIRECT [[Zyntrel (firm)]]", Zyntel="#REDIRECT [[Zyntrel (firm)]]")
    )
    assert "Load those first" in graph.load(path).causes[0]
    graph.load(file("wd.json", dump(item("Q1", "Zyntrel") | {"sitelinks": {"enwiki": {"title": "Zyntrel (firm)"}}})))
    graph.load(file("mine.csv", "id,name,type\no,Orbix,company\na,Apple,company\n"))
    graph.load(path)
    counted = graph.store.db.execute("SELECT text, count FROM names WHERE count NOT NULL")
    assert dict(counted) == {"Zyntrel": 2, "ZynCo": 1, "Zyntel": 0, "Orbix": 1}
    assert graph.entity("o")["popularity"] == 1
    assert graph.load(path).aliases == 0


def stating(id, predicate, value):
    claims = {predicate: [{"mainsnak": {"datavalue": {"value": value}}}]}
    return {"id": id, "labels": {"en": {"value": f"Item {id}"}}, "claims": claims}


def test_a_decade_or_a_century_is_no_single_year(graph, file):
    meant = {
        ("+1984", 8): "198X",
        ("+1900", 7): "18XX",
        ("+1901", 7): "19XX",
        ("-0500", 7): "-04XX",
        ("+2000", 6): "1XXX",
    }
    times = [{"time": f"{year}-00-00T00:00:00Z", "precision": precision} for year, precision in meant]
    graph.load(file("dump.jsonl", [stating(f"Q{at}", "P571", time) for at, time in enumerate(times, 1)]))
    assert [graph.entity(f"Q{at}")["properties"]["founded"] for at in range(1, 6)] == list(meant.values())


@pytest.mark.parametrize("value", ["somewhere", {"entity-type": "item"}])
def test_what_stands_in_place_of_an_item_is_reported(graph, file, value):
    report = graph.load(file("dump.jsonl", [stating("Q1", "P856", "a.example"), stating("Q2", "P159", value)]))
    assert "line 2: P159 of Q2 must be an item" in report.causes[0]
    assert graph.stats()["waiting_edges"] == 0
