"""The parts of Wikidata's JSON that are read. Typed structs let the parser skip the rest.

PHP writes an empty map as [], hence the empty tuples.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, defstruct, field


class Term(Struct, gc=False):
    value: str


class Value(Struct, gc=False):
    id: str | None = None
    kind: str | None = field(name="entity-type", default=None)
    number: int | None = field(name="numeric-id", default=None)  # all that old dumps have
    text: str | None = None
    language: str | None = None
    time: str | None = None
    precision: float | None = None


class DataValue(Struct, gc=False):
    value: Value | str


class Snak(Struct, gc=False):
    datavalue: DataValue | None = None


class Qualifier(Snak, gc=False):
    snaktype: str = "value"


class Qualifiers(Struct, gc=False):
    start: Sequence[Qualifier] = field(name="P580", default=())
    end: Sequence[Qualifier] = field(name="P582", default=())
    ticker: Sequence[Qualifier] = field(name="P249", default=())


class Statement(Struct, gc=False):
    mainsnak: Snak
    id: str = ""
    rank: str = "normal"
    qualifiers: Qualifiers | tuple[()] = ()


class Sitelink(Struct, gc=False):
    title: str


class Item(Struct, gc=False):
    id: str
    type: str = "item"
    labels: Any = ()  # these three hold a field for each language, in the order of preference
    descriptions: Any = ()
    aliases: Any = ()
    claims: dict[str, list[Statement]] | tuple[()] | None = None
    sitelinks: dict[str, Sitelink] | tuple[()] = ()
    redirects: dict[str, str] | None = None


def item_in(languages: Sequence[str]) -> type[Item]:
    def by_language(kind: Any, absent: object) -> Any:
        fields = [(f"in_{at}", kind, field(name=language, default=absent)) for at, language in enumerate(languages)]
        return defstruct("Terms", fields, gc=False) | tuple[()]

    terms, aliases = by_language(Term | None, None), by_language(Sequence[Term], ())
    fields = [("labels", terms, ()), ("descriptions", terms, ()), ("aliases", aliases, ())]
    return defstruct("Item", fields, bases=(Item,), gc=False)  # type: ignore[return-value]
