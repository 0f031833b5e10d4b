def quoted(graph, text):
    record = graph.annotate(text)
    return [(quote["text"], quote["speaker"]["text"]) for quote in record["quotes"]]


def test_a_quotation_goes_to_its_speaker(sample):
    text = 'Tim Cook spoke on Monday. "We had a very good year," he said.'
    assert quoted(sample, text) == [("We had a very good year,", "Tim Cook")]
