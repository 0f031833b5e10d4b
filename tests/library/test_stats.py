def test_stats_count_an_extracted_edge_once_whatever_is_decided(graph, wire):
    wire("a", "Acme bought Cork.", states="ACQUIRED", topic="trade", author="Jo Berg")
    for holds, edges in ((None, 4), (True, 4), (False, 3)):
        if holds is not None:
            graph.decide_edge("acme", "ACQUIRED", "cork", holds)
        assert [graph.stats()[name] for name in ("edges", "extracted_edges", "topics", "authors")] == [
            edges,
            edges - 3,
            1,
            1,
        ]
