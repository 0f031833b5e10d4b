"""Read what people type into a search box, and write it as an FTS5 query in which their text is only text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from newsgraph.graph.search.fulltext import folded, may_be_tag, spaced
from newsgraph.queries.limits import BadSearch
from newsgraph.queries.search.inflections import forms_of

MAX_LENGTH, MAX_WORDS, MAX_DEPTH = 1000, 64, 8
MIN_STEM = 3  # letters before a *

_TOKEN = re.compile(r'\s*(?:(?P<sign>[()]|-(?=[^\s-])|title:(?=\S))|(?P<phrase>"[^"]*"\*?)|(?P<word>[^\s()"]+)|")')
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])+")  # with Latin and Indic marks
_QUOTES = str.maketrans("“”„«»", '"""""')
_OPERATORS = ("AND", "OR", "NOT")
_FIELDS = "{title text author}"
_PLAIN = re.compile(r"[^\W_][^\s()\"*:]*")
_JOINING = ("&", "of", "the", "for")  # words in small letters within a name
_MAX_NAME = 5  # words

NameTest = Callable[[str], bool]


class Query(NamedTuple):
    match: str
    negated: bool = False  # it stands for the articles that do not match, which FTS5 cannot say by itself
    sought: tuple[str, ...] = ()  # a regular expression for each phrase, to find it in a folded text
    pattern: str = ""  # one that says of a folded text what `match` says of an article

    @property
    def excludes(self) -> bool:
        return self.negated or ") NOT (" in self.match

    def matches(self, text: str) -> bool:
        return bool(re.match(self.pattern, folded(text), re.DOTALL)) != self.negated


def finder(query: Query | None) -> re.Pattern[str] | None:
    """Finds its words in a folded text, the longest first."""
    return re.compile("|".join(sorted(query.sought, key=len, reverse=True))) if query and query.sought else None


def words_of(text: str) -> list[str]:
    return _WORD.findall(spaced(text) or text)


def quoted(words: list[str]) -> str:
    return f'"{" ".join(words)}"'


def parse(text: str, is_name: NameTest = lambda _: False) -> Query | None:
    """None for a blank. NOT binds most closely, then AND, which a space also means, and then OR."""
    if len(text) > MAX_LENGTH:
        raise BadSearch(f"a search has at most {MAX_LENGTH:,} characters, not {len(text):,}")
    if not text.strip():
        return None
    if len(words_of(text)) > MAX_WORDS:
        raise BadSearch(f"a search has at most {MAX_WORDS} words")
    parser = _Parser(text.translate(_QUOTES), is_name)
    query = parser.either(_FIELDS, 0)
    if parser.tokens:
        raise BadSearch("the search has a ) without a (")
    return query


def all_of(queries: list[Query]) -> Query:
    wanted, unwanted = ([each for each in queries if each.negated == side] for side in (False, True))
    sought = tuple(phrase for each in queries for phrase in each.sought)
    if not wanted:
        match, pattern = " OR ".join(each.match for each in unwanted), "|".join(each.pattern for each in unwanted)
        return Query(f"({match})", True, sought, f"(?:{pattern})")
    match = f"({' AND '.join(each.match for each in wanted)})" + "".join(f" NOT {each.match}" for each in unwanted)
    pattern = "".join(f"(?{'!' if each.negated else '='}{each.pattern})" for each in queries)
    return Query(f"({match})", False, sought, pattern)


def _inverse(query: Query) -> Query:
    return query._replace(negated=not query.negated)


def _tokens(text: str) -> Iterator[str]:
    for token in _TOKEN.finditer(text):
        if not token.lastgroup:
            raise BadSearch('the search has a " that is not closed')
        if token.lastgroup != "word" or token["word"] == "&" or words_of(token[0]):
            yield token[token.lastgroup]


def _with_names(tokens: list[str], is_name: NameTest) -> Iterator[str]:
    """Each name as a phrase, the longest first."""
    while tokens:
        runs = (tokens[:length] for length in range(min(len(tokens), _MAX_NAME), 0, -1))
        name = next((run for run in runs if _may_be_name(run) and is_name(" ".join(run))), None)
        if name or tokens[0] != "&":
            yield quoted(name) if name else tokens[0]
        tokens = tokens[len(name) if name else 1 :]


