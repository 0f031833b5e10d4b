"""The teacher's labels for unlabelled news. They take an hour to make, so they are kept in the user's cache."""

from collections.abc import Iterator, Sequence

import msgspec

from newsgraph.core.kernels import CACHE
from newsgraph.core.records import OnProgress, Progress
from newsgraph.training.common.extras import require
from newsgraph.training.common.gold import Gold, GoldMention
from newsgraph.training.ner.teacher import TEACHER, Teacher

LABELS = CACHE.parent / f"{TEACHER.replace('/', '--')}.jsonl"


def model_labelled(texts: Sequence[str], progress: OnProgress) -> Iterator[Gold]:
    LABELS.parent.mkdir(parents=True, exist_ok=True)
    LABELS.touch()
    known = {gold.text: gold for gold in msgspec.json.Decoder(Gold).decode_lines(LABELS.read_bytes())}
    if missing := [text for text in texts if text not in known]:
        require("teacher")
        teacher = Teacher()
        with LABELS.open("ab", buffering=0) as cache:
            for done, text in enumerate(missing):
                progress(Progress("Labelling news", done, "articles", done / len(missing)))
                known[text] = Gold(text, mentions=msgspec.convert(teacher.names(text), list[GoldMention]))
                cache.write(msgspec.json.encode(known[text]) + b"\n")
    return (known[text] for text in texts)
