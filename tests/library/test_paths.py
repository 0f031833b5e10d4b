def test_paths_follow_edges_either_way_and_what_articles_state(graph, wire):
    (path,) = graph.paths("ann", "bolt")
    assert [entity["id"] for entity in path["entities"]] == ["ann", "acme", "oslo", "bolt"]
    assert [edge["direction"] for edge in path["edges"]] == ["out", "out", "in"]
    assert graph.paths("ann", "cork") == []
    wire("a", "Acme bought Cork.", states="ACQUIRED")
    assert graph.paths("ann", "cork")[0]["edges"][1]["origin"] == "extracted"
