"""The gate of `auto`: reject sources whose labels contradict the majority's.

A gate on features alone cannot see a change in y given x. This one assumes instead that most
sources are sound, and makes an exception for a minority that the target clearly belongs with.
"""

from dataclasses import dataclass

import numpy as np

from sourcewise.auto.gate.consensus import Departure, Fits
from sourcewise.auto.gate.second_look import second_look
from sourcewise.core.moments import Array, Mask

ROUNDS = 3
ALIKE = 1.1
"""The usual source's error under the others' line, over its own, below which one line suits all."""
NEARNESS = (0.5, 0.85, 0.95)
"""How much nearer to the target than the majority's nearest a group must be, by its families."""
TRUSTED_NEARNESS = 1.3


@dataclass(frozen=True)
class Verdict:
    scores: Array
    threshold: float
    passed: Mask
    departure: Departure


def threshold_for(families: int) -> float:
    """The first look's: four robust deviations, and more when few sources estimate one."""
    return 4 + 8 / families


def final_threshold(families: int) -> float:
    """Lower, for a source must fail twice; and rising slowly, as the oddest of many does."""
    return 0.7 * threshold_for(families) * max(families / 10, 1) ** 0.15


def judge(fits: Fits) -> Verdict:
    """Alternate between the consensus and who agrees with it. A majority always passes.

    If any source fails, a second look may lower the scores.
    """
    agreeing, families = fits.core(), len(set(fits.pool.families))
    for _ in range(ROUNDS):
        departure = fits.departure(agreeing)
        scores = np.linalg.norm(departure.scores, axis=0)
        threshold = max(threshold_for(families), float(np.median(scores)))
        previous, agreeing = agreeing, scores <= threshold
        if (previous == agreeing).all():
            break
    threshold = final_threshold(families)
    if (scores > threshold).any():
        first, alike = scores, np.median(departure.risk / fits.noise) < ALIKE
        look = second_look(fits, scores / threshold, agreeing, bool(alike))
        for _ in range(ROUNDS):
            scores = look(agreeing, first)
            agreeing = agreeing | (scores <= threshold)
        threshold = max(threshold, float(np.median(scores)))
        agreeing = scores <= threshold
    return Verdict(scores, threshold, agreeing, departure)


def target_regime(fits: Fits, verdict: Verdict, between: Array, trusted: Mask) -> Mask:
    """The dissenting sources that follow the target's regime, rather than being spoiled.

    Dissenters whose fits predict each other form a group. A group is the target's regime if it is
    nearer to the target than as many of the sources that passed: by a wide margin for a lone
    source, and with none for one that the user trusts. One or two sources can be nearest by
    chance, so they also need a target that stands apart from the majority.
    """
    sound = ~verdict.passed & (trusted | (verdict.departure.scores[2] < verdict.threshold))
    excess = (fits.cross - fits.noise) / (verdict.departure.risk - fits.noise).clip(fits.floor)
    agree = (np.maximum(excess, excess.T) < 0.5) | np.eye(len(sound), dtype=bool)
    distance = between[-1, :-1]
    nearest = np.sort(distance[verdict.passed])
    neighbours = np.where(fits.pool.unrelated & verdict.passed, between[:-1, :-1], np.inf)
    apart = nearest[0] > np.median(neighbours.min(axis=1)[verdict.passed])

    def shortfall(group: Mask) -> float:
        families = len(set(fits.pool.families[group]))
        if not (apart or trusted[group].any() or families >= len(NEARNESS)):
            return np.inf
        needed = TRUSTED_NEARNESS if trusted[group].any() else NEARNESS[:families][-1]
        return distance[group].mean() / nearest[:families].mean() / needed

    groups = [group for group in agree[sound] & sound if shortfall(group) < 1]
    return min(groups, key=shortfall, default=np.zeros_like(sound))
