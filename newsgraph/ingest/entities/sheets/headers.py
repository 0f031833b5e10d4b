"""What the headers that people type stand for."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from newsgraph.core.records import EntityType
from newsgraph.ingest.articles.fields import holds_articles


def _headers(listed: str) -> frozenset[str]:
    """Each also in the plural."""
    words = listed.split()
    return frozenset([*words, *(re.sub("y$", "ie", word) + ("es" if word[-1] == "s" else "s") for word in words)])


def _names(listed: str) -> frozenset[str]:
    """Each also as in "Company name" and "Name of company"."""
    return _headers(" ".join(f"{word} {word}name nameof{word}" for word in listed.split()))


EMPLOYERS = _names("company organization organisation org firm employer corporation")
_TYPED: dict[EntityType, frozenset[str]] = {
    "organization": EMPLOYERS | _names("issuer security business institution constituent startup portfoliocompany"),
    "person": _names("person people individual executive politician spokesperson contact"),
    "product": _names("brand product"),
}
_FIRST_NAMES, _LAST_NAMES = _headers("firstname givenname forename"), _headers("lastname surname familyname")
_NAMES = _names("entity").union(_headers("name fullname displayname"), *_TYPED.values())
# These name the rows only where no other header does: a portfolio has a Client beside its Security.
_LESSER_NAMES = _names(
    "client customer competitor holding stock investment instrument fund supplier vendor"
) | _headers("legalname officialname shortname longname securitydescription watchlist")
TICKERS = _headers(
    "ticker tickersymbol tickercode stocksymbol stockticker stockcode tradingsymbol companyticker exchangeticker "
    "ric riccode reuters reuterscode reutersric reutersticker bloomberg bloombergticker bloombergcode bbg bbgticker "
    "yahooticker yahoosymbol tidm asxcode cashtag"
)
SYMBOLS = _headers("symbol")  # of elements and currencies too
ALIASES = _headers(
    "alias aka alsoknownas knownas othername alternatename alternativename altname nickname synonym variant "
    "namevariant namevariation shortname longname commonname legalname officialname formername previousname formerly "
    "formerlyknownas tradingname tradingas dba abbreviation acronym"
)
KEYWORDS = _headers("keyword searchterm")
TYPES = _headers("type entitytype kind category")
_OF_OTHER_TABLES = _headers("headline relation relationship predicate")
_KNOWN = _NAMES | _LESSER_NAMES | TICKERS | SYMBOLS | ALIASES | KEYWORDS | TYPES | {"id", "description"}


@lru_cache(4096)
def plain(header: str) -> str:
    """Its letters, without a remark or a second wording: "Ticker(s)", "Alias 2", "Company / Organisation"."""
    header = re.sub(r"[(\[].*|(?<=\w\w)[\s_]*/.*", "", unicodedata.normalize("NFKC", header), flags=re.S)
    return re.sub(r"[\W\d_]", "", header.lower())


def is_known(header: str) -> bool:
    return plain(header) in _KNOWN or holds_articles([header.lower()])


def type_of(header: str) -> EntityType | None:
    """What the rows are, if this header of their names says so."""
    if plain(header) in _FIRST_NAMES:
        return "person"
    return next((type for type, headers in _TYPED.items() if plain(header) in headers), None)


def name_columns(columns: Collection[str]) -> list[str]:
    """The column of names, or those of first and last names, of a table that has none called `name`.

    Of several, the first is what the rows are about. Tables of articles and of edges name companies too, and have none.
    """
    headers = {plain(column): column for column in reversed(list(columns))}
    dated_links = {"title", "url", "date"} <= headers.keys()
    if holds_articles(columns) or dated_links or {"source", "target"} <= headers.keys():
        return []
    if "name" in headers:
        return [headers["name"]]
    if not _OF_OTHER_TABLES.isdisjoint(headers) and _LESSER_NAMES.isdisjoint(headers):
        return []
    last = [column for column in columns if plain(column) in _LAST_NAMES]
    for column in columns:
        if plain(column) in _FIRST_NAMES and last:
            return [column, last[0]]
        if plain(column) in _NAMES:
            return [column]
    # A broker calls a holding's name its description.
    described = ["description"] if "description" in columns and not (TICKERS | SYMBOLS).isdisjoint(headers) else []
    return (described or [column for column in columns if plain(column) in _LESSER_NAMES])[:1]


def likelihood(columns: Collection[str]) -> float:
    """That a line with these cells is the header: under 1, and the higher the more of them are known."""
    if not (names := name_columns(columns)):
        return 0
    return 1 - 1 / (2 + sum(map(is_known, columns)) + (plain(names[0]) in _NAMES))
