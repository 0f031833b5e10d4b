"""Review without a sheet: the same questions and answers, as objects."""

from collections.abc import Collection, Iterable, Mapping

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json, quiet
from newsgraph.library.reviewing import Reviewing, ReviewReport


class Answering(Reviewing):
    def doubts(self, limit: int = 20, *, kinds: Collection[str] | None = None) -> list[Json]:
        """The questions that are most worth an answer. Each has a "ref" to answer it by."""
        from newsgraph.review.questions import doubts
        from newsgraph.review.sheets import QUESTIONS, ref_of

        pipeline = self._pipeline()
        with self.store.snapshot():
            found = doubts(self.store, pipeline, [kinds] if isinstance(kinds, str) else kinds, limit)
        return [
            doubt._asdict() | {"question": QUESTIONS[asked.kind], "kind": asked.kind, "ref": ref_of(asked)}
            for doubt in found
            for asked in [doubt.question]
        ]

    def answer(self, answers: Iterable[Mapping[str, object]], source: str = "answers") -> ReviewReport:
        """Apply all of them, or none if one is bad. Each has a "ref", and "present", "relevant" or "right"."""
        from newsgraph.review.answers import decisions_in
        from newsgraph.review.sheets import PRESENT, REF, RELEVANT, RIGHT, Line

        columns, lines = {"ref": REF, "present": PRESENT, "relevant": RELEVANT, "right": RIGHT}, []
        for number, answer in enumerate(answers, 1):
            cells = {column: str(answer[key]).strip() for key, column in columns.items() if answer.get(key) is not None}
            lines.append(line := Line(f"answer {number}", cells))
            if not line.is_answered:
                raise BadInput(f'{line.place} has none of "present", "relevant" and "right"')
        return self._decide(decisions_in(self.store, self._pipeline().index, lines), source, quiet)
