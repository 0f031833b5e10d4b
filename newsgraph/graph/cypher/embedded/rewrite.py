"""Rewrite the few things in a query that kglite would answer otherwise than Neo4j."""

from newsgraph.core.errors import BadInput
from newsgraph.graph.cypher.embedded.keys import PREFIX, RESERVED, stored_key
from newsgraph.graph.cypher.tokens import Token, closing, function_at, on_level, pattern_end, spelled, text_at
from newsgraph.graph.projection.kinds import KINDS

NOT_A_NUMBER = f"{PREFIX}text:"  # stands before the text in the error that a sum of it raises

_BEFORE_A_VALUE = {"IN", "RETURN", "WITH", "UNWIND", "WHERE", "AND", "OR", "XOR", "NOT", "CASE", "WHEN", "THEN", "ELSE"}
_BEFORE_A_VALUE |= {"DISTINCT", "BY", "FILTER", "MATCH"}
_OF_NUMBERS = {"sum", "avg", "stdev"}
_NUMBERS = {name for kind in KINDS for name, each in kind.properties.items() if each.type in (int, float)}
_ANY_LENGTH = 1_000_000  # hops. Without a bound of its own, a pattern would stop at ten

# Templates, in which {} stands for an expression.
_X, _GIVEN, _STORED = f"{PREFIX}x", list(RESERVED), list(map(stored_key, RESERVED))
_AS_STORED_KEY = f"head([{_X} IN [{{}}] | CASE WHEN {_X} IN {_GIVEN} THEN '{PREFIX}' + {_X} ELSE {_X} END])"
_AS_GIVEN_KEYS = f"""([{_X} IN {{}} WHERE NOT {_X} IN {_GIVEN} |
    CASE WHEN {_X} IN {_STORED} THEN substring({_X}, {len(PREFIX)}) ELSE {_X} END])"""
_UNLESS_TEXT = f"""head([{_X} IN [{{}}] |
    CASE WHEN {_X} IS :: STRING NOT NULL THEN date('{NOT_A_NUMBER}' + {_X}) ELSE {_X} END])"""


def rewritten(tokens: list[Token]) -> str:
    edited = _Edited(tokens)
    for at, token in enumerate(tokens):
        if token.text == ".":
            edited.property(at + 1)
        elif token.text == "{":
            edited.map(at)
        elif token.text == "(":
            edited.call(at)
            edited.existence(at)
        elif token.text == "[" and text_at(tokens, at - 1) == "-":
            edited.hop(at)
        elif token.text == "[" and at and _ends_a_value(tokens, at - 1):
            edited.subscript(at)
    return str(edited)


