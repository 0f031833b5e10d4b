from itertools import product

import numpy as np
import pytest

from newsgraph.core.records import Article
from newsgraph.graph.facts.edges import MIN_SCORE
from newsgraph.stages.extraction.candidates import REACH, every_pairing, find_candidates


def stated(graph, text, *keys):
    relations = graph.annotate(text)["relations"]
    return {(each["head"]["text"], each["type"], each["tail"]["text"], *map(each.get, keys)) for each in relations}


@pytest.mark.parametrize(
    "text",
    [
        "Microsoft bought Nokia on Monday.",
        "Nokia was bought by Microsoft on Monday.",
        "Microsoft Acquires Nokia",
        "Nokia sold to Microsoft",
        "Microsoft completed its takeover of the phone maker Nokia.",
        "Microsoft, which is not known for haste, has acquired Nokia.",
    ],
)
def test_the_buyer_is_the_head_however_it_is_put(sample, text):
    assert stated(sample, text, "status") == {("Microsoft", "ACQUIRED", "Nokia", "current")}


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Zyntrel raised $40 million in a round led by Google.", ("Google", "INVESTED_IN", "Zyntrel")),
        ("Zyntrel was founded by Ann Okafor in 2011.", ("Zyntrel", "FOUNDED_BY", "Ann Okafor")),
        ("Zyntrel chief executive Ann Okafor resisted the idea.", ("Ann Okafor", "CEO_OF", "Zyntrel")),
        ("Prices will fall, said Ann Okafor, an analyst at Google.", ("Ann Okafor", "WORKS_FOR", "Google")),
        ("Zyntrel, a subsidiary of Google, made a loss.", ("Zyntrel", "SUBSIDIARY_OF", "Google")),
        ("Microsoft has teamed up with Nokia to make phones.", ("Microsoft", "PARTNERS_WITH", "Nokia")),
        ("Microsoft fell further behind its rival Google.", ("Microsoft", "COMPETES_WITH", "Google")),
        ("Apple unveiled the iPhone on Tuesday.", ("iPhone", "PRODUCT_OF", "Apple")),
        ("Shares of Seattle-based Amazon fell.", ("Amazon", "HEADQUARTERED_IN", "Seattle")),
        ("Ann Okafor graduated from Stanford University.", ("Ann Okafor", "EDUCATED_AT", "Stanford University")),
        ("Ann Okafor was born in London.", ("Ann Okafor", "BORN_IN", "London")),
        ("Ann Okafor is married to Tom Weller.", ("Ann Okafor", "SPOUSE_OF", "Tom Weller")),
    ],
)
def test_each_type_is_found_and_nothing_else(sample, text, fact):
    assert stated(sample, text) == {fact}


@pytest.mark.parametrize(
    "text",
    [
        "Microsoft did not buy Nokia.",
        "Microsoft denied that it had bought Nokia.",
        "Microsoft is rumoured to have bought Nokia.",
        "Microsoft has reportedly acquired Nokia.",
        "Has Microsoft bought Nokia?",
        "Microsoft wants to buy Nokia.",
        "Microsoft is in talks to buy Nokia.",
        "If Microsoft buys Nokia, prices will rise.",
        "Regulators blocked Microsoft's takeover of Nokia.",
        "Microsoft's acquisition of Nokia was blocked by regulators.",
        "Microsoft's deal to buy Nokia fell through.",
        "Microsoft sued Nokia on Monday.",
        "AT&T was pursuing a merger with Nokia.",
        "Fox News YouTube",
        "Tom Cotton, Newsweek",
    ],
)
def test_what_is_not_said_to_have_happened_is_no_relation(sample, text):
    assert stated(sample, text) == set()


@pytest.mark.parametrize("text", ["Microsoft did not buy Nokia.", "Microsoft is in talks to buy Nokia."])
def test_the_fast_models_know_a_denial_and_a_rumour_too(sample, text):
    assert sample.annotate(text, effort="fast")["relations"] == []
    assert sample.annotate("Microsoft has bought Nokia.", effort="fast")["relations"][0]["type"] == "ACQUIRED"


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Ada Quill, not Bo Marsh, founded Korvane.", {("Korvane", "FOUNDED_BY", "Ada Quill", "current")}),
        ("Intel named Pat Gelsinger as chief executive.", {("Pat Gelsinger", "CEO_OF", "Intel", "current")}),
        (
            "Starbucks named Brian Niccol as its new CEO, replacing Laxman Narasimhan.",
            {("Brian Niccol", "CEO_OF", "Starbucks", "current"), ("Laxman Narasimhan", "CEO_OF", "Starbucks", "past")},
        ),
        (
            "Gazprom bought the unit. Yukos claims the sale was meant to punish its founder Mikhail Khodorkovsky.",
            {("Yukos", "FOUNDED_BY", "Mikhail Khodorkovsky", "current")},
        ),
        ("Donald Trump met a young voter on Monday. She went to American University.", set()),
    ],
)
def test_a_relation_goes_to_the_right_one_of_several(sample, text, facts):
    assert stated(sample, text, "status") == facts


