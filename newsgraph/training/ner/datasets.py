"""What the labels of NER sets mean in newsgraph's types."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from newsgraph.core.records import TYPES
from newsgraph.training.common.datasets import MISC, DataFolder, NameSet, Types
from newsgraph.training.common.everyday_news import DOUBTFUL, read_written
from newsgraph.training.common.gold import Gold
from newsgraph.training.ner.augment import with_other_places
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
_PLACES, _AS_WRITTEN, _COPIES = 2500, 2, 4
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
    return [_model_labelled(each.alone(), chance) for each in data.excerpts if each.subject != DOUBTFUL]


def written_passages(news: Iterable[Passage]) -> list[Passage]:
    """The model-written ones, and copies with other places that the news often names."""
    named = Counter(each.text[start:end] for each in news for start, end, types in each.names if types == ("location",))
    places = [name for name, _ in named.most_common(_PLACES) if name.istitle()]
    written = [_model_labelled(gold, 1) for gold in read_written("taggers")]
    return written * _AS_WRITTEN + list(with_other_places(written, places, _COPIES) if places else ())


def _model_labelled(gold: Gold, chance: float) -> Passage:
    """A demonym or an exchange is optional as a link, but it is a name all the same."""
    names = [replace(each, optional=False) if each.entity else each for each in gold.mentions]
    return passage_of(replace(gold, mentions=names), chance=chance, unknown=TYPES)


def passages_of(data: DataFolder, sets: Iterable[NameSet]) -> list[Passage]:
    return [passage_of(gold, each.unmarked, each.chance) for each in sets for gold in data.names(each.file)]
