import pytest

from newsgraph.core.records import Article
from newsgraph.linking.coreference import UNRESOLVED
from newsgraph.text.articles import fields_of


def resolved(graph, *texts):
    batch = graph.pipeline().linked([Article(text) for text in texts])

    def written(first, last):
        return [
            fields_of(batch.articles)[text][start:end]
            for text, start, end in zip(*batch.locate(first, last), strict=True)
        ]

    names, found = written(batch.links.first, batch.links.last), batch.coreference
    meant = (None if link == UNRESOLVED else names[link] for link in found.link)
    return list(zip(written(found.first, found.last), meant, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tim Cook spoke with Bill Gates on Monday. He left early.", [("He", "Tim Cook")]),
        ("Mr. Tim Cook met Ms. Sheryl Sandberg. She thanked him.", [("She", "Sheryl Sandberg"), ("him", "Tim Cook")]),
        (
            "Microsoft fell behind Google. The software giant cut its prices.",
            [("The software giant", "Microsoft"), ("its", "Microsoft")],
        ),
        ("Shares of the software giant Microsoft rose, and so did IT spending.", []),
    ],
)
def test_pronouns_and_descriptions_find_their_name(sample, text, expected):
    assert resolved(sample, text) == expected


def test_nothing_refers_to_another_article(sample):
    assert resolved(sample, "Tim Cook spoke on Monday.", "He left early.") == [("He", None)]
