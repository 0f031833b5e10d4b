import random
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
