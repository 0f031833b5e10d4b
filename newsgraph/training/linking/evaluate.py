"""`evaluate` for links and relevance, from raw text: a link counts only with its exact span."""

from newsgraph.core.records import Json
from newsgraph.training.common.gold import Gold, Link, evaluator
from newsgraph.training.common.metrics import Counts


def counts_against(gold: Gold, start: int, end: int) -> bool:
    """Whether a link here that the labels do not list is an error."""
    touched = [mention for mention in gold.mentions if mention.start < end and start < mention.end]
    return any(not mention.optional for mention in touched) if touched else not gold.partial


def count_links(gold: Gold, record: Json) -> Counts:
    in_body = (mention for mention in record["mentions"] if "field" not in mention)
    found: set[Link] = {(each["start"], each["end"], each["entity"]) for each in in_body if each["entity"]}
    wanted = [mention for mention in gold.mentions if mention.entity and not mention.optional]
    right = sum(any(link in found for link in mention.accepted_links()) for mention in wanted)
    unlisted = found.difference(*(mention.accepted_links() for mention in gold.mentions))
    return right, right + sum(counts_against(gold, start, end) for start, end, _ in unlisted), len(wanted)


def count_relevance(gold: Gold, record: Json) -> Counts:
    """Over the rated entities that are in the graph. One that was not found is not relevant."""
    rated = {rating.entity: rating.salient for rating in gold.entities if rating.entity}
    chosen = [rated[entity["id"]] for entity in record["entities"] if entity["relevant"] and entity["id"] in rated]
    return sum(chosen), len(chosen), sum(rated.values())


evaluate_links = evaluator("links", Gold, count_links)
evaluate_relevance = evaluator("relevance", Gold, count_relevance)
