"""Documents with labelled relations."""

from collections.abc import Iterable

from msgspec import Struct

from newsgraph.core.records import Article, Json

IMPLIED = {"CEO_OF": "WORKS_FOR", "MEMBER_OF": "WORKS_FOR"}


class Span(Struct, frozen=True):
    start: int
    end: int

    def is_in(self, spans: Iterable["Span"]) -> bool:
        """At least half of it, in one of them."""
        return any(2 * self.overlap(span) >= max(self.end - self.start, 1) for span in spans)

    def overlap(self, other: "Span") -> int:
        return max(min(self.end, other.end) - max(self.start, other.start), 0)


class Pair(Struct):
    """Each end has every mention of its entity."""

    head: list[Span]
    tail: list[Span]

    def joins(self, head: Span, tail: Span, either_way: bool) -> bool:
        ways = [(head, tail), (tail, head)][: 1 + either_way]
        return not head.overlap(tail) and any(one.is_in(self.head) and other.is_in(self.tail) for one, other in ways)


class Relation(Pair):
    type: str
    optional: bool = False  # neither finding it nor missing it counts
    status: str | None = None  # a modality, or "unreal" for either of those that make no relation


def relations_of(head: list[Span], tail: list[Span], type: str, status: str) -> list[Relation]:
    """One relation, and any that goes without saying."""
    return [Relation(head, tail, each, status=status) for each in (type, IMPLIED.get(type)) if each]


class GoldRelations(Struct):
    text: str
    judged: list[str]  # the types that were looked for
    relations: list[Relation]
    id: str | int = ""
    judged_pair: Pair | None = None  # if only one was looked at
    judged_spans: list[Span] | None = None  # if only these were
    passage: Span | None = None  # if only this part of the text was

    def article(self) -> Article:
        return Article(self.text, str(self.id))

    def has_in_view(self, evidence: Json) -> bool:
        return not self.passage or Span(evidence["start"], evidence["end"]).is_in([self.passage])

    def covers(self, one: Span, other: Span) -> bool:
        if self.judged_spans is not None:
            return one.is_in(self.judged_spans) and other.is_in(self.judged_spans)
        return not self.judged_pair or self.judged_pair.joins(one, other, either_way=True)
