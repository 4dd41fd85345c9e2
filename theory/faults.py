"""Faults of meaning that the audits must catch, beside the random ones of `theory.mutants`.

Each wraps a function of the product by its name, and spoils what goes in or what comes out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theory.audits import test_algorithm, test_blend, test_coverage, test_held_out, test_quadratic
from theory.claim import CheckError
from theory.patching import wrapped


@dataclass(frozen=True)
class Fault:
    name: str
    function: str
    wrapper: Callable[..., Any]
    """Takes the sound function, and then its arguments."""
    audit: Callable[[], None]

    def check(self) -> None:
        """Only a failed assertion catches a fault: a crash would show nothing about the audit."""
        with wrapped(self.function, self.wrapper), np.errstate(all="ignore"):
            try:
                self.audit()
            except AssertionError:
                return
        raise CheckError(f"{self.audit.__name__} passed with the fault in place")


def ungated(sound: Callable[..., Any], diagnosis: Any, count: int) -> Any:
    return sound(replace(diagnosis, sources=diagnosis.sources.assign(kept=True)), count)


def half_as_sure(sound: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A normal 50% interval is 0.41 times as wide as a 90% one."""
    middle, ends = sound(*args, **kwargs)
    return middle, tuple(middle * (end / middle) ** 0.41 for end in ends)


def every_part_allowed(sound: Callable[..., Any], panel: Any) -> Any:
    splits = sound(panel)
    return replace(splits, allowed=np.ones_like(splits.allowed))


def every_row_trained_on(sound: Callable[..., Any], panel: Any) -> Any:
    splits = sound(panel)
    return replace(splits, folds=[(np.arange(len(panel.y)), held) for _, held in splits.folds])


FAULTS = [
    Fault(
        "Eq 11 without η·MMD²",
        "paper.bilevel:UpperLevel.__call__",
        lambda sound, U, mixture: sound(replace(U, discrepancy_weight=0), mixture),
        test_algorithm.test_the_defaults_agree,
    ),
    Fault(
        "J with its A term negated",
        "paper.score:composite_score",
        lambda sound, risk, *rest: sound(-risk, *rest),
        test_algorithm.test_the_defaults_agree,
    ),
    Fault(
        "A final fit that ignores the importance weights",
        "paper.fit:WeightedRows.of",
        lambda sound, cls, tables, ratios, mixture: sound(cls, tables, ratios**0, mixture),
        test_algorithm.test_the_defaults_agree,
    ),
    Fault(
        "A ranking that ignores the gate",
        "paper.mix:top_ranked",
        ungated,
        test_algorithm.test_any_settings_agree,
    ),
    Fault(
        "A wrong ESS",
        "core.stability:effective_sample_size",
        lambda _, weights: weights.sum() / weights.max(),
        test_algorithm.test_the_defaults_agree,
    ),
    Fault(
        "A 50% interval from `paper`",
        "paper.fit:error_interval",
        half_as_sure,
        test_algorithm.test_the_defaults_agree,
    ),
    Fault(
        "A 50% interval for the MSE",
        "auto.interval:predict_mse",
        half_as_sure,
        test_coverage.test_mse_interval_covers_log_normal_errors,
    ),
    Fault(
        "A 50% interval for the rows",
        "auto.errors.ranks:allowed",
        lambda sound, calibrated, _: sound(calibrated, 0.5),
        test_coverage.test_ranks_keep_the_theorem,
    ),
    Fault(
        "The ridge anchor's sign flipped",
        "core.ridge:ridge_towards",
        lambda sound, moments, penalties, anchor: sound(moments, penalties, -anchor),
        test_quadratic.test_anchored_ridge_is_stationary,
    ),
    Fault(
        "An even blend",
        "auto.blend:blend",
        lambda _, products, importance, prior, *rest: np.full(len(prior), 1 / len(prior)),
        test_blend.test_a_run_ships_that_optimum,
    ),
    Fault(
        "Ridge trained on its own stand-in",
        "auto.splits:split",
        every_part_allowed,
        test_held_out.test_own_labels_change_no_fit,
    ),
    Fault(
        "Trees trained on their own stand-in",
        "auto.splits:split",
        every_row_trained_on,
        test_held_out.test_own_labels_change_no_fit,
    ),
    Fault(
        "Curves chosen with the stand-in's labels",
        "auto.learners.curved:curves_of",
        lambda sound, parts, _: sound(parts, parts.worth),
        test_held_out.test_nothing_flatters_the_backtest,
    ),
]
