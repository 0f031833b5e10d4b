"""A cluster is a group with all that continue it. So it depends on a few days' articles, whenever they arrived."""

from collections.abc import Container, Iterator

from newsgraph.graph.store.database import Store
from newsgraph.queries.clusters.blocks import Days, Group, Story

MAX_STEPS = 3  # beyond so many continuations in a row it is a running subject, and each group stands by itself

Stories = tuple[Story, ...]  # of one cluster. The most typical of its largest group comes first


class Clusters:
    """Use it within one snapshot."""

    def __init__(self, store: Store) -> None:
        self.days, self._known = Days(store), dict[Group, Stories]()

    def of_story(self, story: int) -> Stories:
        return self._of_group(self.days.group_of(story))

    def of_day(self, day: int, among: Container[int] | None = None) -> Iterator[Stories]:
        """Those with a story of that day, or with one of these. Some may come twice."""
        for block in self.days.blocks(day):
            groups = (group for story, group in block.groups.items() if among is None or story in among)
            yield from map(self._of_group, dict.fromkeys(groups))

    def _of_group(self, group: Group) -> Stories:
        if group not in self._known:
            root = self._root(group)
            groups = step = [root or group]
            for _ in range(MAX_STEPS if root else 0):
                step = [later for each in step for later in self._continuations(each)]
                groups = groups + step
            members = sorted(map(self._stories, groups), key=len, reverse=True)
            self._known |= dict.fromkeys(groups, tuple(story for own in members for story in own))
        return self._known[group]

    def _root(self, group: Group) -> Group | None:
        for _ in range(MAX_STEPS + 1):
            if not (earlier := self.days.block_of(group).continued.get(group.number)):
                return group
            group = earlier
        return None

    def _continuations(self, group: Group) -> list[Group]:
        later = self.days.near(self.days.block_of(group), 1)
        return [each for block in later for each in block.continuing.get(group, ())]

    def _stories(self, group: Group) -> list[Story]:
        block = self.days.block_of(group)
        return [block.stories[at] for at in block.members[group.number]]
