import pytest

from newsgraph.core.records import Article

LEAD = "Tim Cook, the chief executive of Apple, spoke to investors on Monday.\n\n"


def quoted(graph, text, **options):
    return [(quote["text"], quote["speaker"]["text"]) for quote in graph.annotate(text, **options)["quotes"]]


@pytest.mark.parametrize(
    "text",
    [
        '"We had a very good year," Cook said.',
        '"We had a very good year," said Cook.',
        '"We had a very good year," he said.',
        "“We had a very good year,” Cook told reporters.",
        "'We had a very good year,' Cook said.",
        "‘We had a very good year,’ he added.",
        "“ We had a very good year, ” Cook said .",
        '" We had a very good year, " Cook said .',
        "``We had a very good year,'' Cook said.",
        '"We had a very good year," Cook beamed.',
        'Mr Cook told the BBC: "We had a very good year,"',
    ],
)
@pytest.mark.parametrize("effort", ["fast", "normal"])
def test_a_quotation_goes_to_its_speaker_however_it_is_written(sample, text, effort):
    ((words, speaker),) = quoted(sample, LEAD + text, effort=effort)
    assert (words, speaker.split()[-1]) == ("We had a very good year,", "Cook")


def test_a_quote_has_its_place_its_speakers_link_and_a_score(sample):
    text = '"We had a very good year," said Tim Cook, who runs Apple.'
    record = sample.annotate(text)
    (quote,), cook = record["quotes"], record["mentions"][0]
    assert text[quote["start"] : quote["end"]] == quote["text"] == "We had a very good year,"
    assert quote["speaker"] == {key: cook[key] for key in ("start", "end", "text", "entity")}
    assert cook["entity"]
    assert 0.9 < quote["score"] <= 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '"Sales are up," Cook said, "and they will keep on rising."',
            [("Sales are up,", "Cook"), ("and they will keep on rising.", "Cook")],
        ),
        (
            '"Sales are up," Cook said.\n\n"We expect them to keep on rising."',
            [("Sales are up,", "Cook"), ("We expect them to keep on rising.", "Cook")],
        ),
        (
            '"Sales are up in every country.\n\n"We expect them to keep on rising," said Bill Gates.',
            [("Sales are up in every country.", "Bill Gates"), ("We expect them to keep on rising,", "Bill Gates")],
        ),
        (
            "'The workers' wages won't rise in the '20s,' Cook said.",
            [("The workers' wages won't rise in the '20s,", "Cook")],
        ),
        (
            "\"They called it a 'miracle' and they were right,\" Cook said.",
            [("They called it a 'miracle' and they were right,", "Cook")],
        ),
        (
            'Sheryl Sandberg met Bill Gates on Tuesday. "He is wrong about all of this," she said.',
            [("He is wrong about all of this,", "Sheryl Sandberg")],
        ),
        (
            '"Nobody can match them on price," Bill Gates, a founder of Microsoft, said of Apple.',
            [("Nobody can match them on price,", "Bill Gates")],
        ),
        ('"Why would we stop now?" Bill Gates asked.', [("Why would we stop now?", "Bill Gates")]),
        (
            'Microsoft will close the plant in May. "We regret the loss of these jobs," the company said.',
            [("We regret the loss of these jobs,", "Microsoft")],
        ),
    ],
)
def test_split_running_and_nested_quotations(sample, text, expected):
    assert quoted(sample, LEAD + text) == expected


@pytest.mark.parametrize(
    "text",
    [
        '"We had a very good year," a spokesman said.',
        '"We had a very good year," a spokeswoman for Apple said. "It will be hard to do better."',
        '"He had a very good year," said one investor who knows Cook.',
        'A spokeswoman declined to give figures. "We had a very good year," she said.',
        'Cook said he had read "The Rise and Fall of American Growth" twice.',
        'Cook met Bill "Trey" Gates, and said the "cloud" was overrated.',
        'The 12" screen is smaller than the one that is 15" wide, Cook said.',
        '"This mark is never closed, Cook said.',
        '""',
    ],
)
def test_titles_terms_and_the_words_of_the_unnamed_are_no_quotes(sample, text):
    assert quoted(sample, LEAD + text) == []


@pytest.mark.parametrize("text", ['"We had a very good year," he said.', '"', "'Yes'", "."])
def test_a_text_without_names_has_none(sample, text):
    assert quoted(sample, text) == []


def test_other_languages_have_none(sample):
    assert (
        sample.annotate({"text": '"Wir hatten ein sehr gutes Jahr", sagte Tim Cook.', "language": "de"})["quotes"]
        is None
    )


def test_quotes_do_not_depend_on_the_batch(sample):
    texts = [LEAD + '"Sales are up in every country.', '"We expect them to keep on rising," he said.', "Cook said"]
    texts += ['"We had a very good year."', LEAD + '"We had a very good year," he said.']
    pipeline, articles = sample.pipeline(), [Article(text) for text in texts]
    together = pipeline.stage("quotes").predict(pipeline.linked(articles))
    assert together == [pipeline.stage("quotes").predict(pipeline.linked([each]))[0] for each in articles]
    assert list(map(len, together)) == [0, 0, 0, 0, 1]
