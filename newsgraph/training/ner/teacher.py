"""A large transformer that learns from the labelled names, and then labels plain text for the small models."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.records import TYPES, OnProgress, Progress
from newsgraph.encoder.windows import sentences_of, windows
from newsgraph.linking.batch import locate
from newsgraph.ner import crf
from newsgraph.ner.tagger import names_in
from newsgraph.text.tokens import Texts
from newsgraph.training.common.torch_loop import DEVICE, descend, mixed_precision, partial_label_loss
from newsgraph.training.ner.examples import Marked, Passage, tags_of_tokens, texts_of_passages

TEACHER = "FacebookAI/roberta-base"
_WINDOW, _MAX_PIECES = 160, 400
_BATCH, _EPOCHS, _RATE = 64, 4, 5e-5
_SURE = 0.6  # under this, a name is optional


class Teacher:
    def __init__(self, pretrained: str = TEACHER) -> None:
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(pretrained)
        self.model = AutoModelForTokenClassification.from_pretrained(pretrained, num_labels=crf.TAGS).to(DEVICE)

    def fit(self, passages: Sequence[Passage], progress: OnProgress) -> None:
        texts, random = texts_of_passages(passages), np.random.default_rng(0)
        allowed = torch.from_numpy(tags_of_tokens(passages, texts)).to(DEVICE)
        every = list(windows(sentences_of(texts), _WINDOW))
        owner = (texts.first_token.searchsorted([tokens[0] for tokens in every], "right") - 1) // 2
        chance = np.array([passage.chance for passage in passages])[owner]
        drawn = random.permutation(np.repeat(np.arange(len(every)), random.poisson(_EPOCHS * chance)))
        batches = [[every[at] for at in part] for part in np.array_split(drawn, -(-len(drawn) // _BATCH))]
        self.model.train()
        losses = (partial_label_loss(self._tags(texts, each), allowed[np.concatenate(each)]) for each in batches)
        descend(self.model.parameters(), losses, len(batches), _RATE, "Training the teacher", progress)

    def label(self, plain: Sequence[Passage], progress: OnProgress) -> list[Passage]:
        """The same passages, with the names that it finds."""
        texts = texts_of_passages(plain)
        belief = self._belief(texts, progress)
        names = names_in(texts, np.arange(len(belief)), belief, texts.tokens.opens[:-1])
        found: list[list[Marked]] = [[] for _ in plain]
        places = (column.tolist() for column in locate(texts, names.first, names.last))
        for text, start, end, type, score in zip(*places, names.type.tolist(), names.score.tolist(), strict=True):
            found[text // 2].append(Marked(start, end, (TYPES[type],) if score >= _SURE else ()))
        return [passage._replace(names=names, unmarked=()) for passage, names in zip(plain, found, strict=True)]

    def _belief(self, texts: Texts, progress: OnProgress) -> Floats:
        every = sorted(windows(sentences_of(texts), _WINDOW), key=len)
        scores = np.empty((len(texts.tokens.word), crf.TAGS), np.float32)
        self.model.eval()
        with torch.inference_mode():
            for at in range(0, len(every), 4 * _BATCH):
                batch = every[at : at + 4 * _BATCH]
                scores[np.concatenate(batch)] = self._tags(texts, batch).cpu().numpy()
                progress(Progress("Labelling names", at, "passages", at / len(every)))
        return crf.consistent(scores, texts.tokens.opens[:-1])

    def _tags(self, texts: Texts, batch: Sequence[Ints]) -> Any:
        """The log-probabilities of each token's tags, read at the piece in which it starts."""
        encoded = self.tokenizer(
            list(_spelled(texts, batch)),
            padding=True,
            truncation=True,
            max_length=_MAX_PIECES,
            return_offsets_mapping=True,
            return_tensors="np",
        )
        ends = np.maximum.accumulate(encoded.pop("offset_mapping")[:, :, 1], axis=1)
        starts = (texts.tokens.start[tokens] - texts.tokens.start[tokens[0]] for tokens in batch)
        heads = [row * ends.shape[1] + ends[row, :-1].searchsorted(start, "right") for row, start in enumerate(starts)]
        with mixed_precision():
            logits = self.model(**{name: torch.from_numpy(each).to(DEVICE) for name, each in encoded.items()}).logits
        return logits.flatten(0, 1)[np.concatenate(heads)].float().log_softmax(-1)


def _spelled(texts: Texts, batch: Sequence[Ints]) -> Iterator[str]:
    """With typewriter quotes, which the teacher reads as one piece each."""
    for tokens in batch:
        codes = texts.characters.codes[texts.tokens.start[tokens[0]] : texts.tokens.end[tokens[-1]]]
        yield texts.characters.plain[codes].tobytes().decode("utf-32-le", "replace")
