import pytest

from newsgraph.core.records import Article
from newsgraph.linking.coreference import UNRESOLVED
from newsgraph.text.articles import fields_of


def resolved(graph, *texts, clear=False):
    batch = graph.pipeline().linked([Article(text) for text in texts])

    def written(first, last):
        return [
            fields_of(batch.articles)[text][start:end]
            for text, start, end in zip(*batch.locate(first, last), strict=True)
        ]

    names, found = written(batch.links.first, batch.links.last), batch.coreference
    given = found.clear if clear else found.link != UNRESOLVED
    meant = (names[link] if is_given else None for link, is_given in zip(found.link, given, strict=True))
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


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Microsoft said it will cut 900 jobs.", "Microsoft"),
        ("Microsoft said on Monday that it had bought Nokia.", "Microsoft"),
        ("Microsoft and its founder Bill Gates declined to comment.", "Microsoft"),
        ("Microsoft Corp. (NASDAQ: MSFT) raised its dividend.", "Microsoft Corp."),
        ("Microsoft reported a loss on Monday. The company said sales fell.", "Microsoft"),
        ("Tim Cook runs Apple. He was born in Alabama.", "Tim Cook"),
        ("Sheryl Sandberg thanked Tim Cook on Monday. He was born in Alabama.", "Tim Cook"),
        ("Tim Cook thanked Sheryl Sandberg on Monday. She went to Harvard.", "Sheryl Sandberg"),
        ("In her speech, Sheryl Sandberg praised the staff.", "Sheryl Sandberg"),
        (
            "Gazprom bought the unit. Yukos claims the sale was meant to punish its founder Mikhail Khodorkovsky.",
            "Yukos",
        ),
    ],
)
def test_plain_cases_are_clear(sample, text, name):
    assert [meant for _, meant in resolved(sample, text, clear=True)] == [name]


@pytest.mark.parametrize(
    "text",
    [
        "Donald Trump hired a new aide in May. She went to American University.",
        "Tim Cook declined to comment. A spokesman said he had no figures yet.",
        "Microsoft said it was hard to see why sales fell.",
        "Microsoft released a new phone. It is made of glass.",
        "Microsoft opposed the plan, but the government kept its word.",
        "Microsoft and Google both fell on Monday. The company declined to comment.",
        "China said it would raise tariffs.",
    ],
)
def test_what_may_mean_something_else_is_not_clear(sample, text):
    assert [meant for _, meant in resolved(sample, text, clear=True)] == [None]


def test_a_pronoun_in_a_quotation_is_not_its_speaker(sample):
    text = 'Bill Gates retired on Monday. Tim Cook said: "He changed the world."'
    assert resolved(sample, text) == [("He", "Bill Gates")]


def test_nothing_refers_to_another_article(sample):
    assert resolved(sample, "Tim Cook spoke on Monday.", "He left early.") == [("He", None)]
