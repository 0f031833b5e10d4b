QUESTION = """MATCH (:Entity {id: 'Q2283'})-[r:ACQUIRED {origin: 'extracted'}]->(:Entity {id: 'Q355'})
    RETURN r.status AS status, r.sentences AS sentences, r.evidence AS evidence"""
AGREED, BOUGHT = "Microsoft has agreed to buy Facebook.", "Microsoft has bought Facebook, the company said."


def test_neo4j_follows_an_extracted_edge_without_a_full_pass(followed):
    assert followed.query(QUESTION) == []
    followed.link([{"id": "agreed", "text": AGREED}])
    assert followed.query(QUESTION) == [{"status": "announced", "sentences": 1, "evidence": [AGREED]}]
    followed.link([{"id": "bought", "text": BOUGHT}])
    assert followed.query(QUESTION) == [{"status": "current", "sentences": 2, "evidence": [BOUGHT, AGREED]}]
    followed.decide_edge("Q2283", "ACQUIRED", "Q355", False)
    assert followed.query(QUESTION) == []
    followed.undo()
    followed.purge(article="bought")
    assert followed.query(QUESTION) == [{"status": "announced", "sentences": 1, "evidence": [AGREED]}]
    assert not followed.sync(full=True, dry_run=True)


def test_check_mends_neo4j(followed, neo4j):
    followed.sync()
    neo4j.run("MATCH (n:Entity {id: 'Q355'}) SET n.name = 'Spoilt'")
    assert [(each.part, each.state) for each in followed.check() if each.faults] == [("Neo4j graph", "rebuilt")]
