"""`train names`: teach a tagger a user's language or domain, and adopt it only if it is better."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from newsgraph.core.errors import BadInput
from newsgraph.core.records import TYPES, Article, OnProgress
from newsgraph.io.sources import Source
from newsgraph.linking.batch import locate
from newsgraph.linking.inputs import look_up
from newsgraph.models import write_model
from newsgraph.ner.tagger import Tagger
from newsgraph.pipeline.pipeline import Pipeline, texts_of
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.language import ENGLISH, code_of
from newsgraph.training.common.datasets import passage_of
from newsgraph.training.ner.conll import read_conll
from newsgraph.training.ner.examples import Passage
from newsgraph.training.ner.shipped import onward, script_of

MIN_NAMES = 100
_HELD_OUT = 5  # one passage in this many


@dataclass
class NamesReport:
    language: str
    names: int  # that it learned from
    before: float  # F1 on the held-out passages
    after: float
    adopted: bool


def train_own_names(
    pipeline: Pipeline, sources: list[Source], language: str | None, progress: OnProgress
) -> NamesReport:
    passages = [passage_of(gold, unknown=("other",)) for source in sources for gold in read_conll(source)]
    marked = Counter(name.types for passage in passages for name in passage.names if name.types)
    if marked.total() < MIN_NAMES:
        raise BadInput(f"the labels mark {marked.total()} names, and a tagger needs at least {MIN_NAMES} to learn from")
    unmarked = tuple(type for type in TYPES if not any(type in types for types in marked))
    passages = [passage._replace(unmarked=unmarked) for passage in passages]
    # By content, so that a passage that stands twice is on one side, and stays there as the labels grow.
    held_out = [passage for passage in passages if crc32(passage.text.encode()) % _HELD_OUT == 0]
    training = [passage for passage in passages if crc32(passage.text.encode()) % _HELD_OUT]
    if not all(any(passage.names for passage in part) for part in (held_out, training)):
        raise BadInput("the labels have too few distinct passages to hold some out. Split them into sentences")
    code = code_of(language or _language_of(pipeline, passages))
    if not (code.isascii() and code.isalpha() and len(code) <= 3):
        raise BadInput(f"--language must be a code such as es or pl, not {language!r}")
    present = pipeline.tagger(pipeline.tagger_language(code))
    trained = onward(present, training, script_of(training, code), pipeline.index, pipeline.lexicon, progress)
    before, after = (_f1(pipeline, tagger, held_out) for tagger in (present, trained))
    if after > before:
        write_model(pipeline.models.folder / f"names-{code}.npz", trained.to_arrays(), TEXT_VERSION)
    return NamesReport(code, sum(len(passage.names) for passage in training), before, after, after > before)


def _language_of(pipeline: Pipeline, passages: Sequence[Passage]) -> str:
    languages = pipeline.annotate([Article(passage.text, "-") for passage in passages[:200]]).languages
    return Counter(language or ENGLISH for language in languages).most_common(1)[0][0]


def _f1(pipeline: Pipeline, tagger: Tagger, passages: Sequence[Passage]) -> float:
    """Exact span and type, over the types that the labels mark."""
    texts = texts_of([Article(passage.text, "-") for passage in passages])
    word_stats = pipeline.lexicon.describe(texts)
    names = tagger.tag(texts, word_stats, look_up(pipeline.index, texts, word_stats, tagger.script)[1]).names
    columns = (column.tolist() for column in (*locate(texts, names.first, names.last), names.type))
    found = [(text // 2, start, end, TYPES[type]) for text, start, end, type in zip(*columns, strict=True)]
    found = [name for name in found if name[3] not in passages[0].unmarked]
    wanted = {
        (at, *name[:2]): name.types for at, passage in enumerate(passages) for name in passage.names if name.types
    }
    right = sum(name[3] in wanted.get(name[:3], ()) for name in found)
    return round(200 * right / max(len(found) + len(wanted), 1), 1)
