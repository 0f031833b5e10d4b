"""Who may have said each quotation, and what speaks for each of them.

A speaker is nearly always one of a few phrases, such as the subject of the next verb of speech or the speaker of the
quotation before. Those that have names are the candidates. The others are rivals: "a spokesman said".
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints
from newsgraph.linking.coreference import words as w
from newsgraph.linking.coreference.discourse import Discourse, pick
from newsgraph.linking.coreference.phrases import MAIN_SUBJECT, NONE, POSSESSOR, SUBJECT
from newsgraph.linking.coreference.resolver import Referents
from newsgraph.linking.inputs import Column
from newsgraph.models.ranking import Choices
from newsgraph.stages.quotes.spans import Spans
from newsgraph.text.quotations import OUTSIDE
from newsgraph.text.tokens import SMALL

_NEAR, _FAR = 4, 99  # tokens; and tokens, sentences or paragraphs
_MAX_BACK, _MAX_AHEAD = 8, 1  # sentences to a candidate
_LEAST_CHANCE = 0.2  # that a pronoun stands for a name, below which it counts as having none
_NEXT, _LAST, _SECOND_LAST = 0, -1, -2


class _Nearby(NamedTuple):
    """For each quotation, a phrase that may be its speaker, and where it or its verb stands."""

    phrase: Ints  # or NONE
    token: Ints  # or NONE, where the text has no such thing
    syntax: Ints  # of its cue, or NONE
    tokens: Ints  # how far off
    sentences: Ints
    paragraphs: Ints

    def unless(self, condition: Bools, other: "_Nearby") -> "_Nearby":
        return _Nearby(*np.where(condition, other, self))


class _Surroundings:
    """Finds what stands around each quotation in its own text."""

    def __init__(self, discourse: Discourse, spans: Spans) -> None:
        self.discourse, self.spans = discourse, spans
        bounds = discourse.tagged.texts.first_token
        text = bounds.searchsorted(spans.first, "right")
        self.start, self.end = bounds[text - 1], bounds[text]
        self.narrated = (discourse.places.quotation == OUTSIDE) & (discourse.places.boilerplate == 0)

    def cue(self, step: int) -> _Nearby:
        return self.nearest(*self.discourse.cues, step)

    def phrase(self, among: Bools, step: int) -> _Nearby:
        rows = np.flatnonzero(self.narrated & among)
        return self.nearest(self.discourse.phrases.last[rows] - 1, rows, rows[:0], step)

    def nearest(self, tokens: Ints, phrases: Ints, syntax: Ints, step: int) -> _Nearby:
        """Of some things in order, the _NEXT, the _LAST or the _SECOND_LAST."""
        row = tokens.searchsorted(self.spans.first) + step
        row[(row < 0) | (row == len(tokens))] = NONE
        token = pick(tokens, row)
        absent = (token < self.start) | (token >= self.end)
        row[absent] = token[absent] = NONE
        edge, layout = self.spans.last - 1 if step == _NEXT else self.spans.first, self.discourse.tagged.layout
        gaps = [token - edge, *(each[token] - each[edge] for each in (layout.outer_sentence, layout.paragraph))]
        distances = np.where(absent, _FAR, np.minimum(np.abs(gaps), _FAR))
        return _Nearby(pick(phrases, row), token, pick(syntax, row), *distances)


def speakers_in(discourse: Discourse, referents: Referents, spans: Spans) -> Choices:
    """A case is a span."""
    tagged, _, phrases, places, _, links, chains, *_ = discourse
    nearby = _nearby(discourse, spans)
    phrase, token, _, _, sentences, _ = np.swapaxes(list(nearby.values()), 0, 1)
    link, chance = pick(referents.link, phrase), np.append(referents.chance, 0)[phrase]
    chain = np.where(chance > _LEAST_CHANCE, pick(chains, link), NONE)
    usable = np.where(sentences <= np.where(token > spans.first, _MAX_AHEAD, _MAX_BACK), chain, NONE)
    new = [(usable[at] != NONE) & (usable[:at] != usable[at]).all(axis=0) for at in range(len(nearby))]
    span, place = np.nonzero(np.transpose(new))

    own, own_link, same = phrase[place, span], link[place, span], chain[:, span] == chain[place, span]
    # 2 where that phrase is the candidate, 1 where it has no name, and 0 where it is someone else.
    agreement = dict(zip(nearby, np.where(same, 2, chain[:, span] == NONE), strict=True))
    speakers = referents.link[(places.speaks == 1) & (referents.link != NONE)]
    features = {
        "place": place,
        "places": same.sum(axis=0),
        "sentences": sentences[place, span],
        "chance": chance[place, span],
        "kind": phrases.kind[own],
        "role": phrases.role[own],
        "human": phrases.human[own],
        "indefinite": tagged.kind[phrases.lead[own]] == w.DETERMINER,  # a New Hampshire Democrat
        "type": links.type[own_link],
        "speeches": np.bincount(chains[speakers], minlength=len(chains))[chains[own_link]],
    }
    of_spans = {name: column[span] for name, column in _describe(discourse, spans, nearby).items()}
    return Choices(span, own_link, features | agreement | of_spans)


def _nearby(discourse: Discourse, spans: Spans) -> dict[str, _Nearby]:
    """The first is a rule's choice: whoever the quotation's own sentence names, or else whoever spoke or acted last."""
    around, phrases = _Surroundings(discourse, spans), discourse.phrases
    cue_after, cue_before = around.cue(_NEXT), around.cue(_LAST)
    subject, human = around.phrase(phrases.role == MAIN_SUBJECT, _LAST), phrases.human == 1
    # A capital after "Why?" starts a sentence, as far as the tokens know.
    unfinished = (spans.ending == w.COMMA) | ((spans.ending == w.QUESTION) & (cue_after.tokens <= _NEAR))
    next_door = (cue_after.sentences == 1) & (cue_after.paragraphs == 0)
    attached = (cue_after.sentences == 0) | (next_door & unfinished & spans.opening)
    follows = attached & ((cue_before.sentences > 0) | spans.opening | (cue_after.tokens <= _NEAR))
    ruled = cue_before.unless(subject.sentences < cue_before.sentences, subject).unless(follows, cue_after)
    return {
        "ruled": ruled,
        "cue_after": cue_after,
        "cue_before": cue_before,
        "earlier_cue": around.cue(_SECOND_LAST),
        "previous_speaker": around.nearest(spans.last - 1, ruled.phrase, ruled.syntax, _LAST),
        "subject": subject,
        "person_before": around.phrase(human & (phrases.role >= POSSESSOR), _LAST),
        "name_before": around.phrase(human & (phrases.link != NONE), _LAST),
        "subject_after": around.phrase(phrases.role >= SUBJECT, _NEXT),
    }


def _describe(discourse: Discourse, spans: Spans, nearby: dict[str, _Nearby]) -> dict[str, Column]:
    """The features that a quotation's candidates share."""
    texts, layout, _, kind = discourse.tagged
    opens, after = texts.tokens.opens, spans.last + 1
    features = {
        "words": spans.words,
        "capitals": spans.capitals / spans.words,
        "starts_small": texts.words.case[texts.tokens.word[spans.first]] == SMALL,
        "opening": spans.opening,
        "ending": spans.ending,
        "single": spans.single,
        "opens_paragraph": layout.paragraph[spans.first - 2] != layout.paragraph[spans.first],
        "closes_paragraph": layout.paragraph[after] != layout.paragraph[spans.last - 1],
        "class_before": np.where(spans.opening, w.EDGE, kind[spans.first - 2]),
        "class_after": np.where(opens[after], w.EDGE, kind[after]),
        "cue_follows": nearby["ruled"].token > spans.first,
    }
    for name in ("ruled", "cue_after", "cue_before"):
        features |= {f"{name}_class": kind[nearby[name].token], f"{name}_syntax": nearby[name].syntax}
    for name in ("ruled", "cue_after", "cue_before", "previous_speaker", "subject"):
        features |= {f"tokens_to_{name}": nearby[name].tokens, f"paragraphs_to_{name}": nearby[name].paragraphs}
    return features | {f"sentences_to_{name}": each.sentences for name, each in nearby.items()}
