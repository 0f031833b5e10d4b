"""What the labels of NER sets mean in newsgraph's types."""

from collections.abc import Iterable

from msgspec.structs import replace

from newsgraph.core.records import TYPES
from newsgraph.training.common.datasets import MISC, DataFolder, NameSet, Types
from newsgraph.training.common.everyday_news import DOUBTFUL
from newsgraph.training.common.gold import Gold
from newsgraph.training.ner.evaluate import SCORED_TYPES
from newsgraph.training.ner.examples import Marked, Passage

_LABELS: dict[Types, str] = {
    ("person",): "writer musicalartist politician scientist researcher",
    ("organization",): "politicalparty band university",
    ("location",): "country building",
    ("product",): "product programlang pro",
    ("other",): "creative-work art event other election award book album song poem conference evt norp locderiv",
    ("organization", "other"): "academicjournal magazine",
    MISC: "misc oth prod",
}
_LABEL_TYPES = {label: types for types, labels in _LABELS.items() for label in labels.split()}
_NO_NAMES = ("time", "num", "date", "money", "drv", "orgpart", "locpart", "perpart", "othpart")


def label_types(label: str) -> Types:
    """Few-NERD's labels are "organization-company" and the like."""
    for key in (label.lower(), label.lower().partition("-")[0]):
        if found := _LABEL_TYPES.get(key) or tuple(type for type in TYPES if type == SCORED_TYPES.get(key)):
            return found
    return ()


def passage_of(gold: Gold, unmarked: Types = (), chance: float = 1.0, unknown: Types = ()) -> Passage:
    """`unknown` is what a label means that is not listed here."""
    names = []
    for mention in gold.mentions:
        label, written = mention.type or "", gold.text[mention.start : mention.end]
        if label.lower() not in _NO_NAMES:
            types = () if mention.optional else label_types(label) or unknown
            common_noun = written.islower() and "other" in types and not unknown
            start = mention.start + written.startswith("#")
            names.append(Marked(start, mention.end, () if common_noun else types))
    marks_handles = any(gold.text.startswith("@", name.start) for name in names)
    return Passage(gold.text, names, unmarked, marks_handles, chance)


def everyday_passages(data: DataFolder, chance: float) -> list[Passage]:
    """A demonym or an exchange is optional as a link, but it is a name all the same."""
    passages = []
    for gold in (each.alone() for each in data.excerpts if each.subject != DOUBTFUL):
        names = [replace(each, optional=False) if each.entity else each for each in gold.mentions]
        passages.append(passage_of(replace(gold, mentions=names), chance=chance, unknown=TYPES))
    return passages


def passages_of(data: DataFolder, sets: Iterable[NameSet]) -> list[Passage]:
    return [passage_of(gold, each.unmarked, each.chance) for each in sets for gold in data.names(each.file)]
