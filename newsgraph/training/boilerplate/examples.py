"""What the model learns from: the labelled news in several layouts, written lines, and texts that are all story."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from newsgraph.core.errors import BadInput
from newsgraph.training.boilerplate.labels import Labelled, read_labels
from newsgraph.training.common.datasets import DataFolder
from newsgraph.training.common.everyday_news import read_articles
from newsgraph.training.common.gold import Gold

# By how many texts are drawn. Without them a headline passes for a teaser, and any biography for an author's.
_CLEAN_SETS = {
    "timeseries/dow.news.train": 2000,
    "events/fintweets.train": 1000,
    "labelled/relations/core.train": 1500,
    "labelled/relations/knowledgenet.train": 600,
    "linking/gold/wned-wiki": 200,
}
_STATEMENT_END = re.compile(r"[a-z]{4}[.!?]")
_SENTENCE_START = re.compile(r"^|(?<=[a-z]{2}[.?] )(?=[A-Z])")
_LINE = re.compile(r"[^\n]+")
_HOSTS = 3  # texts that each written line is put in


def training_examples(data: DataFolder) -> list[Labelled]:
    random, news = Random(0), read_labels(data.folder, "train")
    if not news:
        raise BadInput("the data folder lacks the news in which boilerplate was model-labelled")
    allowed = {gold.id for gold in data.without_test_sentences(each.gold for each in news)}
    news = [each for each in news if each.gold.id in allowed]
    layouts = random.choices([_whole, _headed, _cut], [4, 1, 2], k=len(news))
    clean = []
    for file, count in _CLEAN_SETS.items():
        documents = data.without_test_sentences(read_articles(data.folder / f"{file}.jsonl.gz"))
        clean += random.sample(documents, min(count, len(documents)))
    return [
        *(layout(each) for layout, each in zip(layouts, news, strict=True)),
        *map(_all_story, clean),
        *_written([each.gold for each in news], random),
    ]


def _whole(labelled: Labelled) -> Labelled:
    return labelled


def _headed(labelled: Labelled) -> Labelled:
    """As in a file of plain text, whose first line is the title."""
    gold, starts, boilerplate = labelled
    if not gold.title:
        return labelled
    head = f"{gold.title}\n\n"
    moved = [0, *(start + len(head) for start in starts)]
    return Labelled(Gold(head + gold.text, gold.id), moved, [False, *boilerplate])


def _cut(labelled: Labelled) -> Labelled:
    """A short text: the labelled lines, each after the line before it."""
    gold, starts, boilerplate = labelled
    lines = list(_LINE.finditer(gold.text))
    text, moved = "", []
    for line, following in zip(lines, [*lines[1:], lines[-1]], strict=True):
        if any(line.start() <= start < following.end() for start in starts):
            moved += [start - line.start() + len(text) for start in starts if line.start() <= start < line.end()]
            text += f"{line[0]}\n\n"
    return Labelled(Gold(text, gold.id), moved, boilerplate)


def _all_story(gold: Gold) -> Labelled:
    """Its opening and its statements. What else it has may be a dateline or a credit."""
    starts = [0, *(end.start() for end in _STATEMENT_END.finditer(gold.text))]
    return Labelled(Gold(gold.text, gold.text), starts, [False] * len(starts))


def _written(news: list[Gold], random: Random) -> Iterator[Labelled]:
    """Lines that a model wrote, with what the news lacks: press releases' footers, and prose about the agencies."""
    for row in Path(__file__).with_name("model-written.txt").read_text("utf-8").splitlines():
        sign, line = row.split(" ", 1)
        for host in random.choices(news, k=_HOSTS):
            lines = _LINE.findall(host.text)[: random.choice([1, 2, 4, 40])]
            place = random.choice([len(lines), random.randrange(len(lines) + 1)])
            before = "".join(f"{each}\n\n" for each in lines[:place])
            starts = [len(before) + start.start() for start in _SENTENCE_START.finditer(line)]
            text = before + "\n\n".join([line, *lines[place:]])
            yield Labelled(Gold(text, line), starts, [sign == "+"] * len(starts))
