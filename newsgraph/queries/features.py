"""What stored articles are about, as vectors to compare them by: their words, meaning, entities, events and topics."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array
from Stemmer import Stemmer

from newsgraph.core.arrays import Floats, Ints, owners, pair_hashes, unit
from newsgraph.graph.store.database import Store, to_json
from newsgraph.models import SHIPPED, Models
from newsgraph.stages.keywords import KeywordModel
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.language import ENGLISH, code_of
from newsgraph.text.lexicon import MAX_RARITY, Lexicon
from newsgraph.text.tokens import NUMBER, UNCASED, tokenise

_REACH = 60  # tokens, after which a word counts half
IN_NAME = 0.3  # the weight of a name's words, since the entities have a vector of their own
_OF_NUMBER = 0.3
_SMOOTHING = 50  # articles that are added to those in which a word's rarity is counted
_EACH = "FROM json_each(?) AS given CROSS JOIN"


class Bag(NamedTuple):
    """A sparse unit vector for each article, whose columns are any 64-bit numbers."""

    weights: csr_array
    columns: Ints

    @classmethod
    def of(cls, count: int, rows: Ints, columns: Ints, squares: Floats, idf: bool = False) -> "Bag":
        """The `squares` of one cell add up. With `idf`, a column that many of these articles have counts less."""
        distinct, numbers = np.unique(columns, return_inverse=True)
        matrix = csr_array((squares.astype(float), (rows, numbers)), (count, len(distinct)))
        matrix.eliminate_zeros()
        if idf:
            matrix.data *= np.log((count + _SMOOTHING) / (np.bincount(matrix.indices) + 1))[matrix.indices]
        matrix.data = np.sqrt(matrix.data / matrix.sum(axis=1)[owners(matrix.indptr)])
        return cls(matrix, distinct)

    def cosines(self, other: "Bag") -> Floats:
        _, own, theirs = np.intersect1d(self.columns, other.columns, assume_unique=True, return_indices=True)
        cosines: Floats = (self.weights[:, own] @ other.weights[:, theirs].T).toarray().astype(np.float32)
        return cosines

    @property
    def filled(self) -> Floats:
        """Each article's cosine with itself."""
        return np.array(np.diff(self.weights.indptr) > 0, np.float32)


@cache
def _models() -> tuple[Embeddings, KeywordModel, Lexicon]:
    """The shipped ones, so that clusters do not change with a user's training."""
    read = Models(SHIPPED, TEXT_VERSION).read
    return Embeddings(read("meanings")), KeywordModel(read("keywords")), Lexicon(read("lexicon"))


def keyword_weights(phrases: Sequence[str]) -> Floats:
    """How much each says of a story's subject: 0 for "the day", and 1 or more for "hybrid cloud"."""
    texts = tokenise([*phrases, ""])  # the tokeniser needs a text
    weights = _models()[1].describe(texts).weight[texts.tokens.word]
    return np.sqrt(np.bincount(owners(texts.first_token), weights**2, len(phrases)), dtype=float)


