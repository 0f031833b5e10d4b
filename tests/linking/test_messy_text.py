from contextlib import closing

import pytest

import newsgraph
from newsgraph.graph.index.current import current_index, last_index
from newsgraph.linking.gazetteer.matches import find_matches
from newsgraph.text.alphabet import characters, name_key
from newsgraph.text.tokens import CAPITALISED, tokenise

DECLINED = {
    "Νίκος Παπαδάκης": ["Νίκο Παπαδάκη", "Νίκου Παπαδάκη"],
    "Αθήνα": ["Αθήνας"],
    "Helsinki": ["Helsingissä", "Helsingin", "Helsinkiin"],
    "Turku": ["Turussa"],
    "Niinistö": ["Niinistön"],
    "Virtanen": ["Virtasen", "Virtaselle"],
    "Владимир Путин": ["Владимира Путина", "Владимиром Путиным"],
    "Россия": ["России", "Россию"],
    "Donald Tusk": ["Donaldem Tuskiem", "Donalda Tuska"],
    "Warszawa": ["Warszawie", "Warszawę"],
    "Praha": ["Praze"],
    "Angela Merkel": ["Angela Merkels"],
    "Ankara": ["Ankara'da", "Ankara’nın"],
    "Debrecen": ["Debrecenben"],
    "Vilnius": ["Vilniuje"],
}
COMPANIES = {
    "Microsoft Corporation": "$MSFT",
    "Berkshire Hathaway": "$BRK.B",
    "C3.ai": "$AI",
    "Ford": "$F",
    "Fabrinet": "$FN",
    "Zyntrel": "ZYNT",
}
OTHERS = ["Nokia", "York Apple", "Kevin Reuters", "AP Photo", "Photo Evan", "AC/DC"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("messy")
    names = dict.fromkeys([*DECLINED, *OTHERS], "") | COMPANIES
    rows = [f"e{at},{name},organization,{alias}\n" for at, (name, alias) in enumerate(names.items())]
    (folder / "entities.csv").write_text("".join(["id,name,type,aliases\n", *rows]), "utf-8")
    with newsgraph.open(folder / "db") as graph:
        graph.load(folder / "entities.csv")
        with closing(current_index(graph.store)):
            yield last_index(graph.store)[0]


def key(name):
    return name_key(characters(name), 0, len(name))


def matches(index, text, inflecting=False, only_tickers=False):
    texts = tokenise([text])
    found = find_matches(index, texts, texts.words.case >= CAPITALISED, inflecting)
    spans = zip(texts.tokens.start[found.first], texts.tokens.end[found.last - 1], found.key, found.ticker, strict=True)
    return {text[start:end]: name for start, end, name, ticker in spans if ticker or not only_tickers}


@pytest.mark.parametrize(("name", "form"), [(name, form) for name, forms in DECLINED.items() for form in forms])
def test_declined_names_match_but_not_in_english(index, name, form):
    assert matches(index, f"ja {form} ja", inflecting=True) == {form: key(name)}
    assert not matches(index, f"ja {form} ja")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nokia:n tulos", ["Nokia"]),
        ("said Angela\nMerkel in Berlin to\nthe press", ["Angela\nMerkel"]),
        ("said Angela.Merkel left", []),
        ("in NEW YORK—Apple rose", []),
        ("in New York - Apple rose", []),
        ("by Kevin/Reuters or Kevin (Reuters)", []),
        ("(AP Photo/Evan Vucci)", ["AP Photo"]),
        ("songs by AC/DC", ["AC/DC"]),
    ],
)
@pytest.mark.parametrize("inflecting", [False, True])
def test_matches_cross_wrapped_lines_but_not_stops_dashes_slashes_or_brackets(index, text, expected, inflecting):
    assert list(matches(index, text, inflecting)) == expected


@pytest.mark.parametrize(
    ("text", "written", "name"),
    [
        ("It <MSFT.O> rose", "MSFT.O", "$MSFT"),
        ("It (MSFT.O) rose", "MSFT.O", "$MSFT"),
        ("It (NASDAQ:MSFT) rose", "MSFT", "$MSFT"),
        ("It ( NASDAQ: MSFT ) rose", "MSFT", "$MSFT"),
        ("It (OTCQX: MSFT) rose", "MSFT", "$MSFT"),
        ("NYSE:BRK.B rose", "BRK.B", "$BRK.B"),
        ("It (NYSE American: F) rose", "F", "$F"),
        ("It (F.N) rose", "F.N", "$F"),
        ("Microsoft (MSFT) rose", "MSFT", "$MSFT"),
        ("Microsoft Corp.'s (MSFT) shares", "MSFT", "$MSFT"),
        ("ZYNT.O rose", "ZYNT.O", "ZYNT"),
    ],
)
def test_tickers(index, text, written, name):
    assert matches(index, text, only_tickers=True) == {written: key(name)}


@pytest.mark.parametrize("text", ["Artificial Intelligence (AI)", "Ford (F)", "NYSE Chief: AI is here", "MSFT rose"])
def test_other_capitals_are_not_tickers(index, text):
    assert not matches(index, text, only_tickers=True)
