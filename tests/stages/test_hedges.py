"""Each rule for hedges, and each of its exceptions. In a sentence, A and B are the pair and § is another name."""

import re

import pytest

from newsgraph.stages.relations.hedges import Wording, is_hedged


def hedged(sentence, type="ACQUIRED"):
    return is_hedged(type, Wording.of(*re.split(r"\b[AB]\b", sentence)))


@pytest.mark.parametrize(
    ("sentence", "exception"),
    [
        ("A is rumoured to have bought B.", "A paid a rumoured fortune for B."),
        ("A bought B, it is rumoured.", "A bought B for the rumoured $2 billion."),
        ("A bought B, rumours say.", "A bought B at the rumoured price."),
        ("A bought B, reportedly.", "A bought B for reportedly $2 billion."),
        ("A bought B, reportedly on Monday.", "A bought B, reportedly for $2 billion."),
        ("A bought B in a deal reportedly signed.", "A bought B in a deal reportedly worth $2 billion."),
        ("A reportedly bought B.", "A reportedly paid $2 billion for B."),
        ("A is reportedly buying B.", "A is reportedly paying $2 billion for B."),
        ("A began negotiations to buy B.", "A concluded negotiations to buy B."),
        ("A has not bought B.", "A has not only bought B."),
        ("A did not buy B.", "A did not just buy B."),
        ("A bought no shares that it did not own in B.", "A bought the shares that it did not already own in B."),
        ("A didn’t buy B.", "A bought the shares that it didn’t already own in B."),
        ("A may buy B.", "A in May bought B."),
        ("A may buy B.", "A last May bought B."),
        ("A may buy B.", "A on May Day bought B."),
        ("A may buy B.", "A on 3 May bought B."),
        ("A may buy B.", "A said May 3 that it had bought B."),
        ("A would buy B.", "A would later buy B."),
        ("A would buy B.", "A would then buy B."),
        ("A would buy B.", "A would go on to buy B."),
        ("A would buy B.", "A said that it would buy B."),
        ("Has A bought B?", "A bought B, and staff asked: why?"),
        ("Has A bought B?", 'A bought B, and staff asked "why?"'),
        ("Has A bought B?", "A bought B, and staff asked “why?”"),
        ("A is not known to have bought B.", "A, which is not known for haste, bought B."),
        ("A is not known to have bought B.", "A (not known for haste) bought B."),
        ("A failed to buy B.", "A failed to buy § but bought B."),
        ("A wanted to buy B.", "A wanted § and bought B."),
        ("§ denied that A bought B.", "§ denied the charge after A bought B."),
        ("Had A bought B, prices would be higher.", "§ had heard that A bought B."),
    ],
)
def test_a_hedge_and_its_exception(sentence, exception):
    assert hedged(sentence)
    assert not hedged(exception)


@pytest.mark.parametrize(
    ("sentence", "type"),
    [
        ("A did not beat its rival B.", "COMPETES_WITH"),
        ("A failed as the head of B.", "CEO_OF"),
        ("§ denied that A's founder B had left.", "FOUNDED_BY"),
        ("A was founded by B, and later abandoned.", "FOUNDED_BY"),
    ],
)
def test_what_hedges_a_deal_may_take_another_relation_for_granted(sentence, type):
    assert hedged(sentence)
    assert not hedged(sentence, type)


@pytest.mark.parametrize(
    "sentence", ["§ denied that A, owner of B, had left.", "§ denied that A (owner of B) had left."]
)
def test_an_apposition_is_taken_for_granted(sentence):
    assert not hedged(sentence)
