import pytest

import newsgraph
from newsgraph.training.common.gold import Gold, GoldMention
from newsgraph.training.evaluate import tasks
from newsgraph.training.linking.evaluate import count_links
from newsgraph.training.ner.evaluate import count_names


def said(start, end, entity=None, type="person"):
    return {"start": start, "end": end, "entity": entity, "type": type}


MENTIONS = [
    GoldMention(0, 5, "a", alternatives=[GoldMention(0, 3, "b")]),
    GoldMention(10, 15, None),
    GoldMention(20, 25, "c", optional=True),
]


@pytest.mark.parametrize(
    ("link", "partial", "counts"),
    [
        (said(0, 5, "a"), False, (1, 1, 1)),
        (said(0, 3, "b"), False, (1, 1, 1)),
        (said(0, 4, "a"), False, (0, 1, 1)),
        (said(10, 15, "x"), True, (0, 1, 1)),
        (said(20, 25, "x"), False, (0, 0, 1)),
        (said(30, 35, "x"), False, (0, 1, 1)),
        (said(30, 35, "x"), True, (0, 0, 1)),
    ],
)
def test_what_counts_as_a_right_or_a_wrong_link(link, partial, counts):
    assert count_links(Gold("x" * 40, mentions=MENTIONS, partial=partial), {"mentions": [link]}) == counts


def test_handles_and_unscored_types_count_on_neither_side():
    gold = Gold("Ann @bob Euro", mentions=[GoldMention(0, 3, type="PER"), GoldMention(9, 13, type="MISC")])
    assert count_names(gold, {"mentions": [said(0, 3), said(4, 8), said(9, 13, type="other")]}) == (1, 1, 1)


def test_a_broken_gold_file_is_refused_with_its_line(sample, file):
    gold = file("gold.jsonl", [{"text": "a"}, {"text": "a", "mentions": [{"start": 0, "end": 9}]}])
    with pytest.raises(newsgraph.NewsgraphError, match=r"line 2.*outside the text"):
        sample.evaluate(gold)


@pytest.mark.parametrize("task", ["links", "names", "relevance", "relations", "sentiment", "aspects"])
def test_a_file_without_the_tasks_labels_is_refused(graph, file, task):
    gold = file("gold.jsonl", [{"text": "It rained.", "judged": [], "relations": [], "targets": []}])
    with pytest.raises(newsgraph.NewsgraphError, match=f"no labels for the task '{task}'. Check `task`"):
        graph.evaluate(gold, task)


def test_an_unknown_task_is_refused_with_the_list(graph):
    with pytest.raises(newsgraph.NewsgraphError, match=", ".join(tasks())):
        graph.evaluate("gold.jsonl", "weather")
