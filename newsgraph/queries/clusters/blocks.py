"""The stories of each day, in groups, and the earlier groups that those continue.

A day is worked out when it is first asked for, and kept in a file beside a hash of all that it depends on.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import msgspec

from newsgraph.core.atomic import atomic_write
from newsgraph.core.records import content_hash
from newsgraph.graph.search.fulltext import KEY_BITS, KEY_MASK, MINUTES, day_of
from newsgraph.graph.store.database import Store, to_json
from newsgraph.graph.store.disk_full import room_in
from newsgraph.queries.search.query import hits_of

if TYPE_CHECKING:
    from newsgraph.queries.features import Features

T = TypeVar("T")

BLOCK = 4000  # stories that are compared all with all. A busier day is cut into blocks, in the order of publication
LOOK_BACK = 2  # days, and blocks
FOLDER = "clusters-1"  # the number changes with the method

# The sort key of the earliest copy of each story.
_FIRSTS = """SELECT (SELECT sort_key FROM search_docs CROSS JOIN articles ON articles.key = article WHERE article IN (
    SELECT value UNION ALL SELECT article FROM search_docs WHERE story = value AND story != article
) AND articles.story = value ORDER BY published IS NULL, published, articles.id LIMIT 1) FROM json_each(?)"""
_STATE = "content_hash, model_version, entity_revision, overrides_hash, effort, stages, entities"


class Story(NamedTuple):
    key: int
    sort_key: int  # of its earliest copy

    @property
    def article(self) -> int:
        return int(self.sort_key & KEY_MASK)


class Group(NamedTuple):
    """Stories of one block. A cluster has one or several."""

    day: int  # 0 for the undated
    block: int
    number: int


class _Grouping(NamedTuple):
    """As `grouping.group` gives it."""

    members: list[list[int]]
    within: list[list[float]]


class Days:
    """Use it within one snapshot."""

    def __init__(self, store: Store) -> None:
        self.store, self.every = store, hits_of(store, None, {})
        self.blocks = cache(self._blocks)
        self.features = lru_cache(5 * LOOK_BACK)(self._features)

    def group_of(self, story: int) -> Group:
        blocks = self.blocks(day_of(self.store.value(_FIRSTS, to_json([story]))))
        return next(block.groups[story] for block in blocks if story in block.keys)

    def block_of(self, group: Group) -> "Block":
        return self.blocks(group.day)[group.block]

    def near(self, block: "Block", direction: int) -> list["Block"]:
        """The blocks just before it (-1), or just after it (1). The undated are near each other only."""
        found = self.blocks(block.day)[block.number :: direction][1:]
        for distance in range(1, LOOK_BACK + 1):
            if len(found) < LOOK_BACK and block.day and (day := block.day + direction * distance) > 0:
                found += self.blocks(day)[::direction]
        return found[:LOOK_BACK]

    def _blocks(self, day: int) -> list["Block"]:
        first, end = (min(each * MINUTES << KEY_BITS, self.every.last) for each in (day, day + 1))
        hits = self.every._replace(first=first, last=end - 1)
        docs = hits.docs(-1, f"published, id, articles.story, sort_key, {_STATE}")
        firsts = set(self.store.column(_FIRSTS, to_json(list({doc[2] for doc in docs}))))
        docs = sorted(doc for doc in docs if doc[3] in firsts)
        return [Block(self, day, at // BLOCK, docs[at : at + BLOCK]) for at in range(0, len(docs), BLOCK)]

    def _features(self, block: "Block") -> "Features":
        from newsgraph.queries.clusters.grouping import features_of

        return features_of(self.store, [story.article for story in block.stories])


class Block:
    def __init__(self, days: Days, day: int, number: int, docs: list[tuple[Any, ...]]) -> None:
        self.days, self.day, self.number, self.hash = days, day, number, content_hash(docs)
        self.stories = [Story(*doc[2:4]) for doc in docs]
        self.keys = {story.key for story in self.stories}

    @cached_property
    def members(self) -> list[list[int]]:
        """The positions of each group's stories, the most typical first."""
        return self._grouped.members

    @cached_property
    def groups(self) -> dict[int, Group]:
        """By story."""
        groups = ((Group(self.day, self.number, number), own) for number, own in enumerate(self.members))
        return {self.stories[at].key: group for group, own in groups for at in own}

    @cached_property
    def continued(self) -> dict[int, Group]:
        """For each group that continues an earlier one, that one."""
        earlier = self.days.near(self, -1)
        hashed = content_hash([block.hash for block in (self, *earlier)])
        return self._kept("continued", hashed, dict[int, Group], lambda: self._continue(earlier))

    @cached_property
    def continuing(self) -> dict[Group, list[Group]]:
        """The same the other way round."""
        found: dict[Group, list[Group]] = {}
        for number, earlier in self.continued.items():
            found.setdefault(earlier, []).append(Group(self.day, self.number, number))
        return found

    @cached_property
    def _grouped(self) -> _Grouping:
        def group() -> _Grouping:
            from newsgraph.queries.clusters.grouping import group

            return _Grouping(*group(self.days.features(self)))

        return self._kept("groups", self.hash, _Grouping, group)

    def _continue(self, earlier: list["Block"]) -> dict[int, Group]:
        from newsgraph.queries.clusters.grouping import Grouped, continued

        def grouped(block: Block) -> Grouped:
            times = [(story.sort_key >> KEY_BITS) / MINUTES for story in block.stories]
            return Grouped(self.days.features(block), *block._grouped, times)

        found = continued(grouped(self), list(map(grouped, earlier))) if earlier else {}
        return {own: Group(earlier[at].day, earlier[at].number, number) for own, (at, number) in found.items()}

    def _kept(self, name: str, hashed: int, type: type[T], make: Callable[[], T]) -> T:
        """The files hold only numbers, so a purge has nothing to erase in them."""
        store = self.days.store
        path = store.scratch / "derived" / FOLDER / f"{self.day}-{self.number}.{name}"
        with suppress(FileNotFoundError, msgspec.DecodeError):
            made_of, kept = msgspec.json.decode(path.read_bytes(), type=tuple[int, msgspec.Raw])
            if made_of == hashed:
                return msgspec.json.decode(kept, type=type)
        made = make()
        with room_in(store.scratch), store.lock("clusters"), atomic_write(path) as draft:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(to_json([hashed, made]))
        return made
