import csv
import logging

import openpyxl
import pytest

from newsgraph.ingest.entities.sheets.tickers import tickers_in
from newsgraph.ingest.watchlist import read_watchlist
from newsgraph.io.sources import Source
from tests.ingest.helpers import names

ORG = "organization"
INDEX = """Symbol,Security,GICS Sector,Headquarters Location,Date added,CIK
MMM,3M,Industrials,"Saint Paul, Minnesota",1957-03-04,66740
BRK.B,Berkshire Hathaway,Financials,"Omaha, Nebraska",2010-02-16,1067983
DIS,Walt Disney Company (The),Communication Services,"Burbank, California",1976-06-30,1744489
"""
CLIENTS = """Client list,,,,
Updated,March 2024,,,
,,,,
Client,Account lead,Also known as,Keywords,Stock ticker(s)
Alphabet Inc.,Ada,"Google, YouTube","search engine, Waymo","GOOGL, GOOG"
Goldman Sachs,Bo,"Goldman, Sachs & Co., Goldman",,NYSE: GS
Lumora Health,Ada,n/a,,Private
"""
PORTFOLIO = """Account,X-1234,,,
,,,,
Symbol,Description,Quantity,Market Value,Type
AAPL US Equity,APPLE INC,10,"$1,900.00",Common Stock
7203.T,TOYOTA MOTOR CORP,5,$90.00,Equity
,Cash & Cash Investments,,$5.00,
,Subtotal,,"$1,995.00",
Account Total,,,"$1,995.00",
"""


def loaded(graph):
    pages = map(graph.entity, names(graph))
    return {page["name"]: (page["type"], *sorted(page["aliases"])) for page in pages}


@pytest.fixture
def read(graph, file, caplog):
    """Loads a sheet without a reject, and returns each name's type and aliases."""
    caplog.set_level(logging.INFO, "newsgraph")

    def load(content, **options):
        assert graph.load(file("w.csv", content), **options).causes == []
        return loaded(graph)

    return load


