"""Entities side by side: their shares of voice, and the phrases typical of each."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import date
from math import log, sqrt

from newsgraph.graph.search.fulltext import folded
from newsgraph.graph.store.database import Store
from newsgraph.queries.labels import entities_of
from newsgraph.queries.search.parser import words_of
from newsgraph.queries.search.query import hits_of
from newsgraph.queries.signals.days import FIRST_DAY, Counting, DailyCounts
from newsgraph.queries.signals.series import totals
from newsgraph.queries.types import Filters, Voice

_SAMPLED, _PHRASES = 500, 10  # the newest articles about each entity, and the phrases that are listed
_PRIOR = 0.5  # stories that are added to each count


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
    filters: Filters = {"about": True, "subsidiaries": subsidiaries}
    filters |= {"since": date.fromordinal(days[0]), "until": date.fromordinal(days[-1])} if days else {}
    named, spellings, counts, sizes = entities_of(store, entities), dict[str, str](), dict[int, Counter[str]](), {}
    for key, entity in named.items():
        phrases = "(SELECT phrases FROM article_analysis WHERE article = articles.key)"
        stories = dict(
            hits_of(store, None, filters | {"entity": entity["id"]}).docs(_SAMPLED, f"articles.story, {phrases}")
        )
        written = [phrase for own in stories.values() for phrase in json.loads(own or "[]")]
        spellings |= {folded(phrase): phrase for phrase, _ in Counter(written).most_common()[::-1]}
        counts[key], sizes[key] = Counter(map(folded, written)), len(stories)
    everyone = sum(counts.values(), Counter[str]())

    def best(key: int) -> list[str]:
        def z_score(phrase: str) -> float:
            own, others = counts[key][phrase] + _PRIOR, everyone[phrase] - counts[key][phrase] + _PRIOR
            return log(own / (sizes[key] + 1) / others * (sum(sizes.values()) - sizes[key] + 1)) / sqrt(
                1 / own + 1 / others
            )

        # A phrase must say something new: not the entity's names, nor a part of an earlier one.
        names = store.column("SELECT text FROM names WHERE entity = ?", key)
        said, found = set(words_of(folded(" ".join([named[key]["name"], *names])))), list[str]()
        fit = {
            phrase: z_score(phrase) if len(named) > 1 else count for phrase, count in counts[key].items() if count > 1
        }
        for phrase in sorted((phrase for phrase in fit if fit[phrase] > 0), key=lambda it: (-fit[it], it)):
            if len(found) < _PHRASES and not said.issuperset(words := words_of(phrase)):
                found.append(spellings[phrase])
                said.update(words)
        return found

    return {key: best(key) for key in entities}
