"""Who the authors are, what is loaded about them, and the topics that they get."""

import json
import random

import pytest

from newsgraph.core.errors import BadInput, NotFound
from newsgraph.graph.authors.bylines import people_in

SPORT = "The striker scored twice as the champions won the football final."
HEALTH = "Doctors say the new vaccine protects patients against the virus."


def post(graph, author, text, count=1, **fields):
    graph.link([{"text": f"{text} {author} {n}", "author": author, **fields} for n in range(count)], only=["topics"])


def topics(graph, author):
    return {topic["name"]: topic for topic in graph.author(author)["topics"]}


def ids(graph):
    return sorted(row["id"] for row in graph.store.rows("SELECT id FROM authors"))


@pytest.mark.parametrize(
    ("byline", "people"),
    [
        ("By Ada Quill, Bo Marsh and Cy Doe", ["Ada Quill", "Bo Marsh", "Cy Doe"]),
        ("Ada Quill Staff Writer", ["Ada Quill"]),
        ("Ada Quill, Senior Political Correspondent", ["Ada Quill"]),
        ("Ada Quill in Lagos & Bo Marsh (Reuters)", ["Ada Quill", "Bo Marsh"]),
        ("Ada Quill, Orbix Business", ["Ada Quill"]),
        ("Bo Marsh, Jr., Ada Quill, PhD", ["Bo Marsh Jr.", "Ada Quill"]),
        ("Quill, Ada; Marsh, Bo", ["Ada Quill", "Bo Marsh"]),
        ("ada@example.org (Ada Quill)", ["Ada Quill"]),
        ("Ada Quill, ADA QUILL, ada@example.org", ["ADA QUILL"]),
        ("Associated Press", ["Associated Press"]),
        ("@ada_99, @bo", ["@ada_99", "@bo"]),
        ("王明、李华", ["王明", "李华"]),
        (" - ", []),
    ],
)
def test_a_byline_is_split_into_people(byline, people):
    assert list(people_in(byline, "Orbix (Online)")) == people


def test_spellings_of_a_name_are_one_author_and_handles_on_two_networks_are_two(graph):
    post(graph, "J. D. Núñez", SPORT, source="The Orbix")
    post(graph, "Ada Quill and J.D. NUNEZ", SPORT)
    post(graph, "jo", SPORT, source="twitter")
    post(graph, "@Jo", SPORT, source="Instagram")
    assert ids(graph) == ["ada-quill", "instagram:jo", "j-d-nunez", "twitter:jo"]
    assert graph.author("j.d. nunez")["articles"] == 2
    with pytest.raises(BadInput, match="instagram:jo, twitter:jo"):
        graph.author("jo")


@pytest.mark.parametrize("posts_first", [True, False])
def test_accounts_join_an_authors_posts_in_either_order(graph, file, posts_first):
    steps = [
        lambda: (post(graph, "jo", SPORT, source="X"), post(graph, "jo.doe", SPORT, network="forum")),
        lambda: graph.load(file("a.csv", "author,network,handle,name\nA1,twitter,@Jo,Jo Doe\nA1,forum,jo.doe,\n")),
    ]
    for step in steps if posts_first else reversed(steps):
        step()
    page = graph.author("Jo Doe")
    assert (ids(graph), page["articles"], len(page["accounts"])) == (["A1"], 2, 2)
    assert graph.remove(origin="a.csv").keys() == {"accounts"}
    assert ids(graph) == ["jo.doe", "twitter:jo"]
    graph.remove(origin="a.csv", undo=True)
    assert graph.author("A1") == page


def test_follows_without_a_network_find_the_posts_on_one(graph, file):
    post(graph, "jo", SPORT, 3, source="twitter")
    graph.load(file("f.csv", "follower,followee\nlurker,@jo\n"))
    graph.assign_authors()
    assert "sport" in topics(graph, "lurker")


def test_each_source_gives_topics_with_its_reason(graph, file):
    post(graph, "writer", SPORT, 4, source="twitter", published="2024-03-01")
    graph.link([{"id": "h", "text": HEALTH}])
    report = graph.load(
        file("follows.csv", "follower,followed,network\nlurker,writer,twitter\nlost,nobody,twitter\n"),
        file("lists.csv", "list,member,owner\nClimate change and pollution,green,curator\n"),
        file("reactions.csv", "author,reaction,article,target\nfan,like,h,\necho,repost,,writer\n"),
        file(
            "accounts.csv", "author,bio,topics\ncook,Chef. Recipes and baking.,\nknown,,chess\nknown,,Knitting Club\n"
        ),
    )
    assert (report.follows, report.listings, report.reactions, report.accounts, report.rejected) == (2, 1, 2, 2, 0)
    assert graph.assign_authors().learned_from == []
    for author, topic, source in [
        ("writer", "sport", "written"),
        ("lurker", "sport", "followed"),
        ("echo", "sport", "answered"),
        ("fan", "health", "reacted to"),
        ("green", "environment", "lists"),
        ("cook", "lifestyle and leisure", "profile"),
        ("known", "sport", "stated"),
        ("known", "Knitting Club", "stated"),
    ]:
        assert topics(graph, author)[topic]["reasons"][0]["source"] == source
    assert topics(graph, "lurker")["sport"]["reasons"][0]["text"].endswith("that they follow (1) on twitter")
    assert topics(graph, "lost") == {}
    graph.remove(origin="follows.csv")
    with pytest.raises(NotFound):
        graph.author("lurker")