def test_a_sentence_reads_the_same_in_any_batch(sample, file):
    texts = ["Nokia, which Microsoft bought in 2014, cut 900 jobs.", "Zyntrel was founded by Ann Okafor in 2011."]
    sample.link(file("two.jsonl", [{"id": text, "text": text} for text in texts]))
    for text, key in product(texts, ("relations", "events", "tone")):
        assert sample.article(text)[key] == sample.annotate(text)[key]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Microsoft has agreed to buy Nokia.", "announced"),
        ("Microsoft to acquire Nokia", "announced"),
        ("Ann Okafor, the former chief executive of Nokia, denied the charge.", "past"),
        ("Former Nokia chief executive Ann Okafor spoke on Monday.", "past"),
        ("Ann Okafor, the chief executive of Nokia, denied the charge.", "current"),
    ],
)
def test_status(sample, text, status):
    assert [fact[3] for fact in stated(sample, text, "status")] == [status]


def test_a_pronoun_brings_in_a_name_from_the_sentence_before(sample):
    text = "Microsoft had a busy week. The company bought Nokia on Monday."
    (relation,) = sample.annotate({"title": "A deal", "text": text})["relations"]
    assert (relation["head"]["start"], relation["head"]["text"], relation["tail"]["text"]) == (0, "Microsoft", "Nokia")
    assert text[relation["evidence"]["start"] : relation["evidence"]["end"]] == "The company bought Nokia on Monday."


def test_a_doubt_about_a_pronoun_lowers_the_score(sample):
    opening = "Ann Okafor praised Mary Weller on Monday. "
    (named,) = sample.annotate(f"{opening}Ann Okafor was born in London.")["relations"]
    (alone,) = sample.annotate("Ann Okafor spoke on Monday. She was born in London.")["relations"]
    assert named["score"] > alone["score"]
    assert all(each["score"] < MIN_SCORE for each in sample.annotate(f"{opening}She was born in London.")["relations"])


def test_each_deal_of_a_sentence_keeps_its_own_terms(sample):
    text = "Facebook bought Instagram for $1 billion in April 2012, and acquired WhatsApp for $19bn in 2014."
    assert stated(sample, text, "amount", "currency", "date") == {
        ("Facebook", "ACQUIRED", "Instagram", 1e9, "USD", "2012-04"),
        ("Facebook", "ACQUIRED", "WhatsApp", 19e9, "USD", "2014"),
    }


def test_a_long_list_costs_in_proportion(sample):
    names = [f"Zyn{first}{second}x Corp" for first in "abcdefghijklmnopqrstuvwxy" for second in "abcdefghijklmnopqrst"]
    batch = sample.pipeline().linked([Article(f"Microsoft met {' with '.join(names)}.")])
    candidates = find_candidates(batch, every_pairing())
    assert len(candidates.ends.first) > 400
    assert np.bincount(candidates.left).max() <= REACH


def test_another_language_gets_none_and_is_counted(sample, file, run):
    german = {"text": "Microsoft hat Nokia gekauft.", "language": "de"}
    assert sample.annotate(german)["relations"] is None
    path = file("two.jsonl", [german, {"text": "Microsoft bought Nokia."}])
    assert "1 in a language with no relation model" in run("link", path).stderr


def test_a_country_is_no_company_and_an_ambiguous_pronoun_makes_no_edge(sample):
    assert not {fact for fact in stated(sample, "The French drinks brand is owned by Microsoft.") if "French" in fact}
    sample.link({"text": "Microsoft and Google met on Monday. Google warned Microsoft. It bought Nokia."})
    assert sample.facts(type="ACQUIRED") == []


def test_a_verb_in_a_headline_is_no_part_of_a_name(sample):
    assert stated(sample, "Apple Acquires Zyntrel") == {("Apple", "ACQUIRED", "Zyntrel")}


def test_evaluate_counts_direction_and_only_the_judged_types(sample, file):
    buyer, bought = [{"start": 0, "end": 9}], [{"start": 17, "end": 22}]
    documents = [
        {
            "text": "Microsoft bought Nokia.",
            "judged": judged,
            "relations": [{"type": "ACQUIRED", "head": head, "tail": tail}],
        }
        for judged, head, tail in [(["ACQUIRED"], buyer, bought), (["ACQUIRED"], bought, buyer), ([], bought, buyer)]
    ]
    score = sample.evaluate(file("gold.jsonl", documents), "relations")
    assert (score["precision"], score["recall"], score["gold"]) == (50, 50, 2)
