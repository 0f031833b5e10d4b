"""Tell which language each article is in."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from newsgraph.core.arrays import Floats
from newsgraph.core.kernels import kernel
from newsgraph.core.records import Article
from newsgraph.text.articles import article_count, article_tokens
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import HANDLE, SMALL, UNCASED, Texts, case_of

ENGLISH = "en"
_SAMPLE_TOKENS, _SAMPLE_CHARACTERS = 100, 400
_PLAINLY_ENGLISH = 0.7  # a share of words
_COMMON_LONG, _COMMON_SHORT = 6, 2  # the rarity up to which a word of over three letters is English, and a shorter one
_NAME_WEIGHT = 0.05  # an unknown word with a capital is more often a name than a sign of another language
_SURE = 6.0  # the lead in log probability over English that another language needs; more if many words are English
_ALIASES = {
    **dict.fromkeys(["nb", "nn", "nob", "nno", "nor", "norwegian"], "no"),
    **dict.fromkeys(["eng", "english", "pcm"], "en"),
    **dict.fromkeys(["deu", "ger", "german"], "de"),
    **dict.fromkeys(["dan", "danish"], "da"),
    **dict.fromkeys(["swe", "swedish"], "sv"),
    **dict.fromkeys(["fin", "finnish"], "fi"),
    **dict.fromkeys(["por", "portuguese"], "pt"),
    **dict.fromkeys(["zho", "chi", "chinese", "wuu", "yue"], "zh"),
}


def code_of(language: str) -> str:
    """The code that models go by: "pt-BR" is "pt", "nb" is "no"."""
    base = language.lower().replace("_", "-").partition("-")[0]
    return _ALIASES.get(base, base)


def languages_of(articles: Sequence[Article], texts: Texts, word_stats: WordStats) -> list[str | None]:
    """A given language wins. An article without a word has none.

    The lexicon recognises most English for nothing, so the detector, which takes a second to load, seldom runs.
    """
    shares = _english_share(texts, word_stats).tolist()
    return [
        article.language or (None if share < 0 else ENGLISH if share >= _PLAINLY_ENGLISH else _detected(article, share))
        for article, share in zip(articles, shares, strict=True)
    ]


def _detected(article: Article, english_share: float) -> str:
    words = f"{article.title or ''} {article.text[:_SAMPLE_CHARACTERS]}".lower().split()
    ranking = _detector().rank(" ".join(word for word in words if not word.startswith(("http", "www.", "@"))))
    language, score = ranking[0]
    unsure = score - dict(ranking)[ENGLISH] < _SURE * (1 + 4 * english_share)
    return ENGLISH if unsure or language == "zxx" else code_of(language)


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


@kernel
def _english_share(texts: Texts, word_stats: WordStats) -> Floats:
    """Of an article's first words, names aside, the share that is common in English; -1 if it has no words."""
    tokens = texts.tokens
    shares = np.empty(article_count(texts), np.float32)
    for article in range(len(shares)):
        own = article_tokens(texts, article)
        common, total, words = 0.5, 0.5, 0
        for token in range(own.start, min(own.stop, own.start + _SAMPLE_TOKENS)):
            case = case_of(texts, token)
            words += case >= SMALL
            if case < SMALL or case == HANDLE:
                continue
            long = tokens.end[token] - tokens.start[token] > 3
            english = word_stats.rarity[tokens.word[token]] <= (_COMMON_LONG if long else _COMMON_SHORT)
            weight = 1.0 if english or case in (SMALL, UNCASED) else _NAME_WEIGHT
            common, total = common + english * weight, total + weight
        shares[article] = common / total if words else -1
    return shares
