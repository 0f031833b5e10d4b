"""The teacher's labels for plain text. They take hours to make without a GPU, so they are kept in the user's cache."""

from random import Random

import msgspec

from newsgraph.core.atomic import atomic_write
from newsgraph.core.kernels import CACHE
from newsgraph.core.records import OnProgress, content_hash
from newsgraph.training.common.datasets import ENGLISH_SETS, DataFolder
from newsgraph.training.ner.augment import recased
from newsgraph.training.ner.datasets import everyday_passages, passages_of
from newsgraph.training.ner.examples import Marked, Passage

LABELS = CACHE.parent / "teacher-names.json"
_EVERYDAY_CHANCE = 2.0  # these passages alone follow newsgraph's own conventions


def teacher_examples(data: DataFolder) -> list[Passage]:
    passages = passages_of(data, ENGLISH_SETS) + everyday_passages(data, _EVERYDAY_CHANCE)
    return passages + list(recased(passages, 0.1))


def plain_passages(data: DataFolder) -> list[Passage]:
    """With the texts of the labelled sets, in which the teacher fills in the types that their labellers passed over."""
    labelled = ((passage.text, passage.chance) for passage in passages_of(data, ENGLISH_SETS))
    passages = [
        Passage(text, [], marks_handles=True, chance=chance) for text, chance in (*data.plain_texts(), *labelled)
    ]
    Random(0).shuffle(passages)
    return passages


def teacher_labelled(data: DataFolder, progress: OnProgress) -> list[Passage]:
    plain = plain_passages(data)
    known = msgspec.json.decode(LABELS.read_bytes(), type=dict[int, list[Marked]]) if LABELS.exists() else {}
    if any(content_hash(passage.text) not in known for passage in plain):
        from newsgraph.training.ner.teacher import Teacher

        teacher = Teacher()
        teacher.fit(teacher_examples(data), progress)
        known = {content_hash(passage.text): passage.names for passage in teacher.label(plain, progress)}
        LABELS.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(LABELS) as draft:
            draft.write_bytes(msgspec.json.encode(known))
    return [passage._replace(names=known[content_hash(passage.text)]) for passage in plain]
