import random
import textwrap
from itertools import pairwise

import pytest

from newsgraph.text.alphabet import characters, name_key
from newsgraph.text.tokens import tokenise


def tokens(text):
    found = tokenise([text]).tokens
    return [text[start:end] for start, end in zip(found.start, found.end, strict=True)]


def sentences(text):
    found = tokenise([text]).tokens
    starts = [*found.start[found.opens[:-1]], len(text)]
    return [text[start:end].strip() for start, end in pairwise(starts)]


def key(name):
    return name_key(characters(name), 0, len(name))


@pytest.mark.parametrize(
    "cut",
    [
        "Mr.| |O'Brien|’s| |U.S.|-|based| |firm",
        "Apple| |Inc.|,| |paid| |$|1,200.50|.",
        "see| |(|https://example.org/a?b=1|)|.",
        "Amazon.com| |at| |5| |p.m.",
        "#|Pray|For|NYC|2016| |#|kashmir|'s",
        "@Harry_Styles| |likes| |$AAPL|,| |not| |US|$|5",
        "Beyonce\u0301| |👍🏽|!!!",
        "北|京|是|。",
        "Microsoft| |<|MSFT.O|>| |(|7203.T|)| |NYSE|:|BRK.B| |$BRK.B",
        "Amazon.Com| |ASP.NET| |report.PDF",
        "Sens.| |Warren|,| |D|-|Mass.|,| |No.| |1| |vs.| |Maj.| |Roe",
        "Getty| |Images|The| |McDonald| |YouTube| |JPMorgan| |iPhone| |LinkedIn",
    ],
)
def test_tokens(cut):
    assert tokens(cut.replace("|", "")) == [piece for piece in cut.split("|") if piece != " "]


def test_sentences_end_at_stops_and_lines_but_not_at_abbreviations():
    assert sentences('A headline\nDr. Who met J. K. Rowling. "Why?" Nobody knew.') == [
        "A headline",
        "Dr. Who met J. K. Rowling.",
        '"Why?"',
        "Nobody knew.",
    ]


@pytest.mark.parametrize(
    "cut",
    [
        "said Ada Quill.|Bo Marsh left in 2019.|Korvane stayed.|Why?|The end.|I know.|JSOC does.",
        '"It is over," he said, "for good."|The rest left.|"We stay," said Bo.',
        "It is over.”|The rest left.|“We stay.”",
        "Amazon.Com, ASP.NET, .NET, J.P.Morgan, St.Louis and Mr.Smith",
        "See https://a.org/B.Html?Q=1, a.org/News.Today, Annual.Report.pdf or Ada.Quill@a.org",
        "WASHINGTON (Reuters) - |U.S. President Bo Marsh - Ada's friend - left.",
        "WASHINGTON/NEW YORK, Jan 5 (Reuters) - |Apple rose.",
        "NEW YORK—|Apple rose.",
        "LONDON--|The pound fell.",
        "BOSTON, Mass. — |The mayor left.",
        "Washington (CNN)|President Trump left.",
        "WASHINGTON (AP) _ |The Senate met.",
        "Two firms — Apple and Intel — rose.",
        "Mass. Gov. Baker and Reps. Lieu and Roe (D-Ill.) read Roe v. Wade, the No. 1 case.",
        "She went to Mass. |Bo said No. |Ada lives in Peoria, Ill. |Bo does not.",
        "He left the U.S. |The U.S. Senate heard Dr. He.",
        "Apple beats estimates as its sales rise\n|eBay falls after a weak holiday forecast\n|iPhone sales slow",
        "Apple beats estimates\n|Apple said on Monday that its sales rose by a tenth.",
        "We need:\n|apples\n|pears\n|- Angela\n|- Merkel",
        "Angela Merkel\tChancellor of Germany since the autumn\tBerlin\n|Bo Marsh\tFounder\tParis.",
        "A headline\n|The talks on Monday were led by Angela\nMerkel, who said that they would go on\nas needed.",
    ],
)
def test_sentences(cut):
    assert sentences(cut.replace("|", "")) == [piece.strip() for piece in cut.split("|")]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n    ", " \n"])
def test_wrapped_lines_are_one_sentence_though_each_starts_with_a_capital(end):
    lines = ["The talks that began in Berlin on Monday were led by Chancellor Angela", "Merkel of Germany."]
    assert len(sentences(end.join(lines))) == 1


@pytest.mark.parametrize("width", [30, 40, 60, 72, 76, 100])
def test_wrapping_changes_no_sentence(width):
    text = "Chancellor Angela Merkel met Barack Obama and Emmanuel Macron in New York on Monday. " * 6
    assert [" ".join(each.split()) for each in sentences(textwrap.fill(text, width))] == sentences(text)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_wrapped_lines_are_one_sentence(end):
    text = f"A speech by Barack{end}Obama was heard by{end}all{end}{end}Next"
    assert len(sentences(text)) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Wal-Mart", "WALMART"),
        ("U.S.", "us"),
        ("Beyoncé", "Beyonce\u0301"),
        ("Ørsted", "Orsted"),
        ("Straße", "Strasse"),
        ("Johnson & Johnson", "Johnson and Johnson"),
        ("Путин", "Putin"),
    ],
)
def test_keys_ignore_case_accents_punctuation_and_script(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(("one", "other"), [("Disney", "Disney+"), ("@jack", "Jack"), ("$CAT", "cat"), ("か", "が")])
def test_keys_keep_what_tells_names_apart(one, other):
    assert key(one) != key(other)


def test_any_text_is_cut_within_its_bounds_and_nothing_is_lost():
    chooser = random.Random(0)
    pieces = [*"aB7.'’#@$_:/-, \n\r\u0301\u200d😀北ا", "http://", "www.", "Inc", "'s"]
    texts = ["".join(chooser.choices(pieces, k=chooser.randrange(12))) for _ in range(5000)]
    batch = tokenise(texts)
    for number, text in enumerate(texts):
        own, origin = slice(*batch.first_token[number : number + 2]), batch.first_character[number]
        spans = zip(batch.tokens.start[own] - origin, batch.tokens.end[own] - origin, strict=True)
        cut = [text[start:end] for start, end in spans]
        assert "".join(cut) == "".join(text.split())
        assert cut == tokens(text)