def _may_be_name(run: list[str]) -> bool:
    """It was typed with capitals, or around an &."""
    words = [run[0], *(word for word in run[1:-1] if word not in _JOINING), run[-1]]
    plain = all(_PLAIN.fullmatch(word) and word not in _OPERATORS for word in words)
    return plain and (run[1:-1] == ["&"] or all(word[0].isupper() for word in words))


def _with_operators(tokens: list[str]) -> Iterator[str]:
    """ "and" and "or" join what stands on either side, in small letters too."""
    for before, token, after in zip(["(", *tokens], tokens, [*tokens[1:], ")"], strict=False):
        joins = before not in (*_OPERATORS, "and", "or", "(", "-", "title:") and after not in ("AND", "OR", ")")
        yield token.upper() if joins and token in ("and", "or") else token


class _Parser:
    def __init__(self, text: str, is_name: NameTest) -> None:
        self.tokens = [*_with_operators([*_with_names([*_tokens(text)], is_name)])][::-1]  # the next one last
        if not self.tokens:
            raise BadSearch("the search has no letter or digit to look for")
        self.last = ""

    def either(self, fields: str, depth: int) -> Query:
        options = [self._both(fields, depth)]
        while self._take("OR"):
            options.append(self._both(fields, depth))
        return options[0] if len(options) == 1 else _inverse(all_of(list(map(_inverse, options))))

    def _both(self, fields: str, depth: int) -> Query:
        parts = [self._one(fields, depth)]
        while self.tokens and self.tokens[-1] not in ("OR", ")"):
            self._take("AND")
            parts.append(self._one(fields, depth))
        return parts[0] if len(parts) == 1 else all_of(parts)

    def _one(self, fields: str, depth: int) -> Query:
        if depth > MAX_DEPTH:
            raise BadSearch(f"the search is nested more than {MAX_DEPTH} deep")
        if self._take("NOT") or self._take("-"):
            return _inverse(self._one(fields, depth + 1))._replace(sought=())
        if self._take("title:"):
            return self._one("title", depth + 1)
        if self._take("("):
            inner = self.either(fields, depth + 1)
            if not self._take(")"):
                raise BadSearch("the search has a ( that is not closed")
            return inner
        if not self.tokens or self.tokens[-1] in (*_OPERATORS, ")"):
            where = f"after {self.last}" if self.last else f"before {self.tokens[-1]}"
            raise BadSearch(f'the search needs a word {where}. To look for "and", "or" or "not", put it in quotes')
        self.last = self.tokens.pop()
        return phrase(self.last, fields) if self.last[0] == '"' else _word(self.last, fields)

    def _take(self, token: str) -> bool:
        if taken := self.tokens[-1:] == [token]:
            self.last = self.tokens.pop()
        return taken


def _word(written: str, fields: str) -> Query:
    if written.endswith("*") or len(forms := forms_of(folded(written))) == 1:
        return phrase(written, fields)
    return _any_of([[form] for form in forms], fields, r"\b", r"(?!\w)")


def phrase(written: str, fields: str) -> Query:
    words, open_ended = words_of(written), written.endswith("*")
    if not words:
        raise BadSearch(f"{written} has no letter or digit to look for")
    if "*" in written.rstrip("*"):
        raise BadSearch(f"{written}: a * can only end a word or follow a phrase")
    if open_ended and len(words[-1]) < MIN_STEM:
        raise BadSearch(f"{written}: a * needs {MIN_STEM} letters before it")
    before, after = ("", "") if spaced(written) else (r"\b", r"(?!\w)")
    spelled_out = [words_of(written.replace(" & ", " and "))] if " & " in written else []
    return _any_of([words, *spelled_out], fields, before, r"\w*" if open_ended else after, "*" * open_ended)


def _any_of(phrases: list[list[str]], fields: str, before: str, after: str, star: str = "") -> Query:
    """`before` and `after` are what a regular expression must find around one."""
    patterns = (r"[\W_]*".join(re.escape(folded(word)) for word in words) for words in phrases)
    sought, match = f"{before}(?:{'|'.join(patterns)}){after}", " OR ".join(quoted(words) + star for words in phrases)
    # To name the columns doubles the cost of ranking, and is needed only to keep the tags out.
    anywhere = fields == _FIELDS and not star and not any(all(map(may_be_tag, words)) for words in phrases)
    return Query(f"({match})" if anywhere else f"({fields}: ({match}))", False, (sought,), f".*?{sought}")
