"""Tell a ticker by how it is written: "NASDAQ: MSFT", "<MSFT.O>" and "Microsoft (MSFT)" all stand for $MSFT."""

from newsgraph.core.arrays import absorb, number_of
from newsgraph.core.kernels import inlined, no_alloc
from newsgraph.graph.index.layout import Index
from newsgraph.graph.index.variants import spelling_bits
from newsgraph.text import short_forms
from newsgraph.text.alphabet import absorb_letters, finish_key, is_among, keys_of, name_key
from newsgraph.text.tokens import CAPITALISED, Texts, case_of, first_code, key_of, span_key

_EXCHANGES = keys_of(
    "nyse nysearca nysemkt nyseamerican nasdaq nasdaqgs nasdaqgm nasdaqcm amex bats cboe otc otcqx otcqb otcmkts "
    "lse lon tsx tsxv tse cse asx hkex sehk nse bse fse xetra euronext omx ticker"
)
_US_SUFFIXES = keys_of("o oq n")
LONGEST_EXCHANGE, _LONGEST_NAME = 3, 6  # tokens


@no_alloc
def ticker_at(index: Index, texts: Texts, token: int) -> tuple[int, int]:
    """The key of the graph's name that a token is the ticker for, or 0; and where that name ends in the text."""
    text, start, end = texts.characters, int(texts.tokens.start[token]), int(texts.tokens.end[token])
    dot = end - 2 if text.codes[end - 2] == ord(".") else end - 3 if text.codes[end - 3] == ord(".") else end
    bracketed, listed = _is_bracketed(texts, token), follows_exchange(texts, token)
    if start < dot < end and text.codes[end - 1] != ord(".") and (bracketed or listed or dot - start >= 3):
        # Keys ignore stops, so the whole of F.N would be $FN.
        stops = (dot, end) if is_among(name_key(text, dot, end), _US_SUFFIXES) else (end, dot)
        for stop in stops:
            if _posting(index, _cashtag(texts, start, stop)) >= 0:
                return _cashtag(texts, start, stop), stop
        for stop in stops:
            posting, bits = _posting(index, name_key(text, start, stop)), spelling_bits(text, start, stop)
            if posting >= 0 and stop - start > 1 and index.postings.spellings[posting] & bits == bits:
                return name_key(text, start, stop), stop
    elif listed or (bracketed and end - start > 1):
        key = _cashtag(texts, start, end)
        if _posting(index, key) >= 0 and (listed or _follows_own_name(index, texts, token - 1, key)):
            return key, end
    return 0, end


@inlined
def _cashtag(texts: Texts, start: int, end: int) -> int:
    """The key of a range of characters with $ before it."""
    return finish_key(absorb_letters(absorb(0, ord("$")), texts.characters, start, end))


@inlined
def _posting(index: Index, key: int) -> int:
    name = number_of(index.names.lookup, key)
    return int(index.names.whole[name]) if name >= 0 else -1


@inlined
def _is_bracketed(texts: Texts, token: int) -> bool:
    if texts.tokens.opens[token] or texts.tokens.opens[token + 1]:
        return False
    before, after = first_code(texts, token - 1), first_code(texts, token + 1)
    return (before == ord("(") and after == ord(")")) or (before == ord("<") and after == ord(">"))


@no_alloc
def follows_exchange(texts: Texts, token: int) -> bool:
    """After "NYSE:", or after "(NYSE American:", whose bracket tells it from the "NYSE Chief:" of a headline."""
    opens = texts.tokens.opens
    if opens[token] or first_code(texts, token - 1) != ord(":"):
        return False
    for word in range(token - 2, token - 2 - LONGEST_EXCHANGE, -1):
        if opens[word + 1]:
            break
        if is_among(key_of(texts, word), _EXCHANGES):
            return word == token - 2 or (not opens[word] and first_code(texts, word - 1) in (ord("("), ord(";")))
    return False


@no_alloc
def _follows_own_name(index: Index, texts: Texts, bracket: int, ticker: int) -> bool:
    """Whether the words before a bracket are a name, whole or short, of the entity that has this ticker."""
    entity = index.postings.entity[_posting(index, ticker)]
    for first in range(bracket - 1, bracket - 1 - _LONGEST_NAME, -1):
        if texts.tokens.opens[first + 1]:
            break
        if case_of(texts, first) >= CAPITALISED:
            for last in (bracket, short_forms.core(texts, first, bracket)[1]):
                name = number_of(index.names.lookup, span_key(texts, first, last))
                if name >= 0:
                    for posting in range(index.names.bounds[name], index.names.bounds[name + 1]):
                        if index.postings.entity[posting] == entity:
                            return True
    return False
