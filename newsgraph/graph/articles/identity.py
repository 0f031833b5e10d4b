"""Tell whether an article is one that the store has, or had, or another."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from newsgraph.core.records import Article, content_hash
from newsgraph.graph.articles.duplicates import sketch_of
from newsgraph.graph.store import fingerprints
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.graph.store.fingerprints import ID_DIGITS, may_be_made, page_of
from newsgraph.graph.store.likeness import letters, same_date, texts_alike, words
from newsgraph.graph.store.tombstones import hashed_url

_CANDIDATES = 20  # for each fingerprint, the newest
_TELLING = 12  # letters from which one text does not stand in another by chance
_LONG = 300  # and from which it is not written twice
_TRIMMED = 0.8  # of a text, that is left without a footer or a "Read more"
_SHARED = 3  # sentences of a sketch

_COLUMNS = "it.key, it.id, origins.name, content_hash, title, url, published, author, source, text, effort"
_LIVE = f"""SELECT {_COLUMNS}, NULL FROM articles AS it CROSS JOIN origins ON origins.key = origin
    CROSS JOIN texts ON article = it.key"""
_REMOVED = f"""SELECT {_COLUMNS}, kind FROM removed_articles AS it CROSS JOIN origins ON origins.key = origin
    CROSS JOIN tombstones ON tombstones.key = it.tombstone LEFT JOIN removed_texts ON article = it.key"""
# Of many posts with one text, those of the same time come first.
_BY_FINGERPRINT = f"""SELECT article FROM (
        SELECT article FROM fingerprints WHERE hash = ? ORDER BY article DESC LIMIT 1000
    ) LEFT JOIN articles ON key = article
    ORDER BY coalesce(published = ?, key IS NULL) DESC, article DESC LIMIT {_CANDIDATES}"""
_BY_SENTENCE = "SELECT article FROM sketches WHERE sentence = ? AND article < ? ORDER BY article DESC LIMIT 3"


class Verdict(Enum):
    new = auto()
    same = auto()
    teaser = auto()  # of the stored article, which stays
    removed = auto()
    refused = auto()


class Known(NamedTuple):
    """An article that is stored, removed or purged."""

    key: int
    id: str
    origin: str
    content_hash: int
    title: str | None
    url: str | None
    published: str | None
    author: str | None
    source: str | None
    text: str | None  # None if it was purged
    effort: str | None
    tombstone: str | None  # its kind

    @property
    def left_no_fingerprints(self) -> bool:
        """Whether it was purged in format 1."""
        return self.text is None and self.effort is None


def has_made_id(article: Article) -> bool:
    """Whether it came without an id. One that is made from the content changes with a correction."""
    return may_be_made(article.id) and article.id.endswith(article.content_id())


def earlier_ids(store: Store, article: Article) -> list[str]:
    """The ids under which the store may hold this article, or a version that it corrects."""
    if (page := fingerprints.of_page(article.url)) and has_made_id(article):
        query = f"SELECT id FROM articles WHERE key IN ({_BY_FINGERPRINT})"
        ids = store.column(query, page, article.published)
        return [article.id] if article.id in ids else [article.id, *ids]
    return [article.id]


class Recogniser:
    """For one run of `link`. `file` is the path of a file that holds just the one article."""

    def __init__(self, store: Store, update: bool) -> None:
        self.store, self.update = store, update
        self.first_new = int(store.value("SELECT seq FROM sqlite_sequence WHERE name = 'articles'") or 0) + 1
        self.any_removed = False
        store.temp_table("seen", "(article INTEGER PRIMARY KEY)")  # the older articles that this run has had

    def begin(self, articles: Sequence[Article]) -> None:
        """With a batch. No other may then pass for a stored article that it has under that one's id."""
        self.any_removed = bool(self.store.value("SELECT 1 FROM removed_articles"))
        if self.first_new > 1:
            query = f"INSERT OR IGNORE INTO seen SELECT key FROM articles WHERE id {AMONG}"
            self.store.db.execute(query, [to_json([article.id for article in articles])])

    def give_stored_ids(self, articles: Sequence[Article], origin: str, files: Sequence[str | None]) -> None:
        """Before they are read, so that their records, their efforts and people's decisions go by those ids."""
        if self.first_new == 1 or not any(may_be_made(article.id) for article in articles):
            return
        self.begin(articles)
        query = f"SELECT id, key FROM articles WHERE id {AMONG}"
        stored = dict(self.store.db.execute(query, [to_json([article.id for article in articles])]))
        keys: list[int | None] = [stored.get(article.id) for article in articles]
        for at, article in enumerate(articles):
            if not keys[at] and has_made_id(article):
                verdict, known = self.judge(article, origin, files[at])
                keys[at] = known.key if known else None
                if known and verdict is Verdict.same and not self._is_seen(known):
                    self.take_for(article, known)
        if self.any_removed:
            self._place_purged(articles, keys, origin)

    def take_for(self, article: Article, known: Known) -> None:
        article.id = known.id
        if page_of(article.url) == page_of(known.url) is not None:
            article.url = known.url
        self.store.db.execute("INSERT OR IGNORE INTO seen VALUES (?)", [known.key])

    def judge(self, article: Article, origin: str, file: str | None) -> tuple[Verdict, Known | None]:
        made = has_made_id(article)
        for known in self._known("it.id = ?", article.id, origin):
            if made or known.content_hash == content_hash(article) or self._has_its_id_rightly(article, known):
                return self._verdict(article, known, made), known
            if known.tombstone == "article":
                return Verdict.refused, known
            if not known.tombstone:
                return Verdict.same if self.update else Verdict.refused, known
        if made or self.any_removed:
            return self._by_fingerprints(article, origin, file, made)
        return Verdict.new, None

    def _verdict(self, article: Article, known: Known, made: bool) -> Verdict:
        """On a version of the known article."""
        if known.tombstone:
            return Verdict.removed
        if self.update or 2 * len(article.text) >= len(known.text or ""):
            return Verdict.same
        own, whole = letters(article.text), known.text or ""
        if made or letters(whole).startswith(own[: int(_TRIMMED * len(own))]):
            return Verdict.teaser
        # Under its own id, it may be a summary or a retraction. Only the user can tell.
        is_doubtful = _agree(article.title, known.title) > 0 or texts_alike(article.text, whole)
        return Verdict.refused if is_doubtful else Verdict.same

    def _has_its_id_rightly(self, article: Article, known: Known) -> bool:
        if known.text is None:
            marks = fingerprints.of_page(article.url), fingerprints.of_text(article.title, article.text)
            found = known.key in (*self._holders(marks[0], article), *self._holders(marks[1], article))
            return found or (known.url == hashed_url(article.url) and bool(marks[0]))
        return _is_version(article, known, by_id=True)

    def _by_fingerprints(
        self, article: Article, origin: str, file: str | None, made: bool
    ) -> tuple[Verdict, Known | None]:
        at_page = self._holders(page := fingerprints.of_page(article.url), article)
        if page and self.any_removed:
            at_page.update(self.store.column("SELECT key FROM removed_articles WHERE url = ?", hashed_url(article.url)))
        at_path, named, same_text, sharing = set[int](), set[int](), set[int](), Counter[int]()
        if made and self.first_new > 1:
            at_path = self._holders(fingerprints.of_file(file), article)
            named = self._holders(fingerprints.of_file_name(origin, article.id), article)
            same_text = self._holders(fingerprints.of_text(article.title, article.text), article)
            for sentence in sketch_of(article.text):
                sharing.update(self.store.column(_BY_SENTENCE, sentence, self.first_new))
        if not (keys := at_page | at_path | named | same_text | sharing.keys()):
            return Verdict.new, None
        candidates = [it for it in self._known(f"it.key {AMONG}", to_json(keys), origin) if made or it.tombstone]
        for known in sorted(candidates, key=lambda it: (it.key not in same_text, _differences(article, it), -it.key)):
            if known.text is None:
                if known.key in at_page or (known.key in same_text and known.origin == origin):
                    return Verdict.removed, known
                suspect = known.key in named or (sharing[known.key] >= _SHARED and known.origin == origin)
                if suspect and not self.update:
                    return Verdict.refused, known
            elif known.key in at_page or known.key in at_path or known.key in named:
                beside = known.origin == origin and self._is_seen(known)
                if _is_version(article, known, by_file=known.key not in at_page, beside=beside):
                    return self._verdict(article, known, made), known
            elif _is_rereading(article, known, origin) and (known.tombstone or not self._is_seen(known)):
                return self._verdict(article, known, made), known
        there = [it for it in candidates if it.key in at_page | at_path and not it.tombstone]
        if self.update and len(there) == 1 and not self._is_seen(there[0]):
            return Verdict.same, there[0]
        return Verdict.new, None

    def _place_purged(self, articles: Sequence[Article], keys: list[int | None], origin: str) -> None:
        """One that left no fingerprints has only its place: an unknown article there gets its id, and is refused."""
        for step, order in ((1, range(1, len(keys))), (-1, range(len(keys) - 2, -1, -1))):
            for at in order:
                if keys[at] or not (neighbour := keys[at - step]) or self.update or not has_made_id(articles[at]):
                    continue
                for known in self._known("it.key = ?", neighbour + step, origin):
                    is_like = known.origin == origin and not known.url and _same_prefix(articles[at], known)
                    if known.left_no_fingerprints and is_like and known.key not in keys:
                        articles[at].id, keys[at] = known.id, known.key

    def _known(self, condition: str, parameter: object, origin: str) -> list[Known]:
        """What went with its origin stays out of that origin only, and not against `update`."""
        query = f"{_LIVE} WHERE {condition}" + (f" UNION ALL {_REMOVED} WHERE {condition}" * self.any_removed)
        found = map(Known._make, self.store.db.execute(query, [parameter] * (1 + self.any_removed)))
        return [it for it in found if it.tombstone in (None, "article") or (it.origin == origin and not self.update)]

    def _holders(self, fingerprint: int | None, article: Article) -> set[int]:
        return set(self.store.column(_BY_FINGERPRINT, fingerprint, article.published)) if fingerprint else set()

    def _is_seen(self, known: Known) -> bool:
        return known.key >= self.first_new or bool(self.store.value("SELECT 1 FROM seen WHERE article = ?", known.key))


