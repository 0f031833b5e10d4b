"""The short form that a text defines for a name: "Northern Widget Institute (NWI)", "Hasbro (NASDAQ: HAS)"."""

from newsgraph.core.kernels import inlined, no_alloc
from newsgraph.linking.gazetteer.tickers import LONGEST_EXCHANGE, follows_exchange
from newsgraph.text.alphabet import keys_of
from newsgraph.text.sentences import is_dash
from newsgraph.text.tokens import CAPITALS, Texts, case_of, first_code, key_of

_POSSESSIVE = keys_of("s")[0]


@no_alloc
def defined_form(texts: Texts, first: int, last: int) -> int:
    """The key of the "(ABC)" or "(NYSE: ABC)" that follows a name, or 0. The "(AP)" of a dateline defines nothing."""
    tokens = texts.tokens
    bracket = last + (not tokens.opens[last] and key_of(texts, last) == _POSSESSIVE)
    if tokens.opens[bracket] or first_code(texts, bracket) != ord("("):
        return 0
    for token in range(bracket + 1, bracket + 3 + LONGEST_EXCHANGE):
        if tokens.opens[token] or tokens.opens[token + 1]:
            break
        if first_code(texts, token + 1) != ord(")"):
            continue
        dateline = token + 2 < len(tokens.word) and is_dash(
            texts.characters, tokens.start[token + 2], tokens.end[token + 2]
        )
        abbreviates = token == bracket + 1 and not dateline and _shares_an_initial(texts, token, first, last)
        is_defined = case_of(texts, token) == CAPITALS and (abbreviates or follows_exchange(texts, token))
        return key_of(texts, token) if is_defined else 0
    return 0


@inlined
def _shares_an_initial(texts: Texts, token: int, first: int, last: int) -> bool:
    while first < last and first_code(texts, first) != first_code(texts, token):
        first += 1
    return first < last
