"""Turn what RDF says of a subject into source records. Predicates go by their local names, in any vocabulary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from newsgraph.core.records import Entity, Predicate, SourceRecord, content_hash
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.identifiers import id_of_iri
from newsgraph.ingest.entities.rdf.parsing import ABOUT, SAME_AS, Statement
from newsgraph.ingest.entities.vocabulary import OTHER, Relation, relation_named, type_named
from newsgraph.io.groups import Groups

RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"

_NAMES = ("preflabel", "label", "name", "fn", "legalname")  # the best first
_ALIASES = ("altlabel", "hiddenlabel", "alternatename", "alias", "nick", "nickname", "formername")
_DESCRIPTIONS = ("description", "definition", "comment", "abstract")
_WEBSITES = ("url", "homepage", "website")
_FALLBACK_RANK = 50  # of a name cut from an IRI: any stated one takes precedence


class _Term(NamedTuple):
    word: str  # its local name
    key: str
    relation: Relation


def local_name(iri: str) -> str:
    return re.split(r"[/#:]", iri.rstrip("/#"))[-1]


@lru_cache(2**14)
def _term(predicate: str) -> _Term:
    word = local_name(predicate)
    return _Term(word, word.lower(), Relation("INSTANCE_OF") if predicate == RDF_TYPE else relation_named(word))


def fallback_labels(predicates: Iterable[str]) -> list[SourceRecord]:
    return [Predicate(predicate, _term(predicate).word) for predicate in sorted(predicates)]


class SubjectReader:
    def __init__(self, subjects: Groups, languages: Sequence[str], part: str) -> None:
        self.subjects, self.part = subjects, part
        self.preference = {language: at for at, language in enumerate([*languages, "mul", ""])}
        self.unlabelled: set[str] = set()  # predicates that edges have used

    def records(self, subject: str, statements: list[Statement]) -> list[SourceRecord]:
        texts, links = self._sorted(statements)
        classes = [local_name(value) for predicate, value in links if predicate == RDF_TYPE]
        name = _name(texts)
        if any(word.endswith("Property") for word in classes):
            return [Predicate(subject, name)] if name else []
        if "Ontology" in classes or not (id := self._id(subject)):
            return []
        entity = Entity(id, name or _fallback_name(subject), part=self.part, rank=0 if name else _FALLBACK_RANK)
        entity.type = next(filter(None, map(type_named, classes)), None)
        self._links(entity, links, texts)
        _texts(entity, texts)
        if entity.name and not self.part:
            return [entity]
        edges, entity.edges = entity.edges, []  # only an entity's main record can own them
        return [entity, *edges] if entity.name else [*edges]

    def _sorted(self, statements: list[Statement]) -> tuple[dict[str, list[str]], list[tuple[str, str]]]:
        """Texts by predicate, the preferred language first, and links. Their order in the file does not matter."""
        texts: dict[str, list[str]] = defaultdict(list)
        literals, links = [], []
        preference, last = self.preference.get, len(self.preference)
        for predicate, value, language in statements:
            if language is None:
                links.append((predicate, value))
            elif value := value.strip():
                value = value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value
                literals.append((preference(language, last), value, predicate))
        literals.sort()
        for _, value, predicate in literals:
            if not (known := texts[_term(predicate).key]) or known[-1] != value:
                known.append(value)
        return texts, sorted(set(links))

    def _id(self, node: str) -> str | None:
        """A blank node's label differs from one reading to the next, so its id comes from its texts."""
        if not node.startswith(("_:", "<<")):
            return id_of_iri(node)
        texts, _ = self._sorted(self.subjects.get(node))
        name = _name(texts)
        return name and f"urn:newsgraph:blank:{identifiers.slug(name)}-{content_hash(dict(texts)) % 2**40:010x}"

    def _links(self, entity: Entity, links: list[tuple[str, str]], texts: dict[str, list[str]]) -> None:
        for predicate, value in links:
            _, key, relation = _term(predicate)
            if key in _WEBSITES or (key in ("sameas", "exactmatch") and predicate != SAME_AS):
                texts[key].append(value)
            elif predicate == ABOUT or not (other := self._id(value)):
                continue
            elif predicate == SAME_AS:
                entity.same_as.append(other)
            else:
                if relation is OTHER:
                    self.unlabelled.add(predicate)
                entity.edges.append(relation.edge(entity.id, other, predicate, predicate if relation is OTHER else ""))


def _name(texts: dict[str, list[str]]) -> str | None:
    for key in (*_NAMES, "title"):
        if key in texts:
            return texts[key][0]
    parts = [texts[key][0] for key in ("givenname", "firstname", "familyname", "lastname", "surname") if key in texts]
    return " ".join(dict.fromkeys(parts)) or None


def _fallback_name(iri: str) -> str:
    """DBpedia's IRIs are names. A code is none."""
    name = unquote(iri.partition("/resource/")[2] or local_name(iri)).replace("_", " ").strip()
    return "" if "/resource/" not in iri and not re.fullmatch(r"[^\d]{3,}", name) else name


def _texts(entity: Entity, texts: dict[str, list[str]]) -> None:
    names = [name for key in (*_NAMES, *_ALIASES) if key in texts for name in texts.pop(key)]
    entity.description = next((texts.pop(key)[0] for key in _DESCRIPTIONS if key in texts), None)
    # These are looser than owl:sameAs, and often name a mere profile page.
    for address in texts.get("sameas", []) + texts.get("exactmatch", []):
        if (id := id_of_iri(address)) != address:
            entity.same_as.append(id)
        elif "//" in address:
            names += identifiers.symbols(handle=address)
    if codes := texts.get("leicode") or texts.get("lei"):
        entity.same_as += filter(None, map(identifiers.lei, codes))
    if tickers := texts.get("tickersymbol") or texts.get("ticker"):
        names += identifiers.symbols(ticker="|".join(ticker.split()[-1] for ticker in tickers))
    entity.aliases = [name for name in dict.fromkeys(names) if name != entity.name]
    entity.properties = {key: values[0] if len(values) == 1 else values for key, values in texts.items()}
