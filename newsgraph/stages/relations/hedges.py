"""Whether an English sentence holds back from a relation: a denial, a rumour, a question, a wish, a deal that failed.

These are rules, so that they also hold for a model that learned from a user's graph, which shows no denial.
tests/stages/test_hedges.py has a sentence for each exception.
"""

import re
from typing import NamedTuple

MASK = "§"
_SIGNS = re.compile(r"[,()-]")
_DEALS = ("ACQUIRED", "INVESTED_IN", "PARTNERS_WITH")


class Wording(NamedTuple):
    """A sentence around a pair, in small letters, with MASK for each other name."""

    before: str
    between: str
    after: str

    @classmethod
    def of(cls, *parts: str) -> "Wording":
        return cls(*(" ".join(_SIGNS.sub(r" \g<0> ", part).lower().replace("’", "'").split()) for part in parts))


def _any(*words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words)})\b")


_HEARSAY = (
    r"(?<!a )rumou?r(?:s|ed)?(?! (?:\W?\d|price))|(?<!for )reportedly(?! (?:for|worth|paid|paying))|speculat\w+"
    r"|allegedly|unconfirmed|hoax|false(?:ly)?|untrue|gossip|chatter|no truth"
)
_REFUSAL = (
    r"den(?:y|ies|ied|ying|ial)|refus\w+|reject\w*|rebuff\w*|spurn\w*|declin(?:es|ed)|rul(?:es?|ed) out"
    r"|(?:turn|vot)\w+ down|dismiss(?:es|ed)"
)
_FAILURE = (
    r"block(?:s|ed|ing)?|veto\w*|abandon\w*|scrap(?:s|ped)|shelve[sd]|call(?:s|ed) off|fail(?:s|ed|ure)|abort\w+"
    r"|thwart\w*|cancel\w*|terminat\w+|withdr\w+"
)
_WISH = r"want(?:s|ed)?|wish\w*|hop(?:es?|ed|ing) (?:to|that|§)|urg(?:es?|ed|ing)|should|ought|would like|maybe|perhaps"
_CONDITION = r"if|whether|unless|suppose|imagine|doubt\w*|could|might|neither"
_FORECAST = r"(?:said|thought|expected|tipped|believed|likely|unlikely) to"
_NEGOTIATION = (
    r"talks|(?<!concluded )negotiat\w+|discuss\w+|consider(?:s|ed|ing)?|mull\w*|weigh(?:s|ed|ing)?|eye[sd]|eye?ing"
    r"|explor(?:es?|ing)|seek\w*|sought|tr(?:y|ies|ied|ying)|attempt\w*|bids?|bidd\w+"
    r"|offer(?:s|ed)? (?:\S+ ){0,3}?(?:to|for|from)"
    r"|interested|expressed interest|approach(?:es|ed)?|suitors?|near(?:s|ing)|close to|look(?:s|ed|ing) (?:to|at)"
    r"|possib\w+|potential|asked to|invited|drop(?:s|ped)|walk\w* away|(?:pull|back)\w* out"
)
_WITHIN = _any(
    r"not(?! only| just| already)|\w+n't(?! already)|cannot|never|no (?:plans?|intention|interest|stake|ties)|nor",
    r"(?<!in )(?<!last )(?<!on )(?<!\d )may(?! \d)",
    *(_HEARSAY, _REFUSAL, _WISH, _CONDITION, _FORECAST),
)
_BEFORE = _any(_HEARSAY, _REFUSAL, _WISH, _CONDITION, r"not true|no evidence|^had")
_OF_A_DEAL = _any(_FAILURE, _NEGOTIATION)
_AFTER = _any(_HEARSAY, r"(?:was|were|been|which \w+) den(?:y|ies|ied)")
_AFTER_A_DEAL = _any(
    rf"(?:was|were|been|is|but|later|then) (?:\S+ ){{0,4}}(?:{_FAILURE}|{_REFUSAL}|talks)",
    r"f[ae]lls? (?:through|apart)|collaps(?:es|ed)|not go ahead",
    r"^(?:\w+ )?(?:blocked|fail(?:s|ed)|scrapped|bid|offer|talks)",
)
_WOULD, _PROMISED = _any("would(?! later| then| go on)"), _any(r"said|says|announc\w+|agree\w+")
_QUESTION = re.compile(r'[^"“:]*\?')  # not one that somebody goes on to ask
_ASIDE = re.compile(r"\([^()]*\)|,[^,]*,(?=[^,]*$)")
_NEW_CLAUSE = re.compile(rf"^.*(?:\b(?:but|now|instead)\b|{MASK} ,? ?(?:and|who|which|before|after)\b)")
_LAST_CLAUSE = re.compile(r"^.*(?:[;:]|\b(?:but|after|since|although|because|when|while)\b)")
_RIVAL = re.compile(r"\b(?:rival|competitor)s?(?: like| such as| ,)?$")
_FINITE = _any(r"is|was|are|were|has|have|had|be|been|to|\w{3,}ed|owns|runs|works|joins")


def is_hedged(type: str, wording: Wording) -> bool:
    before, between, after = wording
    clause = _NEW_CLAUSE.sub("", _ASIDE.sub(" ", between)).strip()
    deal = type in _DEALS
    if _QUESTION.match(after) or "?" in between:
        return True
    if type == "COMPETES_WITH" and _RIVAL.search(clause):
        return False  # "did not beat its rival Acme"
    if _WITHIN.search(clause) or (deal and _OF_A_DEAL.search(clause)):
        return True
    if _WOULD.search(clause) and not _PROMISED.search(before + between):
        return True
    if clause.startswith((",", "(", "- based")) or not (deal or _FINITE.search(clause)):
        return False  # it is taken for granted, not asserted: "Acme's founder Ann Lee"
    lead = _LAST_CLAUSE.sub("", before[-90:])
    if _BEFORE.search(lead) or _AFTER.search(after):
        return True
    return deal and bool(_OF_A_DEAL.search(lead) or _AFTER_A_DEAL.search(after))