class _Edited:
    """Each method looks at what starts at a token, and changes it if it must."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.texts = tokens, [token.text for token in tokens]
        self.before, self.after = [""] * len(tokens), [""] * len(tokens)

    def __str__(self) -> str:
        each = zip(self.tokens, self.before, self.texts, self.after, strict=True)
        return "".join(token.gap + before + text + after for token, before, text, after in each)

    def property(self, at: int) -> None:
        if text_at(self.tokens, at + 1) != "(":
            self._key(at)

    def map(self, opening: int) -> None:
        if text_at(self.tokens, opening + 1) != "." and text_at(self.tokens, opening + 2) not in (":", ",", "}"):
            return  # a subquery
        entries = [at + 1 for at in (opening, *self._commas(opening)) if at + 1 < len(self.tokens)]
        only_pairs = all(text_at(self.tokens, at + 1) == ":" or self.tokens[at].text == "}" for at in entries)
        if opening and _is_variable(self.tokens, opening - 1) and not (only_pairs and self._in_a_pattern(opening - 1)):
            self._projection(opening, entries)
        else:
            for at in entries:
                self._key(at)

    def _in_a_pattern(self, name: int) -> bool:
        """As the e of (e {name: 'Acme'}) is, and that of collect(e {name: e.id}) is not."""
        if text_at(self.tokens, name - 1) == "(":
            return name < 2 or not _is_variable(self.tokens, name - 2)
        return text_at(self.tokens, name - 1) in ("[", ":", "|", "&")

    def _projection(self, opening: int, entries: list[int]) -> None:
        """As a map: kglite's own projection is null for all but a node that was just matched."""
        variable, end = self.tokens[opening - 1].text, closing(self.tokens, opening)
        selectors = [at for at in entries if self.tokens[at].text == "." and at < end]
        if any(self.tokens[at + 1].text == "*" for at in selectors):
            if len(entries) > 1:
                raise BadInput(f"here {variable} {{.*}} can have no further keys. Return those beside it")
            self.texts[opening - 1 : end + 1] = [f"properties({variable})", *[""] * (end + 1 - opening)]
            return
        for at in entries:
            if self._key(at) and text_at(self.tokens, at + 1) != ":":
                self.texts[at] += f": {self.tokens[at].text}"
        for at in selectors:
            self.texts[at] = f"{_quoted_key(self.tokens[at + 1])}: {variable}."
        self._wrap(opening - 1, end, "CASE WHEN {} END")
        self.texts[opening - 1] += " IS NOT NULL THEN "

    def call(self, opening: int) -> None:
        name, end = function_at(self.tokens, opening).lower(), closing(self.tokens, opening)
        if name == "keys":
            self._wrap(opening - 1, end, _AS_GIVEN_KEYS)
        elif name == "round" and not self._commas(opening):  # Neo4j's halves go up, and not away from zero
            self.texts[opening - 1] = "floor"
            self._wrap(opening + 1, end - 1, "({}) + 0.5")
        elif name in _OF_NUMBERS:
            first = opening + 1 + (text_at(self.tokens, opening + 1).upper() == "DISTINCT")
            # The check would keep kglite from summing as it matches, which the schema's numbers can do without.
            if not (end - first == 3 and self.tokens[first + 1].text == "." and self.tokens[end - 1].text in _NUMBERS):
                self._wrap(first, end - 1, _UNLESS_TEXT)

    def existence(self, opening: int) -> None:
        """Without a WHERE, kglite gives up on a pattern of several hops if its first match uses one edge twice."""
        before = self.tokens[max(opening - 3, 0) : opening][::-1]
        words = [token.keyword or token.text for token in before]
        in_braces = words[:2] == ["{", "EXISTS"] or words == ["MATCH", "{", "EXISTS"]
        if not (in_braces or words[:1] == ["("] or set(words[:1]) & (_BEFORE_A_VALUE - {"MATCH"})):
            return
        end, hops = pattern_end(self.tokens, opening)
        if hops < 2:
            return
        if in_braces:
            self.texts[end] += " WHERE true" * (text_at(self.tokens, end + 1) == "}")
        else:
            self._wrap(opening, end, "EXISTS { MATCH {} WHERE true }")
            if words[:2] == ["(", "EXISTS"]:
                self.texts[opening - 2] = ""

    def hop(self, opening: int) -> None:
        level = list(on_level(self.tokens, opening + 1))
        star = next((at for at in level if self.tokens[at].text == "*" or self.tokens[at].keyword == "WHERE"), None)
        if star and self.tokens[star].text == "*":
            last = star
            while last < level[-1] and (self.tokens[last + 1].kind == "number" or self.tokens[last + 1].text == ".."):
                last += 1
            self.texts[last] += {"*": f"1..{_ANY_LENGTH}", "..": f"{_ANY_LENGTH}"}.get(self.tokens[last].text, "")

    def subscript(self, opening: int) -> None:
        end = closing(self.tokens, opening)
        is_slice = any(self.tokens[at].text == ".." for at in on_level(self.tokens, opening + 1))
        if not is_slice and any(token.kind not in ("number", "sign") for token in self.tokens[opening + 1 : end]):
            self._wrap(opening + 1, end - 1, _AS_STORED_KEY)

    def _commas(self, opening: int) -> list[int]:
        return [at for at in on_level(self.tokens, opening + 1) if self.tokens[at].text == ","]

    def _key(self, at: int) -> bool:
        """False if no name stands there."""
        if is_name := at < len(self.tokens) and self.tokens[at].kind in ("word", "quoted"):
            self.texts[at] = _quoted_key(self.tokens[at])
        return is_name

    def _wrap(self, first: int, last: int, template: str) -> None:
        """An outer one comes first."""
        if first <= last:
            before, after = template.split("{}")
            self.before[first], self.after[last] = self.before[first] + before, after + self.after[last]


def _quoted_key(token: Token) -> str:
    """kglite takes many words for keywords even where only a key can stand."""
    return f"`{stored_key(token.text[1:-1] if token.kind == 'quoted' else token.text)}`"


def _is_variable(tokens: list[Token], at: int) -> bool:
    return tokens[at].kind in ("word", "quoted") and tokens[at].keyword not in _BEFORE_A_VALUE


def _ends_a_value(tokens: list[Token], at: int) -> bool:
    return _is_variable(tokens, at) or tokens[at].kind == "parameter" or tokens[at].text in (")", "]", "}")


def column_names(tokens: list[Token], given: list[str]) -> list[str]:
    """Neo4j names a column by its text in the query, as it was before any rewriting."""
    level = list(on_level(tokens))
    start = next((at for at in level if tokens[at].keyword == "RETURN"), len(tokens))
    start += text_at(tokens, start + 1).upper() == "DISTINCT"
    after = [at for at in level if at > start]
    end = next((at for at in after if tokens[at].keyword in ("ORDER", "SKIP", "LIMIT", "UNION")), len(tokens))
    commas = [at for at in after if at < end and tokens[at].text == ","]
    items = [tokens[first + 1 : last] for first, last in zip([start, *commas], [*commas, end], strict=True)]
    if len(items) != len(given) or text_at(items[0], 0) in ("*", ""):
        return given
    return [
        item[-1].text.strip("`") if len(item) == 1 or item[-2].keyword == "AS" else spelled(item).strip()
        for item in items
    ]