class Features:
    """Of the title and so many characters of the text. Each is worked out when it is first needed."""

    def __init__(self, store: Store, articles: Sequence[int], characters: int, in_name: float = IN_NAME) -> None:
        self._in_name = in_name
        self._db, self._keys, self._characters, self.count = store.db, to_json(articles), characters, len(articles)
        query = f"""SELECT coalesce(title, ''), substr(text, 1, {characters}), language
            {_EACH} articles ON articles.key = value CROSS JOIN texts ON article = value"""
        rows = self._db.execute(query, [self._keys]).fetchall()
        texts = [f"{title}\n{text}" for title, text, _ in rows]
        self._texts, self._joined = tokenise(texts), "\n".join(texts)
        self._text_start = np.array([len(title) + 1 for title, *_ in rows], np.int64)
        self._english = np.array([code_of(language or ENGLISH) == ENGLISH for *_, language in rows], bool)
        self._article = owners(self._texts.first_token)  # of each token
        self._rows = _models()[0].rows(self._texts.words.key)
        self.lengths: Ints = np.diff(self._texts.first_token)

    @cached_property
    def meaning(self) -> Floats:
        """Zeros in a language other than English."""
        embeddings, words = _models()[0], self._texts.tokens.word
        counts = csr_array((self._token_weights, (self._article, words)), (self.count, len(self._rows))).sqrt()
        vectors = embeddings.vectors(self._rows) * embeddings.weights[self._rows, None]
        return unit((counts @ vectors).astype(np.float32) * self._english[:, None])

    @cached_property
    def words(self) -> Bag:
        (embeddings, keywords, lexicon), texts = _models(), self._texts
        words, word = texts.words, texts.tokens.word
        telling = np.where(words.case == NUMBER, _OF_NUMBER, keywords.describe(texts).weight)
        telling *= np.where(self._rows < 0, 1, embeddings.weights[self._rows])
        english = telling * (lexicon.word_stats(words.key).rarity / MAX_RARITY) ** 2
        # No model knows another language's little words, but they are short. Chinese characters count in pairs.
        is_character = (words.case == UNCASED) & (words.end - words.start == 1)
        foreign = np.clip((words.end - words.start - 4) / 4, 0, 1) * (words.case >= NUMBER) + is_character
        spelled = [
            self._joined[start:end].lower() for start, end in zip(words.start.tolist(), words.end.tolist(), strict=True)
        ]
        stems = np.array([crc32(stem.encode()) for stem in Stemmer("english", 0).stemWords(spelled)])[word]
        stems = np.where(is_character[word], pair_hashes(stems, np.append(stems[1:], 0)), stems)
        squares = self._token_weights * np.where(self._english[self._article], english[word], foreign[word])
        return Bag.of(self.count, self._article, stems, squares, idf=True)

    @cached_property
    def entities(self) -> Bag:
        """A name without one stands for itself."""
        return Bag.of(self.count, self._mentions[0], self._mentions[1], np.ones(self._mentions.shape[1]))

    @cached_property
    def events(self) -> Bag:
        """Each type with each of its parties."""
        query = f"""SELECT DISTINCT given.key, reports.type || coalesce(entity, name_key) {_EACH} report_parties
            ON report_parties.article = value CROSS JOIN mentions USING (article, field, start)
            CROSS JOIN reports USING (article, number)"""
        return self._bag([(row, crc32(party.encode())) for row, party in self._db.execute(query, [self._keys])])

    @cached_property
    def topics(self) -> Bag:
        query = f"SELECT given.key, topic {_EACH} article_topics ON article = value"
        return self._bag(self._db.execute(query, [self._keys]).fetchall())

    def _bag(self, pairs: list[tuple[int, int]]) -> Bag:
        rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
        return Bag.of(self.count, rows, columns, np.ones(len(pairs)))

    @cached_property
    def _mentions(self) -> Ints:
        """Four rows: of articles, entities, and starts and ends among all the characters."""
        query = f"""SELECT given.key, coalesce(entity, name_key), start, end, field {_EACH} mentions
            ON article = value AND (field, start) < (1, {self._characters})
            WHERE field = 0 OR end <= {self._characters}"""
        mentions = np.array(self._db.execute(query, [self._keys]).fetchall(), np.int64).reshape(-1, 5).T
        mentions[2:4] += self._texts.first_character[mentions[0]] + mentions[4] * self._text_start[mentions[0]]
        return mentions[:4]

    @cached_property
    def _token_weights(self) -> Floats:
        position = np.arange(len(self._article)) - self._texts.first_token[self._article]
        begun, ended = (np.searchsorted(bound, self._texts.tokens.start, "right") for bound in self._mentions[2:])
        # Wherever such a word stands in its article, since a headline's names are often missed.
        words = self._article.astype(np.int64) << 32 | self._texts.tokens.word
        weights: Floats = (
            _REACH / (_REACH + position) * np.where(np.isin(words, words[begun > ended]), self._in_name, 1)
        )
        return weights
