"""`evaluate --task relations`: the type and the direction must match, and each end by at least half."""

from collections.abc import Iterable

from newsgraph.core.records import Json
from newsgraph.graph.store.triples import SYMMETRIC
from newsgraph.training.common.gold import evaluator
from newsgraph.training.common.metrics import Counts
from newsgraph.training.relations.labels import IMPLIED, GoldRelations, Span


def count_relations(gold: GoldRelations, record: Json, types: Iterable[str] | None = None) -> Counts:
    judged = set(gold.judged).intersection(gold.judged if types is None else types)
    matched, wrong = set(), set()
    for said in (each for each in record["relations"] or [] if gold.has_in_view(each["evidence"])):
        head, tail = (Span(said[end]["start"], said[end]["end"]) for end in ("head", "tail"))
        for type in {said["type"], IMPLIED.get(said["type"])} & judged if gold.covers(head, tail) else ():
            facts = enumerate(gold.relations)
            stated = {at for at, fact in facts if fact.type == type and fact.joins(head, tail, type in SYMMETRIC)}
            matched |= stated
            if not stated:
                wrong.add((type, said["head"]["text"], said["tail"]["text"]))
    required = {at for at, fact in enumerate(gold.relations) if fact.type in judged and not fact.optional}
    right = len(matched & required)
    return right, right + len(wrong), len(required)


evaluate_relations = evaluator("relations", GoldRelations, count_relations)
