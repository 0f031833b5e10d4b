"""Steer kglite's planner where it would be wrong, or would hold far more rows than it needs."""

from itertools import chain, pairwise
from typing import NamedTuple

from newsgraph.graph.cypher.tokens import Token, on_level, pattern_end, text_at

_CLAUSES = {"MATCH", "OPTIONAL", "WHERE", "WITH", "UNWIND", "CALL", "RETURN"}
_EARLY_LIMIT = "push_limit_into_match"  # with it, several hops stop too soon if a match would use one edge twice


class Plan(NamedTuple):
    tokens: list[Token]
    without: list[str]  # passes of the optimiser
    enough: int | None  # rows with which an answer is right even with those passes


def plan_of(tokens: list[Token]) -> Plan:
    if (reordered := _with_short_patterns_first(tokens)) != tokens:
        return Plan(reordered, ["reorder_match_patterns", _EARLY_LIMIT], None)
    if any(token.text == "(" and pattern_end(tokens, at)[1] > 1 for at, token in enumerate(tokens)):
        return Plan(tokens, [_EARLY_LIMIT], _rows_that_suffice(tokens))
    return Plan(tokens, [], None)


def _rows_that_suffice(tokens: list[Token]) -> int | None:
    """The LIMIT of a query that asks for any so many rows. An answer that has them has not stopped too soon."""
    cuts = [token.keyword for token in tokens if token.keyword in ("LIMIT", "SKIP", "OFFSET", "ORDER", "UNION")]
    is_last = cuts == ["LIMIT"] and tokens[-2].keyword == "LIMIT"
    return int(tokens[-1].text) if is_last and tokens[-1].text.isdigit() and len(tokens[-1].text) < 10 else None


def _with_short_patterns_first(tokens: list[Token]) -> list[Token]:
    """In an opening MATCH that no condition narrows, since each is matched whole in the order written."""
    level = list(on_level(tokens, 1))
    end = next((at for at in level if tokens[at].keyword in _CLAUSES), 0)
    narrowed = text_at(tokens, end).upper() == "WHERE" or any(it.text in ("{", "=", "*") for it in tokens[:end])
    commas = [at for at in level if at < end and tokens[at].text == ","]
    if tokens[0].keyword != "MATCH" or narrowed or not commas:
        return tokens
    bounds = sorted(pairwise([0, *commas, end]), key=lambda bound: pattern_end(tokens, bound[0] + 1)[1])
    patterns = ([tokens[commas[0]], *tokens[before + 1 : after]] for before, after in bounds)
    return [tokens[0], *list(chain(*patterns))[1:], *tokens[end:]]