def _is_version(
    article: Article, known: Known, *, by_id: bool = False, by_file: bool = False, beside: bool = False
) -> bool:
    """Of one with the same id, page or file. `beside`: one source has just listed both."""
    short, long = sorted((letters(article.text), letters(known.text or "")), key=len)
    title, same_time = _agree(article.title, known.title), same_date(article.published, known.published)
    if len(short) >= _TELLING and short in long and (title >= 0 or (short == long and not beside)):
        return True
    if not (by_id or same_time or (article.published or "")[:10] == (known.published or "")[:10]):
        return False
    pages = page_of(article.url), page_of(known.url)
    page = _vote(pages[0] == pages[1]) if all(pages) else 0
    text = _vote(texts_alike(article.text, known.text or ""))
    may_be_teaser = 2 * len(short) < len(long) and not beside
    if text < 0 and not (page > 0 and (by_id or may_be_teaser)):
        return False
    return (by_id or by_file) + page + title + text - (not same_time) > 0


def _is_rereading(article: Article, known: Known, origin: str) -> bool:
    """With only the text to go by, a copy or a like story must not pass: nothing but its cleaning may differ."""
    labels = (article.title, known.title), (article.author, known.author), (article.source, known.source)
    if not _same_prefix(article, known) or page_of(article.url) != page_of(known.url):
        return False
    if any(_agree(*pair) < 0 for pair in labels):
        return False
    same_time, plain = same_date(article.published, known.published), letters(article.text)
    if plain == letters(known.text or ""):
        return (same_time or len(plain) >= _LONG) if known.origin == origin else not _differences(article, known)
    few, many = sorted((Counter(words(text)) for text in (article.text, known.text or "")), key=Counter.total)
    is_trimmed = len(plain) >= _LONG and few <= many and few.total() >= _TRIMMED * many.total()
    return is_trimmed and same_time and known.origin == origin


def _same_prefix(article: Article, known: Known) -> bool:
    return may_be_made(known.id) and article.id[:-ID_DIGITS] == known.id[:-ID_DIGITS]


def _differences(article: Article, known: Known) -> int:
    return sum(getattr(article, name) != getattr(known, name) for name in ("title", "published", "author", "source"))


def _agree(label: str | None, other: str | None) -> int:
    """1 if the words of one stand in the other, as a title's do beside its outlet's name. 0 if either is missing."""
    if not label or not other:
        return 0
    few, many = sorted((words(label), words(other)), key=len)
    return _vote(letters(label) == letters(other) or f" {' '.join(few)} " in f" {' '.join(many)} ")


def _vote(agrees: bool) -> int:
    return 1 if agrees else -1
