"""The declared results are the real ones, and a type checker holds a user's code to them."""

import inspect
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

from pydantic import TypeAdapter
from typing_extensions import is_typeddict

from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.graph.articles.pictures import write_tags
from newsgraph.library import Graph
from newsgraph.linking import linker

ROOT = Path(__file__).parents[2]
NEWS = [
    "Microsoft acquired LinkedIn for $26 billion in 2016. The price was too high, and Google was pleased.",
    "Microsoft has agreed to buy Instagram, said Maria Okonkwo of Zyntrel Systems in Paris.",
    "Facebook and Microsoft raised their prices, and shares of Zyntrel Systems fell. Lumora raised $9 million.",
]
USER_CODE = """import newsgraph

graph = newsgraph.open("kg")
total: int = graph.search("merger", entity="Q355", since="2024")["total"]
graph.entity("Q355")["articles"][0]["titel"]
graph.timeline(langauge="en")
graph.annotate("Facebook bought Instagram.")["mentons"]
graph.paths("Q355")
graph.evaluate("gold.jsonl")["precison"]
"""


def declared_results():
    """By the name of each method that returns a TypedDict, or several."""
    for name, method in inspect.getmembers(Graph, inspect.isfunction):
        result = inspect.signature(method).return_annotation
        if any(map(is_typeddict, (result, *get_args(result)))):
            yield name, result


def test_real_results_have_the_declared_keys_and_no_others(sample, file, monkeypatch):
    sample.set_aspects({"price": "price"})
    sample.load(file("own.csv", "id,name,type,aliases\nms,Microsoft,organization,the\n"))
    sample.load(file("own.csv", "id,name,type,aliases,city\nms,Microsoft,organization,the,Redmond\n"))
    sample.load(file("accounts.csv", "handle,network,name,bio\njoberg,x,Jo Berg,Writes on business\n"))
    authors = "Jo Berg", "Al Roy", "Jo Berg"
    sample.link([{"text": it, "author": by, "published": "2024-03-01"} for it, by in zip(NEWS, authors, strict=True)])
    sample.link([{"id": "copy", "text": NEWS[0], "author": "Cy Dee", "published": "2024-03-02"}])
    with monkeypatch.context() as patch:  # no score is enough for a link, so its names are unsure
        patch.setattr(linker, "THRESHOLD", 2)
        sample.link([{"text": "The novelist said that Google had opened an office in Paris."}], effort="fast")
    sample.assign_authors()
    sample.train_vectors(file("many.jsonl", (SAMPLE / "articles.jsonl").read_bytes() * 7), dimensions=8, epochs=1)
    sample.dismiss("Maria Okonkwo")
    sample.link({"text": f"Facebook’s outage lasted {n} hours, said Google.", "date": "2024-03-03"} for n in range(9))
    sample.add_reads({"reader": "ada", "article": "demo-01"})
    with sample.store.write() as transaction:
        write_tags(transaction, {1: {"smartphone": 0.9}})
    sales = [{"entity": "Q355", "date": f"2024-02-{day}", "sales": day % 4} for day in range(10, 30)]
    sales += [{"entity": "Q355", "date": "2024-03-01", "sales": 7}]
    fact, topic = sample.facts()[0], sample.topics()[0]["id"]
    head, tail = fact["head"]["id"], fact["tail"]["id"]
    results = {
        "annotate": [sample.annotate(NEWS[0], explain=True)],
        "annotate_many": [list(sample.annotate_many(NEWS))],
        "article": [
            sample.article("demo-01"),
            sample.article("copy"),
            sample.article(sample.search("Lumora")["articles"][0]["id"]),
        ],
        "articles_for": [sample.articles_for("jo-berg")],
        "aspects": [sample.aspects()],
        "author": [sample.author("jo-berg"), sample.author("twitter:joberg")],
        "breakdown": [sample.breakdown()],
        "cluster": [sample.cluster("demo-01")],
        "clusters": [sample.clusters()],
        "compare": [sample.compare("Q355", "Q95", since="2024")],
        "correlate": [sample.correlate(sales)],
        "reads": [sample.reads("ada")],
        "recommend": [sample.recommend("ada")],
        "series": [sample.series("Q355", since="2024-03", forecast=True)],
        "decisions": [sample.decisions()],
        "digest": [sample.digest([head], dry_run=True), sample.digest(["Q355", "Q95"], since="2000")],
        "doubtful_edges": [sample.doubtful_edges()],
        "doubts": [sample.doubts()],
        "entities": [sample.entities("Paris")],
        "entity": [sample.entity(id) for id in (head, "Q355", "Q95", "Q36215", "ms")],
        "event": [sample.event(sample.events(type="acquisition")[0]["id"])],
        "events": [sample.events()],
        "fact": [sample.fact(head, fact["type"], tail)],
        "facts": [sample.facts()],
        "leading_authors": [sample.leading_authors(), sample.leading_authors(topic=topic)],
        "new_companies": [sample.new_companies()],
        "provisional": [sample.provisional()],
        "paths": [sample.paths("Q36215", "Q209330")],
        "proposed_merges": [sample.proposed_merges()],
        "quotes": [sample.quotes(), sample.quotes(words="values")],
        "relations": [sample.relations("Q355")],
        "suggestions": [sample.suggestions("billoin")],
        "search": [sample.search(clusters=True), sample.search("billion", entity="Q355")],
        "similar": [sample.similar("billion")],
        "similar_articles": [sample.similar_articles("demo-01")],
        "similar_authors": [sample.similar_authors("jo-berg")],
        "stats": [sample.stats()],
        "timeline": [sample.timeline(), sample.timeline("billion")],
        "topic": [sample.topic(topic)],
        "topics": [sample.topics()],
        "totals": [sample.totals()],
        "trends": [sample.trends()],
        "unknown": [sample.unknown(1000)],
        "versions": [sample.versions()],
    }
    declared = dict(declared_results())
    assert declared.keys() - {"tag_pictures"} == results.keys()  # that one needs an extra
    for name, found in results.items():
        shape = (*get_args(declared[name]), declared[name])[0]
        items = [item for each in found for item in (each if isinstance(each, list) else [each])]
        assert items and {type(item) for item in items} == {dict}, name
        TypeAdapter(list[shape]).validate_python(items, strict=True, extra="forbid")
        # An empty list would leave the type of its items unchecked.
        nested = [key for key, hint in get_type_hints(shape).items() if any(map(is_typeddict, get_args(hint)))]
        assert [key for key in nested if not any(item.get(key) for item in items)] == [], name


def test_mypy_finds_a_misspelt_key_a_misspelt_filter_and_a_missing_argument(file):
    # From the repository's root, for its settings and its cache.
    command = [sys.executable, "-m", "mypy", file("user.py", USER_CODE)]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    errors = dict(re.findall(r"user\.py:(\d+): error: (.*)", output))
    assert errors.keys() == {"5", "6", "7", "8", "9"}, output
    for line, word in enumerate(['"titel"', '"langauge"', '"mentons"', "Too few arguments", '"precison"'], 5):
        assert word in errors[str(line)]