@pytest.mark.parametrize("workbook", [False, True], ids=["csv", "xlsx"])
@pytest.mark.parametrize(
    ("content", "expected", "said"),
    [
        (
            INDEX,
            {"3M": (ORG, "$MMM"), "Berkshire Hathaway": (ORG, "$BRK.B"), "Walt Disney Company (The)": (ORG, "$DIS")},
            "name from 'Security'; id from the name; type taken to be organization; ticker from 'Symbol'; "
            "kept as properties: 'GICS Sector', 'Headquarters Location', 'Date added', 'CIK'",
        ),
        (
            CLIENTS,
            {
                "Alphabet Inc.": (ORG, "$GOOG", "$GOOGL", "Google", "Waymo", "YouTube"),
                "Goldman Sachs": (ORG, "$GS", "Goldman", "Goldman, Sachs & Co."),
                "Lumora Health": (None,),
            },
            "header in line 4; name from 'Client'; id from the name; "
            "type taken to be organization where there is a ticker; ticker from 'Stock ticker(s)'; "
            "aliases from 'Also known as', parted at commas; aliases from 'Keywords', parted at commas; "
            "kept as properties: 'Account lead'",
        ),
        (
            PORTFOLIO,
            {"APPLE INC": (ORG, "$AAPL"), "TOYOTA MOTOR CORP": (ORG, "$7203")},
            "header in line 3; name from 'Description'; id from the name; "
            "type from 'Type', else organization where there is a ticker; ticker from 'Symbol'; "
            "kept as properties: 'Quantity', 'Market Value'",
        ),
        (
            "Microsoft Corporation,MSFT",
            {"Microsoft Corporation": (ORG, "$MSFT")},
            "no header, so 'Microsoft Corporation' is the first name; id from the name; "
            "type taken to be organization where there is a ticker; ticker from column 2",
        ),
    ],
    ids=["index", "clients", "portfolio", "headerless"],
)
def test_an_analysts_sheet_and_what_is_said_of_it(graph, file, caplog, workbook, content, expected, said):
    caplog.set_level(logging.INFO, "newsgraph")
    path = file("w", content)
    if workbook:
        book = openpyxl.Workbook()
        for row in csv.reader(content.splitlines()):
            book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        book.save(path)
    assert graph.load(path).causes == []
    assert loaded(graph) == expected
    assert [message.partition(": ")[2] for message in caplog.messages] == [said]
    assert graph.load(path).unchanged == len(expected)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (" COMPANY-NAME: ,R.I.C.\nZyntrel,ZYN.O", (ORG, "$ZYN")),
        ("Organisation / Firm;A.K.A.;Alias 2\nZyntrel;Zyn;Zyntrel Labs", (ORG, "Zyn", "Zyntrel Labs")),
        ("Our watch list\nCompanies\nZyntrel", (ORG,)),
        ("Client,Issuer,Bloomberg\nAda,Zyntrel,ZYN LN Equity", (ORG, "$ZYN")),
        ("Client,Acme\nCompany,Ticker,Sector\nZyntrel,zyn,Content", (ORG, "$ZYN")),
        ("Company,Sector\nZyntrel,Content", (ORG,)),
        ("Company,Type\nZyntrel,Prospect", (ORG,)),
        ("Company,Type\nZyntrel,Brand", ("product",)),
        ("Entity,Category\nZyntrel,Person", ("person",)),
        ("Entity,Category\nZyntrel,Retail", (None,)),
        ("Brand,Company,Ticker\nZyntrel,Orbix,ORB", ("product",)),
        ("Person,Company,Ticker\nZyntrel,Orbix,ORB", ("person",)),
        ("Company,Name,Symbol\nOrbix,Zyntrel,ORB", (None,)),
        ("Full name,Company\nZyntrel,Orbix", (None,)),
        ("Name,Symbol\nZyntrel,Zy", (None,)),
        ("name,type,ticker\nZyntrel,coin,ZYN", ("other", "$ZYN")),
        ("id,name\nZYNT,Zyntrel", (ORG, "$ZYNT")),
        ("ID,Company\nORB.L,Zyntrel", (ORG, "$ORB")),
        ("id,name\nZY,Zyntrel", (None,)),
        ("id,name,type\nZYNT,Zyntrel,city", ("location",)),
        ("name,aliases\nZyntrel,ZYN.O", (None, "$ZYN", "ZYN.O")),
        ([{"company": "Zyntrel", "symbol": 7203, "aka": ["A, B"], "keywords": {"a": 1}}], (ORG, "$7203", "A, B")),
    ],
)
def test_headers(read, content, expected):
    assert read(content) == {"Zyntrel": expected}


def test_a_template_that_is_not_filled_in_yet(read):
    assert read(INDEX.splitlines()[0]) == {}


def test_first_and_last_names_beside_an_employer(read):
    assert read("First Name,Last Name,Company\nAda,Quill,Zyntrel\n") == {"Ada Quill": ("person",)}


def test_a_column_of_symbols_as_the_id(graph, read):
    assert read(INDEX, columns={"id": "Symbol"})["3M"] == (ORG, "$MMM")
    assert names(graph)["MMM"] == "3M"


def test_ids_are_those_that_were_made_when_the_header_had_to_be_named(graph, read, caplog):
    read("Company,Symbol,City\nZyntrel,ZYN,Oslo\nOrbix,,Rome\nOrbix,,Lima\n")
    assert sorted(names(graph)) == ["orbix-20a0eb4322", "orbix-67bc8af72c", "zyntrel-ddfe972eaa"]
    assert "rows that share a name, such as 'Orbix', are separate entities" in caplog.text


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Apple\nTesla, Inc.\n\nBank of America\n", {"Apple": (None,), "Tesla, Inc.": (None,), "Bank of America": (None,)}),
        ("Apple, Inc.,AAPL\nStripe\nIBM,IBM\n", {"Apple, Inc.": (ORG, "$AAPL"), "Stripe": (None,), "IBM": (ORG, "$IBM")}),
        ("AAPL\tApple\tCompany\nF\tFord\tCompany\n", {"Apple": (ORG, "$AAPL"), "Ford": (ORG, "$F")}),
        ("Apple, Inc.;aapl", {"Apple, Inc.": (ORG, "$AAPL")}),
        ("Toyota,7203.T", {"Toyota": (ORG, "$7203")}),
        ("Apple (NASDAQ: AAPL)", {"Apple (NASDAQ: AAPL)": (ORG, "$AAPL")}),
        ("Company,Ticker\nApple, Inc.,AAPL", {"Apple, Inc.": (ORG, "$AAPL")}),
    ],
)  # fmt: skip
def test_lines_as_they_are_typed(read, content, expected):
    assert read(content) == expected


