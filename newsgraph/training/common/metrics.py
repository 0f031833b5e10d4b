"""Score records against labelled documents, end to end: a mention counts only with its exact span."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from newsgraph.core.records import Json
from newsgraph.training.common.gold import Gold, Reading

Tally = tuple[int, int, int]  # right, predicted, wanted

_SCORED_TYPES = {
    "person": "per person",
    "organization": "org organization organisation corporation group company",
    "location": "loc location geo-loc facility gpe gpe_loc gpe_org",
}
SCORED_TYPES = {label: type for type, labels in _SCORED_TYPES.items() for label in labels.split()}
_RESAMPLES = 1000


def counts_against(gold: Gold, start: int, end: int) -> bool:
    """Whether a link here that the labels do not list is an error."""
    touched = [mention for mention in gold.mentions if mention.start < end and start < mention.end]
    return any(not mention.optional for mention in touched) if touched else not gold.partial


def tally_links(gold: Gold, mentions: Iterable[Json]) -> Tally:
    found: set[Reading] = {(m["start"], m["end"], m["entity"]) for m in mentions if m["entity"]}
    wanted = [mention for mention in gold.mentions if mention.entity and not mention.optional]
    right = sum(any(reading in found for reading in mention.readings()) for mention in wanted)
    unlisted = found.difference(*(mention.readings() for mention in gold.mentions))
    return right, right + sum(counts_against(gold, start, end) for start, end, _ in unlisted), len(wanted)


def tally_names(gold: Gold, mentions: Iterable[Json]) -> Tally:
    """People, organizations and locations. @handles are left out, since labellers disagree on them."""

    def scored(names: Iterable[tuple[int, int, str | None]]) -> set[tuple[int, int, str]]:
        return {
            (start, end, SCORED_TYPES[type.lower()])
            for start, end, type in names
            if type and type.lower() in SCORED_TYPES and "@" not in gold.text[max(start - 1, 0) : start + 1]
        }

    found = scored((mention["start"], mention["end"], mention["type"]) for mention in mentions)
    wanted = scored((mention.start, mention.end, mention.type) for mention in gold.mentions)
    return len(found & wanted), len(found), len(wanted)


def tally_relevance(gold: Gold, entities: Iterable[Json]) -> Tally:
    """Over the rated entities that are in the graph. One that was not found is not relevant."""
    rated = {rating.entity: rating.salient for rating in gold.entities if rating.entity}
    chosen = [rated[entity["id"]] for entity in entities if entity["relevant"] and entity["id"] in rated]
    return sum(chosen), len(chosen), sum(rated.values())


def _in_body(record: Json) -> list[Json]:
    return [mention for mention in record["mentions"] if "field" not in mention]


TASKS: dict[str, Callable[[Gold, Json], Tally]] = {
    "links": lambda gold, record: tally_links(gold, _in_body(record)),
    "names": lambda gold, record: tally_names(gold, _in_body(record)),
    "relevance": lambda gold, record: tally_relevance(gold, record["entities"]),
}


def tallies(task: str, documents: Sequence[Gold], records: Iterable[Json]) -> list[Tally]:
    return [TASKS[task](gold, record) for gold, record in zip(documents, records, strict=True)]


def summarise(counted: Sequence[Tally]) -> Json:
    """Percentages, with a 95% interval for F1 from resampling the documents."""
    table = np.array(counted or [(0, 0, 0)])
    right, predicted, wanted = table.sum(axis=0).tolist()
    random = np.random.default_rng(0)
    samples = np.array([table[random.integers(len(table), size=len(table))].sum(axis=0) for _ in range(_RESAMPLES)])
    low, high = np.percentile(200 * samples[:, 0] / np.maximum(samples[:, 1:].sum(axis=1), 1), [2.5, 97.5]).tolist()
    return {
        "precision": round(100 * right / max(predicted, 1), 1),
        "recall": round(100 * right / max(wanted, 1), 1),
        "f1": round(200 * right / max(predicted + wanted, 1), 1),
        "f1_low": round(low, 1),
        "f1_high": round(high, 1),
        "gold": wanted,
    }
