"""Other vocabularies' words for our types and relations."""

import re
import unicodedata
from typing import NamedTuple

from newsgraph.core.records import RELATIONS, TYPES, Edge, EntityType, Json, Status


class Relation(NamedTuple):
    type: str
    inverted: bool = False  # the subject of the statement is the edge's tail

    def edge(
        self,
        subject: str,
        value: str,
        predicate: str | None,
        statement: str = "",
        status: Status = "current",
        details: Json | None = None,
    ) -> Edge:
        head, tail = (value, subject) if self.inverted else (subject, value)
        return Edge(head, self.type, tail, statement, status, predicate, details)


OTHER = Relation("RELATED_TO")

_TYPE_WORDS: dict[EntityType, str] = {
    "person": "per people human individual",
    "organization": (
        "org organisation company corporation business startup investor institution school university bank airline ngo "
        "localbusiness collegeoruniversity educationalorganization governmentorganization newsmediaorganization "
        "sportsteam musicgroup band politicalparty formalorganization"
    ),
    "location": "loc gpe place city country region state administrativearea populatedplace settlement town village",
    "product": "brand software softwareapplication productmodel",
}
_TYPES = {type: type for type in TYPES} | {word: type for type, words in _TYPE_WORDS.items() for word in words.split()}

# A word marked < is said of the edge's tail.
_RELATION_WORDS = {
    "FOUNDED_BY": "founder founders <founderof <founded",
    "CEO_OF": "<ceo <chiefexecutiveofficer",
    "WORKS_FOR": "employer <employee <employees",
    "MEMBER_OF": "<member <members <hasmember",
    "ACQUIRED": "<acquiredby",
    "SUBSIDIARY_OF": "parentorganization parentcompany suborganizationof <suborganization <subsidiary",
    "INVESTED_IN": "<investor",
    "COMPETES_WITH": "competitor",
    "PRODUCT_OF": "manufacturer developer",
    "HEADQUARTERED_IN": "headquarter headquarters hq",
    "LOCATED_IN": "containedinplace <containsplace",
    "EDUCATED_AT": "alumniof almamater <alumni",
    "BORN_IN": "birthplace",
    "CITIZEN_OF": "nationality citizenship",
    "SPOUSE_OF": "spouse",
}


def _plain(word: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", word).lower())


_RELATIONS = {_plain(type): Relation(type) for type in RELATIONS} | {
    _plain(word): Relation(type, word.startswith("<"))
    for type, words in _RELATION_WORDS.items()
    for word in words.split()
}


def type_named(word: str) -> EntityType | None:
    return _TYPES.get(_plain(word))


def relation_named(word: str) -> Relation:
    return _RELATIONS.get(_plain(word), OTHER)
