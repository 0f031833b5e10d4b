import numpy as np
import pytest

from newsgraph.core.errors import BadInput
from newsgraph.training.common.adopt import Trainer, is_better
from newsgraph.training.common.metrics import f_score, percentage
from newsgraph.training.common.split import fold_of, is_held_out


def answers(right, wrong):
    return [(1, 1)] * right + [(0, 1)] * wrong


@pytest.mark.parametrize(
    ("new", "old", "better"),
    [
        (answers(20, 0), answers(20, 0), False),
        (answers(11, 9), answers(10, 10), False),
        (answers(12, 8), answers(10, 10), True),
        (answers(11, 9), answers(9, 11)[::-1], False),  # the same lead, from eleven wins and nine losses
        (answers(5, 15), answers(15, 5), False),
        (answers(1, 0), answers(0, 1), False),
    ],
)
def test_a_gain_must_be_more_than_chance(new, old, better):
    assert is_better(new, old, percentage) == better


def test_a_model_that_is_no_better_passes_about_one_time_in_ten():
    random = np.random.default_rng(0)

    def counts():
        right = random.binomial(4, 0.7, 100)
        return np.column_stack([right, right + random.poisson(1, 100), np.full(100, 4)])

    assert 0.07 < np.mean([is_better(counts(), counts(), f_score) for _ in range(1000)]) < 0.13


def test_the_split_is_that_of_the_shipped_models():
    assert [fold_of(key) for key in ("a", "b", "c", 7, "7")] == [2, 1, 0, 1, 1]
    assert is_held_out("c")


def threshold_trainer(seen, **options):
    """The examples are numbers, and a model is the bound below which it is right. Training raises that by 30."""

    def train(numbers):
        seen.append(numbers)
        return 30 * len(seen)

    def count(bound, numbers):
        return [(number < bound, 1) for number in numbers]

    return Trainer("number", lambda n: n % 5, train, count, lambda bound: {"bound": bound}, score=percentage, **options)


def bound_in(path):
    with np.load(path) as arrays:
        return arrays["bound"]


def test_a_better_model_is_adopted_and_the_one_before_it_is_kept(tmp_path):
    trainer = threshold_trainer(seen := [])
    report = trainer.run(0, range(100), tmp_path, "bound")
    assert (report.examples, report.before, report.after, report.adopted) == (80, 0, 30, True)
    assert seen == [[number for number in range(100) if number % 5]]
    assert trainer.run(30, range(100), tmp_path, "bound").adopted
    assert not trainer.run(100, range(100), tmp_path, "bound").adopted
    assert (bound_in(tmp_path / "bound.npz"), bound_in(tmp_path / "bound.previous")) == (60, 30)


def test_cross_validation_holds_out_each_fold_and_a_refit_learns_from_all(tmp_path):
    report = threshold_trainer(seen := [], cross_validate=True, refit=True).run(0, range(100), tmp_path, "bound")
    assert [set(range(5)) - {number % 5 for number in numbers} for numbers in seen] == [{0}, {1}, {2}, {3}, {4}, set()]
    assert (report.examples, bound_in(tmp_path / "bound.npz")) == (100, 180)


@pytest.mark.parametrize("numbers", [[0, 5, 10], [1, 2, 3]])
def test_examples_that_all_fall_on_one_side_are_refused(tmp_path, numbers):
    with pytest.raises(BadInput, match="too few distinct texts"):
        threshold_trainer([]).run(0, numbers, tmp_path, "bound")
