"""Every form of taxonomy is read as the same tree, and a broken one is refused with its row."""

import json

import pytest

from newsgraph.core.errors import BadInput
from newsgraph.ingest.taxonomies import read_taxonomy
from newsgraph.io.sources import find_sources

IRI = "http://cv.iptc.org/newscodes/mediatopic/"
IPTC = {
    "cptall.json": json.dumps(
        {
            "@context": "https://www.iptc.org/std/IKOS/IKOS.jsonld",
            "conceptSet": [
                {"uri": f"{IRI}2", "prefLabel": {"de": "Schach", "en-GB": "chess"}, "broader": [f"{IRI}1"]},
                {"uri": f"{IRI}1", "prefLabel": {"en-GB": "sport"}, "definition": {"en-GB": "Games"}},
                {"uri": f"{IRI}3", "prefLabel": {"en-GB": "jousting"}, "retired": "2020-01-01"},
            ],
        }
    ),
    "cptall.xml": """<?xml version="1.0"?><knowledgeItem xmlns="http://iptc.org/std/nar/2006-10-01/"><conceptSet>
        <concept><conceptId qcode="medtop:2"/><name xml:lang="de">Schach</name><name xml:lang="en-GB">chess</name>
        <broader qcode="medtop:1"/></concept>
        <concept><conceptId qcode="medtop:1"/><name>sport</name><definition>Games</definition></concept>
        <concept><conceptId qcode="medtop:3" retired="2020-01-01"/><name>jousting</name></concept>
        </conceptSet></knowledgeItem>""",
    "cptall.ttl": f"""@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix m: <{IRI}> .
        m: a s:ConceptScheme; s:prefLabel "Media Topics" .
        m:1 a s:Concept; s:prefLabel "sport"@en-GB; s:definition "Games"; s:narrower m:2 .
        m:2 a s:Concept; s:prefLabel "chess"@en, "Schach"@de .""",
    "mine.csv": "\ufeffMine;;;\r\nID;Name;Parent;Description\r\nmedtop:2;chess;Sport;\r\nmedtop:1;sport;;Games\r\n",
}


@pytest.fixture
def read(file):
    return lambda name, content: read_taxonomy(find_sources([file(name, content)]))


@pytest.mark.parametrize("name", IPTC)
def test_each_form_gives_the_same_tree(read, name):
    tree = [concept[:4] for concept in read(name, IPTC[name])]
    assert tree == [("medtop:1", "sport", None, "Games"), ("medtop:2", "chess", "medtop:1", "")]


def test_iabs_tables(read):
    first = "IAB Code\tTier\tIAB Category\r\nIAB1\tTier 1\tPets\r\nIAB1-1\tTier 2\tCats\r\n"
    assert [each[:3] for each in read("1.tsv", first)] == [("IAB1", "Pets", None), ("IAB1-1", "Cats", "IAB1")]
    later = (
        "Relational ID System\t\t\tTiered Categories\t\nUnique ID\tParent\tName\tTier 1\tTier 2\n1\t\tPets\tPets\t\n"
        "2\t1\tCats\tPets\tCats\n\t\t\t\t\n"
        "9\t\tContent Language\tContent Language\t\n10\t9\tDutch\tContent Language\tDutch\n"
    )
    assert [each[:3] for each in read("2.tsv", later)] == [("1", "Pets", None), ("2", "Cats", "1")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,A,\nb,B,x\n", "row 3: the parent 'x' of 'B' is no topic"),
        ("z,Z,\nd,D,b\nb,B,c\nc,C,b\n", "row 4: the parents form a cycle: 'B' is under 'C' is under 'B'"),
        ("a,A,a\n", "row 2: the parents form a cycle"),
        ("a,A,\na,B,\n", "row 3: the id 'a' is taken by row 2"),
        ("a,A,\nb,,a\n", "row 3: name is empty"),
        ("a,X,\nb,X,\nc,C,X\n", "row 4: the parent 'X' of 'C' is the name of several"),
        ("", "from 1 to 20,000 topics, not 0"),
    ],
)
def test_a_broken_table_names_the_row(read, rows, cause):
    with pytest.raises(BadInput, match=f"bad.csv: .*{cause}"):
        read("bad.csv", f"id,name,parent\n{rows}")


def test_parents_as_pandas_and_r_write_them(read):
    assert [each.parent for each in read("t.csv", "id,name,parent\n1,Pets,NA\n2,Cats,1.0\n")] == [None, "1"]


def test_half_a_file_is_no_taxonomy(read):
    for name in ("cptall.json", "cptall.xml", "cptall.ttl"):
        with pytest.raises(BadInput, match=name):
            read(name, IPTC[name][:-25])
