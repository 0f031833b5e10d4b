"""`train names`: teach a tagger a user's language or domain."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import TYPES, Article, EntityType, OnProgress
from newsgraph.graph.index.layout import Index
from newsgraph.io.sources import Source
from newsgraph.linking.batch import locate
from newsgraph.linking.inputs import look_up
from newsgraph.ner.tagger import Tagger
from newsgraph.pipeline.pipeline import Pipeline, texts_of
from newsgraph.text.language import ENGLISH, code_of
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.adopt import Trainer, TrainingReport
from newsgraph.training.common.split import fold_of
from newsgraph.training.ner.augment import renamed
from newsgraph.training.ner.conll import read_conll
from newsgraph.training.ner.datasets import passage_of
from newsgraph.training.ner.examples import Passage, examples_of, script_of
from newsgraph.training.ner.fit import Hyperparams, fit

MIN_NAMES = 100


def train_names(
    pipeline: Pipeline, sources: list[Source], language: str | None, progress: OnProgress
) -> TrainingReport:
    passages = [passage_of(gold, unknown=("other",)) for source in sources for gold in read_conll(source)]
    marked = Counter(name.types for passage in passages for name in passage.names if name.types)
    if marked.total() < MIN_NAMES:
        raise BadInput(f"the labels mark {marked.total()} names, and a tagger needs at least {MIN_NAMES} to learn from")
    unmarked = tuple(type for type in TYPES if not any(type in types for types in marked))
    passages = [passage._replace(unmarked=unmarked) for passage in passages]
    code = code_of(language or _language_of(pipeline, passages))
    if not (code.isascii() and code.isalpha() and len(code) <= 3):
        raise BadInput(f"{option('language')} must be a code such as es or pl, not {language!r}")
    present = pipeline.linking.tagger(pipeline.tagger_language(code))
    return Trainer[Passage, Tagger](
        unit="name",
        size=lambda passage: len(passage.names),
        fold=lambda passage: fold_of(passage.text),
        train=lambda training: finetune_tagger(present, training, code, pipeline.index, pipeline.lexicon, progress),
        count=partial(_count, pipeline),
        to_arrays=Tagger.to_arrays,
    ).run(present, passages, pipeline.models.folder, f"names-{code}")


def finetune_tagger(
    start: Tagger, passages: Sequence[Passage], language: str, index: Index, lexicon: Lexicon, progress: OnProgress
) -> Tagger:
    """Go on from a tagger to a new language or domain, for which there are few labels."""
    names: dict[EntityType, list[str]] = {}
    for passage in passages:
        for name in (name for name in passage.names if len(name.types) == 1):
            names.setdefault(name.types[0], []).append(passage.text[name.start : name.end])
    shuffled = renamed([*passages] * 4, {type: sorted(set(own)) for type, own in names.items()}, chance=0.15)
    script = script_of(passages, language)
    examples = examples_of([*passages, *shuffled], index, lexicon, script)
    # Where a character is a word, the character is all there is to know of it.
    hyperparams = Hyperparams(epochs=12, noise=0.08 if script.uncased else 0.2, min_count=3)
    return Tagger(fit(examples, start.network, hyperparams, progress), script)


def _language_of(pipeline: Pipeline, passages: Sequence[Passage]) -> str:
    languages = pipeline.annotate([Article(passage.text, "-") for passage in passages[:200]]).languages
    return Counter(language or ENGLISH for language in languages).most_common(1)[0][0]


def _count(pipeline: Pipeline, tagger: Tagger, passages: Sequence[Passage]) -> list[list[int]]:
    """Each passage's `Counts`, by exact span and type, over the types that the labels mark."""
    texts = texts_of([Article(passage.text, "-") for passage in passages])
    word_stats = pipeline.lexicon.describe(texts)
    names = tagger.tag(texts, word_stats, look_up(pipeline.index, texts, word_stats, tagger.script)[1]).names
    wanted = [{(name.start, name.end): name.types for name in passage.names if name.types} for passage in passages]
    counts = [[0, 0, len(own)] for own in wanted]
    text, starts, ends = locate(texts, names.first, names.last)
    for passage, start, end, type in zip(text // 2, starts, ends, names.type, strict=True):
        counts[passage][0] += TYPES[type] in wanted[passage].get((start, end), ())
        counts[passage][1] += TYPES[type] not in passages[passage].unmarked
    return counts
