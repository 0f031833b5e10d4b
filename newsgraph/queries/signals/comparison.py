"""Entities side by side: their shares of voice, and the phrases typical of each."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from math import log, sqrt

import numpy as np

from newsgraph.graph.search.fulltext import folded
from newsgraph.graph.store.database import Store
from newsgraph.queries.labels import entities_of
from newsgraph.queries.search.parser import words_of
from newsgraph.queries.search.query import hits_of
from newsgraph.queries.signals.days import FIRST_DAY, Counting, DailyCounts
from newsgraph.queries.signals.series import totals
from newsgraph.queries.types.articles import Filters
from newsgraph.queries.types.briefing import Voice

_SAMPLED, _PHRASES = 500, 10  # the newest articles about each entity, and the phrases that are listed
_PRIOR = 0.5  # uses that are added to each count


def share_of_voice(store: Store, entities: Sequence[int], days: range, counting: Counting) -> dict[int, Voice]:
    """In these days, and in as many before them."""
    daily = DailyCounts(store, max(days.start - len(days), FIRST_DAY), max(days.stop - 1, FIRST_DAY), counting)
    split, named = max(days.start - daily.first, 0), entities_of(store, entities)
    counts = {
        key: (totals((own := daily.of(key))[:, split:][:, : len(days)]), totals(own[:, :split])) for key in entities
    }
    now, before = (sum(periods[at][0] for periods in counts.values()) for at in (0, 1))
    return {
        key: {
            **named[key],
            "articles": articles,
            "stories": stories,
            "share": round(articles / now, 4) if now else None,
            "earlier_share": round(earlier[0] / before, 4) if before else None,
            "tone": tone,
        }
        for key, ((articles, stories, tone), earlier) in counts.items()
    }


def typical_phrases(store: Store, entities: Sequence[int], days: range, subsidiaries: bool) -> dict[int, list[str]]:
    """The key phrases of the stories about each that the others' have least, by the z-score of their log odds."""
    from newsgraph.queries.features import keyword_weights

    filters: Filters = {"about": True, "subsidiaries": subsidiaries}
    filters |= {"since": date.fromordinal(days[0]), "until": date.fromordinal(days[-1])} if days else {}
    named, found = entities_of(store, entities), {}
    written = {key: _key_phrases(store, filters | {"entity": entity["id"]}) for key, entity in named.items()}
    everyone = Counter(folded(phrase) for own in written.values() for phrase in own)
    for key, own in written.items():
        counts, spellings = Counter(map(folded, own)), {folded(it): it for it, _ in Counter(own).most_common()[::-1]}
        sizes = len(own), everyone.total() - len(own)
        phrases = [phrase for phrase, count in counts.items() if count > 1]
        fit = np.minimum(keyword_weights(phrases), 1) ** 2  # or "day" and "years" would be typical
        fit *= [_z_score(counts[phrase], everyone[phrase] - counts[phrase], *sizes) for phrase in phrases]
        best = (spellings[phrases[at]] for at in np.argsort(-fit, kind="stable") if fit[at] > 0)
        names = [named[key]["name"], *store.column("SELECT text FROM names WHERE entity = ?", key)]
        found[key] = list(islice(_saying_more(best, names), _PHRASES))
    return found


def _key_phrases(store: Store, filters: Filters) -> list[str]:
    columns = "articles.story, (SELECT phrases FROM article_analysis WHERE article = articles.key)"
    stories = dict(hits_of(store, None, filters).docs(_SAMPLED, columns))
    return [phrase for own in stories.values() for phrase in json.loads(own or "[]")]


def _z_score(own: float, others: float, own_total: int, others_total: int) -> float:
    """Without others, the commoner the better."""
    own, others = own + _PRIOR, others + _PRIOR
    return log(own / own_total * others_total / others) / sqrt(1 / own + 1 / others) if others_total else own


def _saying_more(phrases: Iterable[str], names: list[str]) -> Iterator[str]:
    """Than the entity's names, and than the earlier ones."""
    said = set(words_of(folded(" ".join(names))))
    for phrase in phrases:
        if not said.issuperset(words := words_of(folded(phrase))):
            said.update(words)
            yield phrase
