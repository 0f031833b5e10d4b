"""The amount and the date that a sentence gives for a deal."""

import re
from calendar import monthrange
from decimal import Decimal

_SIGNS = {"$": "USD", "US$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR", "Rs": "INR", "A$": "AUD"}
_SIGNS |= {"C$": "CAD", "HK$": "HKD", "S$": "SGD", "NZ$": "NZD", "R$": "BRL"}
_WORDS = {"dollar": "USD", "pound": "GBP", "euro": "EUR", "yen": "JPY", "yuan": "CNY", "rupee": "INR"}
_CODES = "|".join({*_SIGNS.values(), *_WORDS.values(), "CHF", "SEK", "NOK", "DKK"})
_POWERS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "mm": 6, "mln": 6, "mil": 6, "million": 6, "crore": 7}
_POWERS |= {"b": 9, "bn": 9, "bln": 9, "billion": 9, "tn": 12, "trillion": 12}
_MONEY = re.compile(
    rf"(?<![\w$])(?:(?P<sign>{'|'.join(map(re.escape, _SIGNS))}|{_CODES})\.? ?)?"
    rf"(?P<figure>\d{{1,3}}(?:,\d{{3}})+|\d{{1,12}}(?:\.\d+)?)"
    rf"(?:[ -]?(?P<power>(?i:{'|'.join(_POWERS)})))?\b(?![.,]\d)(?: (?P<word>{'|'.join(_WORDS)}|{_CODES})s?\b)?"
)
_ROUGHLY = r"(?: (?:an?|about|around|nearly|almost|roughly|approximately|over|more than|up to|some|just|reported))*"
_PAID = re.compile(
    rf"\b(?:for|pa(?:y|ys|id|ying)|rais\w+|invest(?:s|ed|ing)?|secure[sd]|receive[sd]|gets|lands|closes"
    rf"|spen[dt]s?|puts?|(?:deal|transaction|takeover|acquisition|stake) (?:worth|valued at)"
    rf"|(?:investment|round|price) of){_ROUGHLY} $",
    re.IGNORECASE,
)
_OF_A_DEAL = re.compile(
    r" (?:\([^()]*\) )?(?:\S+ ){0,3}?"
    r"(?:deal|takeover|acquisition|purchase|buyout|investment|round|funding|financing)\b",
    re.IGNORECASE,
)
_OF_SOMETHING_ELSE = re.compile(
    r" (?:\([^()]*\) )?(?:(?:a|per|each)[ -]\w|(?:in|of) (?:\w+ )?(?:revenue|sales|debt)|valuation)"
)

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = re.compile(
    rf"\b(?:in|on) (?:early |late |mid-)?(?:(?P<day>\d\d?) )?(?:(?P<month>{_MONTH}) (?:(?P<late_day>\d\d?),? |of )?)?"
    r"(?P<year>(?:1[89]|20)\d\d)\b",
    re.IGNORECASE,
)
_OF_ANOTHER_EVENT = re.compile(r"\b(?:founded|established|launched|started|formed|created|born) $", re.IGNORECASE)


def amount_in(text: str) -> tuple[float, str] | None:
    """With its currency. A price for one share, or a firm's revenue, is not the deal's."""
    for money in _MONEY.finditer(text):
        unit = money["sign"] or money["word"]
        start, end = money.span()
        of_the_deal = _PAID.search(text, max(start - 60, 0), start) or _OF_A_DEAL.match(text, end)
        if unit and of_the_deal and not _OF_SOMETHING_ELSE.match(text, end):
            amount = Decimal(money["figure"].replace(",", "")).scaleb(_POWERS.get((money["power"] or "").lower(), 0))
            return float(amount), _SIGNS.get(unit) or _WORDS.get(unit) or unit
    return None


def date_in(text: str) -> str | None:
    """ISO 8601, as precise as it is stated. It must have a year."""
    for date in _DATE.finditer(text):
        if not _OF_ANOTHER_EVENT.search(text, max(date.start() - 15, 0), date.start()):
            if not date["month"]:
                return date["year"]
            month, day = _MONTHS.index(date["month"][:3].lower()) + 1, int(date["day"] or date["late_day"] or 0)
            real_day = 0 < day <= monthrange(int(date["year"]), month)[1]
            return f"{date['year']}-{month:02}-{day:02}" if real_day else f"{date['year']}-{month:02}"
    return None
