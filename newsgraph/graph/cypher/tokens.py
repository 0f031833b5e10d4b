"""Split Cypher into tokens, so that a word in a string or a comment is never taken for a keyword.

Text that the two back ends might split differently is refused.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from newsgraph.core.errors import BadInput

_TOKEN = re.compile(
    r"""(?P<gap>[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)
    |(?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    |(?P<quoted>(?:`[^`\\]*`)++)
    |(?P<parameter>\$\w+)
    |(?P<number>0x[0-9a-fA-F]++(?!\w)|0o[0-7]++(?!\w)|[0-9]++(?:\.[0-9]+|\.(?!\.))?+(?:[eE][+-]?[0-9]+)?+(?!\w))
    |(?P<word>[^\W\d]\w*)
    |(?P<sign>\.\.|/(?!\*)|[-+*%^=<>!~|&.,:;()\[\]{}])""",
    re.VERBOSE | re.DOTALL,
)
# Neo4j expands these before it looks for the end of a string, and kglite after.
_ESCAPED_DELIMITER = re.compile(r"\\u+00(?:22|27|5c)", re.IGNORECASE)
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Token(NamedTuple):
    kind: str
    text: str
    gap: str = ""  # the white space before it, with its comments blanked
    keyword: str = ""  # in capitals, for a word that stands where a keyword may


def tokenise(query: str) -> list[Token]:
    tokens, at, gap = [], 0, ""
    while at < len(query):
        match = _TOKEN.match(query, at)
        if not match or "\0" in match[0]:
            problem = "a string, name or comment is not closed" if query[at] in "'\"`/" else "this is not Cypher"
            raise BadInput(f"{problem}, at {query[at : at + 30]!r}")
        at = match.end()
        if match.lastgroup == "gap":
            gap += re.sub(r"[^\n]", " ", match[0])
        elif escape := _ESCAPED_DELIMITER.search(match[0]):
            raise BadInput(f"write the quote or backslash {escape[0]} as \\', \\\" or \\\\, or pass it in a parameter")
        else:
            tokens.append(Token(str(match.lastgroup), match[0], gap))
            gap = ""
    return [token._replace(keyword=_keyword(tokens, at)) for at, token in enumerate(tokens)]


def _keyword(tokens: list[Token], at: int) -> str:
    """Not a property (n.set), a label (n:Set) or a map's key ({set: 1})."""
    named = text_at(tokens, at - 1) in (".", ":") or text_at(tokens, at + 1) == ":"
    return "" if named or tokens[at].kind != "word" else tokens[at].text.upper()


def text_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def function_at(tokens: Sequence[Token], bracket: int) -> str:
    """The name that stands before a bracket, with its namespace. It may be a keyword, or nothing."""
    start = bracket - 1
    if start < 0 or tokens[start].kind not in ("word", "quoted"):
        return ""
    while start >= 2 and tokens[start - 1].text == ".":
        start -= 2
    return "".join(token.text for token in tokens[start:bracket]).replace("`", "")


def spelled(tokens: Iterable[Token]) -> str:
    return "".join(token.gap + token.text for token in tokens)


def on_level(tokens: Sequence[Token], start: int = 0) -> Iterator[int]:
    """The positions from `start` that are inside no further bracket, up to the one that closes this level."""
    depth = 0
    for at in range(start, len(tokens)):
        step = _NESTING.get(tokens[at].text, 0)
        if depth == 0:
            yield at
        depth += step
        if depth < 0:
            return


def closing(tokens: Sequence[Token], opening: int) -> int:
    return max(on_level(tokens, opening + 1), default=opening)


def pattern_end(tokens: Sequence[Token], opening: int) -> tuple[int, int]:
    """The last bracket of the pattern that starts there, and the number of its hops."""
    end, hops = closing(tokens, opening), 0
    while True:
        at, dashes = end + 1, 0
        while (text := text_at(tokens, at)) in ("<", "-", ">", "["):
            at, dashes = (closing(tokens, at) if text == "[" else at) + 1, dashes + (text == "-")
        if dashes != 2 or text != "(" or tokens[min(at + 1, len(tokens) - 1)].kind == "number":
            return end, hops
        end, hops = closing(tokens, at), hops + 1