def test_the_weights_are_learned_from_known_topics(graph, file):
    """Follows on one network go by topic. On the other they are many more, and random."""
    chooser, people = random.Random(0), range(600)
    follows = [(n, chooser.choice(people[n % 3 :: 3]), "twitter") for n in people for _ in range(4)]
    follows += [(n, chooser.choice(people), "facebook") for n in people for _ in range(12)]
    graph.load(
        file("f.jsonl", [{"follower": a, "followed": b, "network": network} for a, b, network in follows]),
        file("a.jsonl", [{"author": n, "topics": [f"club{n % 3}"] * (n < 450)} for n in people]),
    )
    assert graph.assign_authors().learned_from == ["stated topics"]
    best = [graph.author(str(n))["topics"][0] for n in people[450:]]
    assert sum(topic["id"] == f"club{n % 3}" for n, topic in enumerate(best)) > 145
    assert sum(topic["reasons"][0]["network"] == "twitter" for topic in best) > 145


def test_recent_articles_gain_weight_where_authors_change_their_beats(graph):
    beats = SPORT, HEALTH
    graph.link(
        [
            {"text": f"{beats[(n + (year > 2021)) % 2]} {n} {year}", "author": f"w{n}", "published": f"{year}-06-01"}
            for n in range(120)
            for year in (2018, 2019, 2020, 2021, 2022, 2023, 2024)
        ],
        only=["topics"],
    )
    assert graph.assign_authors().learned_from == ["later articles"]
    assert next(iter(topics(graph, "w0"))) == "health"


def test_a_reload_changes_nothing_and_replace_drops_an_unfollow(graph, file):
    both = file("f.csv", "follower,followed\na,b\na,c\n")
    graph.load(both, origin="net")
    revision = graph.store.revision
    assert (graph.load(both, origin="net").unchanged, graph.store.revision) == (2, revision)
    report = graph.load(file("g.csv", "follower,followed\na,b\n"), origin="net", replace=True, force=True)
    assert (report.deleted, ids(graph)) == ({"follows": 1}, ["a", "b"])


def test_a_broken_row_costs_only_itself(graph, file):
    report = graph.load(file("f.csv", f"follower,followed\na,\na,b|c\n@,b\na,{'x' * 300}\n"))
    assert (report.follows, [cause.split("line ")[1][:11] for cause in report.causes]) == (
        2,
        ["2: followed", "4: follower", "5: followed"],
    )


def test_leaders_on_an_entity_follow_removals_and_merges(sample, file):
    sample.load(file("mine.csv", "id,name,type\nz,Zyntrel Orvane,organization\n"))
    post(sample, "Ada Quill", "Microsoft reported a profit.", 2)
    post(sample, "Bo Marsh", "Zyntrel Orvane reported a profit.", 3)

    def leaders():
        return [(each["name"], each["articles"]) for each in sample.leading_authors(entity="Q2283")]

    assert leaders() == [("Ada Quill", 2)]
    sample.merge("z", "Q2283")
    assert leaders() == [("Bo Marsh", 3), ("Ada Quill", 2)]
    sample.merge("z", "Q2283", undo=True)
    sample.remove(article=sample.author("Ada Quill")["latest"][0]["id"])
    assert leaders() == [("Ada Quill", 1)]


def test_similar_authors_and_fitting_articles(graph, run):
    post(graph, "Ada Quill", SPORT, 3)
    post(graph, "Bo Marsh", "The goalkeeper saved a penalty and his team won the league.", 2)
    post(graph, "=Cy Doe", HEALTH, 3)
    assert "3 of 3 authors" in run("authors").stderr
    assert [each["name"] for each in graph.similar_authors("Ada Quill")] == ["Bo Marsh"]
    fitting = graph.articles_for("Ada Quill")
    assert fitting
    assert {each["id"] for each in fitting} <= {each["id"] for each in graph.author("Bo Marsh")["latest"]}
    assert [each["name"] for each in graph.leading_authors(topic="sport")] == ["Ada Quill", "Bo Marsh"]
    assert "of what they wrote (3)" in run("authors", "ada quill").stdout
    assert "'=Cy Doe" in run("authors", "--topic", "health", "--format", "csv").stdout
    assert json.loads(run("topics", "sport", "--format", "json").stdout)["articles"] == 5
    assert "no author 'nobody'" in run("authors", "nobody", status=1).stderr


def test_a_new_taxonomys_id_does_not_rename_what_was_written(graph, file):
    graph.train_topics(taxonomy=file("a.csv", "id,name\n1,football\n"))
    post(graph, "Ada Quill", SPORT, 3)
    graph.train_topics(taxonomy=file("b.csv", "id,name\n1,medicine\n"))
    graph.load(file("known.csv", "author,topics\nbo,medicine\n"))
    graph.assign_authors()
    assert [list(topics(graph, author)) for author in ("Ada Quill", "bo")] == [["football"], ["medicine"]]


def test_a_graph_without_authors_or_topics(graph):
    assert graph.assign_authors().authors == 0
    graph.link([{"text": "Hello", "author": "Ada Quill"}])
    assert graph.assign_authors().with_topics == 0
    assert graph.similar_authors("Ada Quill") == graph.articles_for("Ada Quill") == graph.topics() == []
