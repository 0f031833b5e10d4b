"""Tickers as exchanges, Reuters, Bloomberg and brokers write them."""

import re
from collections.abc import Iterator, Sequence

from newsgraph.ingest.entities.sheets.names import has_legal_form

_EXCHANGES = (
    "NASDAQ[A-Z]*|NYSE[A-Z]*|AMEX|OTC[A-Z]*|LSE|LON|AIM|TSXV?|TSE|TYO|ASX|HKEX|SEHK|HKG|XETRA|ETR|FRA|EPA|EURONEXT|SIX|"
    "SWX|NSE|BSE|KRX|SSE|SZSE|SGX|JSE|XNAS|XNYS|XLON|NSQ|NYQ"
)
# After a full stop, as Reuters and Yahoo have them. A, B and C are left out: BRK.B is a class of shares.
_SUFFIXES = (
    "O|OQ|N|K|P|PK|OB|US|TO|V|MX|SA|L|UK|I|IR|DE|F|PA|AS|BR|LS|MI|MC|S|SW|VX|VI|ST|OL|CO|HE|WA|IS|ME|MM|TA|J|JO|"
    "T|HK|SS|SZ|KS|KQ|TW|TWO|NS|BO|SI|KL|JK|BK|AX|NZ"
)
# After a space, as Bloomberg has them.
_MARKETS = (
    "US|UN|UW|UQ|CN|CT|MM|BZ|LN|ID|GR|GY|FP|NA|BB|PL|IM|SM|SQ|SW|SE|VX|AV|SS|NO|DC|FH|PW|IT|SJ|"
    "JP|JT|HK|CH|KS|TT|IN|IB|IS|SP|MK|IJ|TB|AU|AT|NZ"
)
_SYMBOL = r"[A-Z0-9][A-Z0-9&]{0,9}(?:[./-][A-C]|[a-c])?"
_MARKED = re.compile(
    rf"\$[A-Z][A-Z.-]{{0,9}}|(?i:{_EXCHANGES}) ?: ?{_SYMBOL}|(?![A-Z]\.[^NO]){_SYMBOL}\.(?:{_SUFFIXES})"
    rf"|{_SYMBOL}/? [A-Z]{{2}} (?i:equity)"
)
_WEB_NAME = re.compile(r"\w+\.(?:US|UK|CO|ME)")  # markets that are also the endings of companies' names
_BARE = re.compile(r"[A-Z]{1,5}(?:[./-][A-C])?")
_NONE = re.compile(
    r"^\W*(n\W?a|null|nan|tb[acd]|nyse|nasdaq)\W*$"
    r"|\b(n/a|none|unknown|private(ly)?|(un|de)?listed|not|pending|acquired|total|subsidiary)\b",
    re.I,
)
_BETWEEN = re.compile(r"[|,;\n]|\s(?:and|or|&)\s|/(?![A-Ca-c]\b|\s*$| [A-Z]{2}\b)")
_IGNORED = re.compile(r"(?<=\S)\s*(\([^)]*\)|\[[^]]*\])|https?://\S+")  # remarks, footnotes and links
_MARKET = re.compile(
    rf"(?<=\S)(?:\s+[A-Z]{{2}}\s+EQUITY|\s+EQUITY|[ :](?:{_MARKETS})|-US|[ :]+(?:{_EXCHANGES}))$", re.I
)
_EXCHANGE = re.compile(rf"^(?:[^:]+:|(?:{_EXCHANGES})\s)\s*", re.I)
_ON_EXCHANGE = re.compile(rf"(?:{_EXCHANGES}) ?:", re.I)
_SUFFIX = re.compile(rf"\.(?:{_SUFFIXES})$", re.I)
_CLASS = re.compile(r"[ /-]([A-Ca-c])\b(?![&-])|(?<=[A-Z]{2})([a-c])\b")
# Nine characters with a digit among them are a CUSIP, and twelve an ISIN.
_TICKER = re.compile(r"(?!(?=.*\d)\w{9})[A-Z0-9][A-Z0-9&.-]{0,11}")


def tickers_in(cell: str) -> Iterator[str]:
    """As aliases: "$AAPL" for AAPL.O, and "$BRK.B" for BRK/B US Equity."""
    for listing in _BETWEEN.split(_IGNORED.sub("", cell)):
        if _NONE.search(listing):
            continue
        listing = " ".join(listing.split()).strip("()<>*")
        # The market goes first, or AAPL:US would be the symbol US on the exchange AAPL.
        if not _ON_EXCHANGE.match(listing):
            listing = _MARKET.sub("", listing)
        symbols = _CLASS.sub(lambda found: f".{(found[1] or found[2]).upper()}", _EXCHANGE.sub("", listing)).split()
        if len(symbols) == 1 or all(symbol.isupper() or symbol[0] in "$0123456789" for symbol in symbols):
            plain = (_SUFFIX.sub("", symbol).lstrip("$").rstrip("./").upper() for symbol in symbols)
            yield from (f"${symbol}" for symbol in plain if _TICKER.fullmatch(symbol))


def is_marked(text: str) -> bool:
    """Whether it can be nothing but a ticker, wherever it stands."""
    return bool(_MARKED.fullmatch(text))


def tickers_in_name(name: str) -> Iterator[str]:
    """Of "Apple (NASDAQ: AAPL)", or of a name that is only a ticker. SHOP.US may well be a company's name."""
    if is_marked(last := name.removesuffix(")").rpartition("(")[2]) and not _WEB_NAME.fullmatch(name):
        yield from tickers_in(last)


def may_be_ticker(text: str) -> bool:
    return bool(_BARE.fullmatch(text) or _MARKED.fullmatch(text))


def are_tickers(rows: Sequence[tuple[str, str]]) -> bool:
    """Of (code, name) pairs under no header that tells. Codes of countries, currencies and jobs look much the same."""
    rows = [(re.split("[|,;]", code)[0].strip(), name) for code, name in rows if code and not _NONE.search(code)]
    rows = [(code, name) for code, name in rows if code.strip("-–—")]
    if not rows or not all(may_be_ticker(code) for code, _ in rows):
        return False
    alike = sum(code[0] == name.upper().removeprefix("THE ")[:1] for code, name in rows)
    signs = (
        alike >= len(rows) / 2,
        any(len(code) > 3 for code, _ in rows) and len({code for code, _ in rows}) > len(rows) / 2,
        any(has_legal_form(name) for _, name in rows),
    )
    return sum(signs) >= 2 or any(is_marked(code) for code, _ in rows)
