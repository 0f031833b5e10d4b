"""The sentence encoder that word embeddings are distilled from. Its answers are kept in the user's cache."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from newsgraph.core.arrays import Floats
from newsgraph.core.kernels import CACHE
from newsgraph.core.records import OnProgress, Progress

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_PIECES, _PIECES_A_PASS = 64, 1024


class Encoder:
    def __init__(self, progress: OnProgress) -> None:
        from transformers import AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.progress = progress

    def words(self) -> list[str]:
        """Those that it knows whole, the commonest first."""
        pieces = self.tokenizer.get_vocab()
        return [piece for piece in sorted(pieces, key=pieces.get) if piece.isascii() and piece.isalpha()]

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each."""
        name = blake2b("\0".join([ENCODER, *texts]).encode(), digest_size=8).hexdigest()
        path = CACHE.parent / f"encoded-{name}.npy"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, self._encoded(texts))
        vectors: Floats = np.load(path).astype(np.float32)
        return vectors

    def _encoded(self, texts: Sequence[str]) -> Floats:
        import torch
        from transformers import AutoModel

        model = AutoModel.from_pretrained(ENCODER).eval().requires_grad_(False).to(torch.bfloat16)
        pieces = self.tokenizer(list(texts), truncation=True, max_length=_PIECES)["input_ids"]
        lengths = np.array([len(each) for each in pieces])
        vectors, done = np.empty((len(texts), model.config.hidden_size), np.float16), 0
        for length in np.unique(lengths):  # texts of one length need no padding
            alike = np.flatnonzero(lengths == length)
            for batch in np.array_split(alike, 1 + len(alike) * length // _PIECES_A_PASS):
                states = model(torch.tensor([pieces[at] for at in batch])).last_hidden_state
                vectors[batch] = torch.nn.functional.normalize(states.float().mean(1)).numpy()
                done += len(batch) * length
                self.progress(Progress("Encoding", int(done), "word pieces", done / lengths.sum()))
        return vectors
