"""`train all`: rebuild the shipped models from a data folder."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from threadpoolctl import threadpool_limits

from newsgraph.core.atomic import atomic_write
from newsgraph.core.errors import BadInput
from newsgraph.core.extras import require
from newsgraph.core.records import OnProgress
from newsgraph.models import Arrays, write_model
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.boilerplate.shipped import rebuild_boilerplate
from newsgraph.training.common.datasets import Build, DataFolder, loaded
from newsgraph.training.embeddings.shipped import rebuild_embeddings
from newsgraph.training.encoder.shipped import rebuild_encoder, rebuild_encoder_linker
from newsgraph.training.extraction.fast_tone import rebuild_sentiment
from newsgraph.training.extraction.shipped import rebuild_extractor, rebuild_fast_extraction
from newsgraph.training.linking.shipped import distil_linker, rebuild_linker
from newsgraph.training.ner.shipped import rebuild_taggers
from newsgraph.training.phrases.shipped import rebuild_phrases
from newsgraph.training.quotes.shipped import rebuild_quotes
from newsgraph.training.topics.shipped import rebuild_topics


def _rebuild_links(build: Build) -> dict[str, Arrays]:
    """One part, since the linker is fitted to the tagger's scores and must be replaced with it."""
    models, trainer, english = rebuild_taggers(build)
    with threadpool_limits(1):
        return models | rebuild_linker(build, trainer.index, trainer.lexicon, english)


# Each gives its models by their files' names, and may use those of the parts before it.
PARTS: dict[str, Callable[[Build], Mapping[str, Arrays | bytes]]] = {
    "links": _rebuild_links,
    "boilerplate": rebuild_boilerplate,
    "meanings": rebuild_embeddings,
    "encoder": rebuild_encoder,
    "encoder-linker": rebuild_encoder_linker,
    "fast-linker": distil_linker,
    "quotes": rebuild_quotes,
    "extractor": rebuild_extractor,
    "fast-extraction": rebuild_fast_extraction,
    "sentiment": rebuild_sentiment,
    "topics": rebuild_topics,
    "phrases": rebuild_phrases,
}


def train_all(folder: Path, out: Path, teacher: bool, progress: OnProgress, only: Collection[str] = ()) -> None:
    if unknown := set(only).difference(PARTS):
        raise BadInput(f"there is no part {min(unknown)!r}. The parts are: {', '.join(PARTS)}")
    require("train")
    if teacher:
        require("teacher")
    data = DataFolder(folder)
    out.mkdir(parents=True, exist_ok=True)
    with loaded([data.graph], progress) as store:
        build = Build(data, store, out, teacher, progress)
        for part, rebuild in PARTS.items():
            if part in only or not only:
                for name, model in rebuild(build).items():
                    if isinstance(model, bytes):
                        with atomic_write(out / f"{name}.onnx") as draft:
                            draft.write_bytes(model)
                    else:
                        write_model(out / f"{name}.npz", model, TEXT_VERSION)
