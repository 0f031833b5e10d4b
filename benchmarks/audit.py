"""Where the commonest names of the US news go, and how often those of the reserve are right.

    python -m benchmarks.audit DATA DB [PART...]

`listing` prints each of the 1,000 commonest names with its entities: read it after any change to linking.
`reserve` scores five model-labelled mentions of each of the reserve's 300 commonest names.
"""

from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.accuracy import records_of, run
from newsgraph.core.records import EFFORTS
from newsgraph.library import Graph
from newsgraph.training.common.datasets import DataFolder
from newsgraph.training.common.everyday_news import Excerpt, read_excerpts, split_of

NAMES = 1000
SHOWN = 0.05  # of a name's mentions


def listing(graph: Graph, data: Path) -> None:
    articles = [gold for gold in DataFolder(data).news if split_of(gold) != "report"]
    goes: dict[str, Counter] = defaultdict(Counter)
    for record in records_of(graph.pipeline(), articles):
        names = {entity["id"]: f"{entity['name']} ({entity['id']})" for entity in record["entities"]}
        for mention in record["mentions"]:
            unlinked = "unsure" if "maybe" in mention else "not in the graph"
            goes[mention["text"]][names.get(mention["entity"], unlinked)] += 1
    for name, counts in sorted(goes.items(), key=lambda pair: -pair[1].total())[:NAMES]:
        shares = ((answer, count / counts.total()) for answer, count in counts.most_common())
        answers = ", ".join(f"{answer} {share:.0%}" for answer, share in shares if share >= SHOWN)
        print(f"{counts.total():7,} {' '.join(name.split()):<32}{answers}")


def is_right(excerpt: Excerpt, record: dict) -> bool:
    """Whether the mention has its entity, or has no link where it has none or is no name."""
    links = {(m["start"], m["end"]): m["entity"] for m in record["mentions"] if m["entity"] and "field" not in m}
    if not excerpt.article.mentions:  # no name, or a piece of a longer one
        return (excerpt.start, excerpt.end) not in links
    (gold,) = excerpt.article.mentions
    here = {entity for (start, end), entity in links.items() if start < gold.end and gold.start < end}
    return here <= {entity for _, _, entity in gold.accepted_links()} if here else gold.optional or not gold.entity


def reserve(graph: Graph, data: Path) -> None:
    excerpts = list(read_excerpts(data, "commonest"))
    articles = {each.article.id: each.article for each in excerpts}
    for effort in EFFORTS:
        records = dict(zip(articles, records_of(graph.pipeline().at(effort), list(articles.values())), strict=True))
        by_name = defaultdict(list)
        for each in excerpts:
            by_name[each.article.text[each.start : each.end]].append(is_right(each, records[each.article.id]))
        right = sum(map(sum, by_name.values()))
        wrong = [name for name, own in by_name.items() if 2 * sum(own) < len(own)]
        print(f"{effort}: {right / len(excerpts):.1%} of {len(excerpts):,} right. Mostly wrong: {wrong}")


if __name__ == "__main__":
    run(__doc__, listing, reserve)
