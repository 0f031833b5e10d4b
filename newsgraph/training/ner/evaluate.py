"""`evaluate --task names`: a name counts only with its exact span and type."""

from collections.abc import Iterable

from newsgraph.core.records import Json
from newsgraph.training.common.gold import Gold, evaluator
from newsgraph.training.common.metrics import Counts

_SCORED_TYPES = {
    "person": "per person",
    "organization": "org organization organisation corporation group company",
    "location": "loc location geo-loc facility gpe gpe_loc gpe_org",
}
SCORED_TYPES = {label: type for type, labels in _SCORED_TYPES.items() for label in labels.split()}


def count_names(gold: Gold, record: Json) -> Counts:
    """People, organizations and locations. @handles are left out, since labellers disagree on them."""

    def scored(names: Iterable[tuple[int, int, str | None]]) -> set[tuple[int, int, str]]:
        return {
            (start, end, SCORED_TYPES[type.lower()])
            for start, end, type in names
            if type and type.lower() in SCORED_TYPES and "@" not in gold.text[max(start - 1, 0) : start + 1]
        }

    found = scored((each["start"], each["end"], each["type"]) for each in record["mentions"] if "field" not in each)
    wanted = scored((mention.start, mention.end, mention.type) for mention in gold.mentions)
    return len(found & wanted), len(found), len(wanted)


evaluate_names = evaluator("links", Gold, count_names)
