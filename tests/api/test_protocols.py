import json

from rdflib import RDF, Graph, Namespace, URIRef

from newsgraph.api.protocols import nif

NIF, ITS, WD = Namespace(nif.NIF), Namespace(nif.ITS), Namespace("http://www.wikidata.org/entity/")
TEXT = "😀 Facebook bought Instagram from Quorvane Zyntrel."
DOCUMENT = f"""@prefix nif: <{NIF}> .
<http://example.org/1#char=0,50> a nif:Context ; nif:beginIndex 0 ; nif:endIndex 50 ; nif:isString "{TEXT}" ."""


def reconciled(api, **query):
    return api.post("/api/reconcile", data={"queries": json.dumps({"q0": query})}).json()["q0"]["result"]


def test_the_manifest_leads_to_services_that_answer(api):
    manifest = api.get("/api/reconcile").json()
    assert {"versions", "name", "identifierSpace", "schemaSpace"} <= manifest.keys()
    for kind, prefix, first in (
        ("entity", "Zuckerb", "Q36215"),
        ("type", "org", "organization"),
        ("property", "founded", "FOUNDED_BY"),
    ):
        service = manifest["suggest"][kind]
        assert (
            api.get(service["service_url"] + service["service_path"], params={"prefix": prefix}).json()["result"][0][
                "id"
            ]
            == first
        )
    for view in ("view", "preview"):
        assert "Facebook" in api.get(manifest[view]["url"].replace("{{id}}", "Q355")).text


def test_only_a_name_without_a_rival_is_a_match(api):
    assert [(each["id"], each["match"]) for each in reconciled(api, query="Facebook", limit=1)] == [("Q355", True)]
    assert [(each["id"], each["match"]) for each in reconciled(api, query="Facebok", limit=1)] == [("Q355", False)]
    assert reconciled(api, query="Amazon", type="location")[0]["type"] == [{"id": "location", "name": "location"}]
    assert not any(each["match"] for each in reconciled(api, query="Paris"))
    assert reconciled(api, query="Nobody at all") == []


def test_a_property_settles_which_namesake_is_meant(api, sample, file):
    sample.load(file("two.csv", "id,name,city\nz1,Zyntrel,Oslo\nz2,Zyntrel,Lima\n"))
    assert not any(each["match"] for each in reconciled(api, query="Zyntrel"))
    best = reconciled(api, query="Zyntrel", properties=[{"pid": "city", "v": "lima"}])[0]
    assert (best["id"], best["match"]) == ("z2", True)


def test_data_extension_and_the_size_of_a_batch(api):
    asked = {"ids": ["Q355", "nobody"], "properties": [{"id": "FOUNDED_BY"}, {"id": "type"}]}
    rows = api.post("/api/reconcile", data={"extend": json.dumps(asked)}).json()["rows"]
    assert {"id": "Q36215", "name": "Mark Zuckerberg"} in rows["Q355"]["FOUNDED_BY"]
    assert (rows["Q355"]["type"], rows["nobody"]["type"]) == ([{"str": "organization"}], [])
    many = json.dumps({str(number): {"query": "a"} for number in range(101)})
    assert api.post("/api/reconcile", data={"queries": many}).status_code == 413


def embeddings(api, document):
    answer = Graph().parse(data=api.post("/api/nif", content=document).text, format="turtle")
    assert (URIRef("http://example.org/1#char=0,50"), RDF.type, NIF.Context) in answer
    return {
        TEXT[int(answer.value(node, NIF.beginIndex)) : int(answer.value(node, NIF.endIndex))]: meaning
        for node, meaning in answer.subject_objects(ITS.taIdentRef)
    }


def test_nif_finds_names_or_links_those_that_are_marked(api):
    found = embeddings(api, DOCUMENT)
    assert found["Facebook"] == WD.Q355
    assert "notInWiki" in found["Quorvane Zyntrel"]
    marked = """<http://example.org/1#char=2,10> nif:anchorOf "Facebook" ; nif:beginIndex 2 ; nif:endIndex 10 ;
        nif:referenceContext <http://example.org/1#char=0,50> ."""
    assert embeddings(api, DOCUMENT + marked) == {"Facebook": WD.Q355}
    assert [api.post("/api/nif", content=body).status_code for body in ("<a", "")] == [422, 422]


def test_spotlight(api):
    def resources(**form):
        return (
            api.post("/rest/annotate", data={"text": "Mark Zuckerberg runs Facebook."} | form).json().get("Resources")
        )

    person, company = resources(confidence=0.3)
    assert (company["@URI"], company["@surfaceForm"], company["@offset"]) == (str(WD.Q355), "Facebook", "21")
    assert resources(types="DBpedia:Person") == [person]
    assert resources(types="DBpedia:Person", policy="blacklist") == [company]
    assert resources(confidence=1.1) is None
    assert api.get("/rest/annotate?text=Facebook+grew.").json()["@text"] == "Facebook grew."