@pytest.mark.parametrize(
    "content",
    [
        "Tim Cook,CEO\nAmy Hood,CFO\n",
        "Apple Inc.,US\nSony Corp,JP\n",
        "Acme,Company\nAda,Person\n",
        "Acme,Company\n",
        "acme,Acme Inc\nbolt,Bolt\n",
        "Stocks to watch in 2025\nApple\nTesla\n",
        "Symbol\nAAPL\nMSFT\n",
        "Shares fell on Monday after the news.\n",
        "source,target,company\na,b,Acme\n",
        "Person,Relation,Company\nAda,CEO of,Acme\n",
        "Headline,Company\nShares fall,Acme\n",
    ],
)
def test_what_is_not_plainly_a_sheet_of_entities_is_refused_with_the_remedy(graph, file, content):
    assert "add one above its first row" in graph.load(file("w.csv", content)).causes[0]
    assert names(graph) == {}


def test_other_tables_and_notes_are_not_taken_for_entities(graph, file, caplog):
    caplog.set_level(logging.INFO, "newsgraph")
    file("in/aliases.csv", 'id,alias,company\n1,"Zyn, Oslo",Zyntrel\n')
    file("in/articles.csv", "id,company,text\n1,Zyntrel,It grew.\n")
    file("in/edges.csv", "source,type,target,company\n1,ACQUIRED,2,Zyntrel\n")
    file("in/todo.txt", "Call Ada\n")
    report = graph.load("in")
    assert (report.entities, report.aliases, report.edges, report.rejected) == (0, 1, 1, 2)
    assert "table of articles" in report.causes[0]
    assert "columns={'name': 'company'}" in caplog.text


def test_the_rejects_of_a_sheet_without_a_header_get_one(graph, file):
    report = graph.load(file("w.csv", "Apple,AAPL\nTesla,TSLA\nIntel,INTC\nAdobe,ADBE\n,MSFT\n"))
    assert "line 5: name is empty" in report.causes[0]
    assert (report.rejects / "w.csv").read_text() == "name,ticker\n,MSFT\n"


@pytest.mark.parametrize(
    ("name", "cell", "aliases"),
    [
        ("Alphabet", "Google, YouTube,Waymo, and DeepMind", "Google|YouTube|Waymo|DeepMind"),
        ("Alphabet", "Google\nYouTube\r\nWaymo", "Google|YouTube|Waymo"),
        ("Alphabet", "Google; Brin, Page", "Google|Brin, Page"),
        ("Alphabet", "['Google', 'Brin, Page']", "Google|Brin, Page"),
        ("Alphabet", '["Google", "Brin, Page"]', "Google|Brin, Page"),
        ("Alphabet", '"Brin, Page", Google (search, ads)', "Brin, Page|Google (search, ads)"),
        ("Apple", "Apple, Inc., Apple Computer Co., Ltd., AAPL", "Apple, Inc.|Apple Computer Co., Ltd.|AAPL"),
        ("MLK", "Martin Luther King, Jr., Dr. King", "Martin Luther King, Jr.|Dr. King"),
        ("District of Columbia", "Washington, D.C., Washington, DC", "Washington, D.C.|Washington, DC"),
        ("United States", "America, U.S., USA", "America|U.S.|USA"),
        ("Merck", "Keytruda, Merck & Co., MSD", "Keytruda|Merck & Co.|MSD"),
        ("P&G", "Pampers, Procter & Gamble", "Pampers|Procter & Gamble"),
        ("Skadden, Arps, Slate LLP", "Skadden, Arps, SASMF", "Skadden, Arps|SASMF"),
        ("Tim Cook", "Cook, Tim", "Cook, Tim"),
        ("Thousand", "1,000 Trades, AT&amp;T, McDonald's, Wendy's", "1,000 Trades|AT&amp;T|McDonald's|Wendy's"),
    ],
)
def test_a_cell_of_aliases(read, name, cell, aliases):
    quoted = cell.replace('"', '""')
    assert read(f'name,aliases\n"{name}","{quoted}"\n') == {name: (None, *sorted(aliases.split("|")))}


