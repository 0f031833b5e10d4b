"""Trained vectors of both kinds: their file, and a word's neighbours among them."""

import zlib
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from newsgraph.core.arrays import Floats, unit
from newsgraph.core.errors import BadInput, NewsgraphError, NotFound, option
from newsgraph.models import Models, write_model
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.vectors.byte2vec import Byte2Vec
from newsgraph.vectors.corpus import MAX_LENGTH, plain

KINDS = ("word2vec", "byte2vec")
FILE = "word-vectors.npz"


class Neighbour(NamedTuple):
    model: str
    near: str  # the word that was asked for, or the one that stood in for it
    word: str
    similarity: float  # a cosine


class WordVectors:
    def __init__(self, words: list[str], vectors: dict[str, Floats], network: Byte2Vec) -> None:
        """`vectors` has, for each of KINDS, a row for each word."""
        self.words, self.network = words, network
        self.rows = {word: row for row, word in enumerate(words)}
        self.vectors = {kind: unit(vectors[kind]) for kind in KINDS}

    @classmethod
    def read(cls, folder: Path) -> "WordVectors":
        path = folder / FILE
        if not path.is_file():
            raise NotFound("no word vectors have been trained in this database. Run `newsgraph train vectors` first")
        try:
            arrays = Models(folder, TEXT_VERSION).read(path.stem)
            return cls(arrays["words"].tolist(), arrays, Byte2Vec.from_arrays(arrays))
        except (BadZipFile, EOFError, KeyError, ValueError, zlib.error):
            raise NewsgraphError(f"{path} is damaged. Run `newsgraph train vectors` again") from None

    def write(self, folder: Path) -> None:
        """One file, so that a reader never meets parts of two trainings."""
        arrays = {"words": np.array(self.words), **self.vectors, **self.network._asdict()}
        write_model(folder / FILE, arrays, TEXT_VERSION)

    def vector(self, word: str, kind: str) -> tuple[str, Floats]:
        """A word and its vector. Word2vec has none for an unseen word, so byte2vec's nearest known one stands in."""
        if word in self.rows:
            return word, self.vectors[kind][self.rows[word]]
        spelled = unit(self.network([word]))[0]
        if kind == "byte2vec":
            return word, spelled
        return self.vector(self.words[(self.vectors["byte2vec"] @ spelled).argmax()], kind)

    def neighbours(self, word: str, kind: str, limit: int) -> list[Neighbour]:
        """The nearest first, without the word itself."""
        if kind not in KINDS:
            raise BadInput(f"there is no model {kind!r}. The models are: {', '.join(KINDS)}")
        if limit < 1:
            raise BadInput(f"{option('limit')} must be 1 or more, not {limit}")
        if len(word.split()) != 1 or len(word := plain(word.strip())) > MAX_LENGTH:
            raise BadInput(f"give one word, of at most {MAX_LENGTH} characters")
        near, vector = self.vector(word, kind)
        cosines = self.vectors[kind] @ vector
        best = np.argpartition(-cosines, min(limit, len(cosines) - 1))[: limit + 1]
        rows = [row for row in best[np.argsort(-cosines[best])] if self.words[row] != word]
        return [Neighbour(kind, near, self.words[row], round(float(cosines[row]), 3)) for row in rows[:limit]]
