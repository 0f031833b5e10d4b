"""newsgraph in a database that has an owner, with nodes and constraints of their own."""

import pytest

from newsgraph.core.errors import BadInput

NEWS = [{"id": "n1", "text": "Maren Voskuijl, who founded Zyntrel Robotics, said that it will open an office."}]


@pytest.fixture
def owned(neo4j):
    neo4j.wipe()  # the owner's constraints come before newsgraph's indexes
    for label, property in (("Person", "name"), ("Article", "id"), ("Company", "code")):
        neo4j.run(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.{property} IS UNIQUE")
    neo4j.run(
        """CREATE (:Person {code: 1, name: 'Maren Voskuijl', aka: ['Voskuijl']})-[:WORKS_FOR {since: 2019}]->
            (c:Company {code: 2, name: 'Zyntrel Robotics', aka: 'Zyntrel', type: 'client'}),
        (:Person {code: 3, name: 'Jeff Bezos'}), (:Article {id: 'demo-01', title: 'Ours'})-[:MENTIONS]->(c)"""
    )
    return neo4j


def load(graph, neo4j, **options):
    options = {"id_property": "code", "alias_properties": ["aka"], "id_prefix": "crm:"} | options
    return graph.load_neo4j(neo4j.settings.uri, ["Person", "Company"], **options)


def test_the_owners_nodes_and_constraints_stand(owned, followed, dump, file, caplog):
    theirs = dump()
    followed.load(file("duplicates.csv", "id,name,type\n1,Sam Lee,person\n2,Sam Lee,person\n"))
    assert set(theirs) < set(dump())
    assert "constraint of its own on :Person" in caplog.text
    assert owned.run("MATCH (e:Entity {name: 'Sam Lee'}) RETURN e:Person AS p ORDER BY p") == [(False,), (True,)]
    assert owned.run("MATCH (e:Entity {name: 'Jeff Bezos'}) RETURN e:Person") == [(False,)]
    assert owned.run("MATCH (a:NewsgraphArticle) WHERE NOT a:Article RETURN a.id") == [("demo-01",)]
    followed.load(file("duplicates.csv", "id,name,type\n1,Maren Voskuijl,person\n2,Maren Voskuijl,person\n"))
    assert not followed.sync(full=True, dry_run=True)
    for origin in followed.stats()["origins"]:
        followed.remove(origin=origin)
    assert dump() == theirs


def test_what_the_owner_adds_to_our_nodes_and_edges_is_kept(followed, neo4j, file):
    edge = {"source": "z", "type": "PARTNERS_WITH", "target": "Q95"}
    followed.load(file("z.jsonl", [{"id": "z", "name": "Zyntrel", "motto": "Onward"}]), file("e.jsonl", [edge]))
    neo4j.run(
        """MATCH (z:Entity {id: 'z'})-[r]->(g) SET z:Watched, z.note = 'call', z.staff = 5, r.sure = true
        CREATE (z)-[:PARTNERS_WITH {mine: true}]->(g)"""
    )
    assert not followed.sync(full=True, dry_run=True)
    followed.load(file("z.jsonl", [{"id": "z", "name": "Zyntrel Ltd", "staff": 12}]))
    followed.load(file("e.jsonl", [edge | {"status": "past"}]))
    theirs = "MATCH (z:Watched)-[{mine: true}]->() RETURN z.name, z.motto, z.note, z.staff, z:Entity"
    assert neo4j.run(theirs) == [("Zyntrel Ltd", None, "call", 5, True)]
    assert neo4j.run("MATCH (:Watched)-[r {sure: true}]->() RETURN r.status") == [("past",)]
    followed.remove(entity="z")
    assert neo4j.run(theirs) == [(None, None, "call", 5, False)]
    assert not followed.sync(full=True, dry_run=True)
    followed.remove(entity="z", undo=True)
    assert neo4j.run(theirs) == [("Zyntrel Ltd", None, "call", 5, True)]


def test_articles_attach_to_the_owners_nodes_without_copies(owned, graph, dump):
    theirs = dump()
    report = load(graph, owned)
    assert (report.entities, report.edges, report.rejected) == (3, 1, 0)
    assert graph.entity("crm:2")["aliases"] == ["Zyntrel"]
    graph.link(NEWS)
    assert owned.run("MATCH (:Article {id: 'n1'})-[:MENTIONS]->(n) RETURN n.code ORDER BY n.code") == [(1,), (2,)]
    assert owned.run("MATCH (n {name: 'Zyntrel Robotics'}) RETURN n.type, n:Organization") == [("client", False)]
    assert owned.run("MATCH ()-[r:WORKS_FOR]->() RETURN properties(r)") == [({"since": 2019},)]
    assert not graph.sync(full=True, dry_run=True)
    for origin in graph.stats()["origins"]:
        graph.remove(origin=origin)
    assert dump() == theirs


def test_a_reload_takes_the_owners_changes_and_none_of_our_writes(owned, followed, file):
    load(followed, owned)
    followed.load(file("more.csv", "source,type,target\ncrm:2,FOUNDED_BY,crm:1\n"))
    revision = followed.store.revision
    assert load(followed, owned, alias_properties=["aka", "aliases"]).unchanged == 3
    assert followed.store.revision == revision
    owned.run("MATCH (c:Company)<-[r:WORKS_FOR]-() SET c.name = 'Zyntrel Group' DELETE r")
    load(followed, owned)
    page = followed.entity("crm:2")
    assert (page["name"], [relation["type"] for relation in page["relations"]]) == ("Zyntrel Group", ["FOUNDED_BY"])


def test_an_entity_that_we_wrote_first_moves_to_the_owners_node(owned, followed):
    followed.sync()
    edges = owned.run("MATCH (:Entity {id: 'Q355'})-[r]-() RETURN count(r)")
    owned.run("CREATE (:Company {code: 'Q355', name: 'Facebook'})")
    load(followed, owned, id_prefix="")
    assert owned.run("MATCH (n:Entity {id: 'Q355'}) RETURN n:Company") == [(True,)]
    assert owned.run("MATCH (:Company {code: 'Q355'})-[r]-() RETURN count(r)") == edges


def test_the_command_line_loads_from_neo4j(owned, graph, run, monkeypatch):
    monkeypatch.setenv("NEWSGRAPH_NEO4J_URI", owned.settings.uri)
    monkeypatch.setenv("NEWSGRAPH_NEO4J_PASSWORD", owned.settings.password)
    run("load", owned.settings.uri, "--label", "Company", "--id-property", "code", "--alias-property", "aka")
    run("link", "--text", NEWS[0]["text"])
    assert graph.entity("2")["aliases"] == ["Zyntrel"]
    assert owned.run("MATCH (:NewsgraphArticle)-[:MENTIONS]->(c:Company) RETURN c.code") == [(2,)]


def test_a_wrong_label_or_property_is_named(owned, graph):
    with pytest.raises(BadInput, match=r"no label 'Persn`\) DELETE'. It has: .*Person"):
        graph.load_neo4j(owned.settings.uri, "Persn`) DELETE")
    report = load(graph, owned, name_property="title")
    assert report.rejected == 3
    assert "no 'title', only aka, code, name" in report.causes[0]


def test_odd_labels_stay_names(neo4j, graph):
    neo4j.run("CREATE (:`a``) DETACH DELETE n //` {`k``ey`: 1, name: 'Zyntrel'})")
    graph.load_neo4j(neo4j.settings.uri, "a`) DETACH DELETE n //", id_property="k`ey")
    assert neo4j.run("MATCH (e:Entity) RETURN e.`k``ey`") == [(1,)]


def test_one_servers_password_is_not_sent_to_another():
    from newsgraph.graph.neo4j.settings import Settings, for_source

    with pytest.raises(BadInput, match="is for one:7687"):
        for_source("neo4j://other", Settings("neo4j://one", password="s3cret"))