@pytest.mark.parametrize("mark", "|;")
def test_a_later_row_shows_that_commas_part_nothing(graph, file, mark):
    rows = ['1,Paris,"Paris, Texas"', *(f"n{n},Name {n}," for n in range(300)), f"2,Zyntrel,Zyn{mark}ZT"]
    graph.load(file("w.csv", "\n".join(["id,name,aliases", *rows])))
    assert [sorted(graph.entity(id)["aliases"]) for id in "12"] == [["Paris, Texas"], ["ZT", "Zyn"]]


def test_a_location_keeps_its_qualifier(read):
    assert read('name,type,aliases\nPortland,city,"Portland, Oregon, PDX"') == {
        "Portland": ("location", "PDX", "Portland, Oregon")
    }


@pytest.mark.parametrize(
    ("cells", "tickers"),
    [
        ("AAPL|$AAPL|aapl|AAPL.O|aapl.oq|<AAPL.O>|NASDAQ:AAPL|Nasdaq: AAPL|NasdaqGS:AAPL|NASDAQ AAPL", "$AAPL"),
        ("AAPL US Equity|aapl us equity|AAPL UW|AAPL:US|AAPL-US|AAPL:NASDAQ|AAPL (Nasdaq)|AAPL[3]|AAPL**", "$AAPL"),
        ("BRK.B|BRK-B|BRK/B|BRK B|brk.b|BRKb.N|BRK/B US Equity|NYSE: BRK.B", "$BRK.B"),
        ("BP.L|BP.|BP/ LN Equity|LON:BP", "$BP"),
        ("7203.T|7203|7203 JP Equity|TYO: 7203", "$7203"),
        ("GOOG, GOOGL|GOOG/GOOGL|GOOG GOOGL|GOOG and GOOGL|GOOG.O; NASDAQ:GOOGL|GOOG\nGOOGL|GOOG / GOOGL", "$GOOG $GOOGL"),
        ("NA.TO|TSX:NA", "$NA"),
        ("ASX|ASX:ASX|ASX.AX", "$ASX"),
        ("T|T.N|NYSE:T", "$T"),
        ("N/A|#N/A|NA|-|Private|NOT LISTED|TBD|Owned by Mars|US0378331005|https://example.org/quote/AAPL", ""),
    ],
)  # fmt: skip
def test_tickers(cells, tickers):
    assert {cell: " ".join(tickers_in(cell)) for cell in cells.split("|")} == dict.fromkeys(cells.split("|"), tickers)


def test_a_load_of_many_sheets_describes_only_the_first(graph, file, caplog):
    caplog.set_level(logging.INFO, "newsgraph")
    for n in range(30):
        file(f"in/{n}.csv", f"Company\nZyntrel {n}\n")
    assert graph.load("in").entities == 30
    assert len(caplog.messages) == 21
    assert caplog.messages[-1].startswith("Further sheets are not described")


@pytest.mark.parametrize(
    "content",
    ["Ticker,Company\nAAPL,Apple, Inc.\nF,Ford\n", "Apple, Inc.,AAPL\nFord,F\n", "Apple, Inc.\nFord\n"],
)
def test_a_digest_takes_the_same_sheets(file, content):
    assert list(read_watchlist(Source(file("w.csv", content)))) == ["Apple, Inc.", "Ford"]


@pytest.mark.parametrize(
    ("name", "aliases"), [("SHOP.US", []), ("Shopify (SHOP.US)", ["$SHOP"]), ("AAPL.O", ["$AAPL"])]
)
def test_a_name_that_reads_as_a_web_address_is_no_ticker(graph, file, name, aliases):
    graph.load(file("firms.csv", f"id,name\nf,{name}\n"))
    assert graph.entity("f")["aliases"] == aliases
