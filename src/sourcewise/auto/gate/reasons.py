"""Say in plain words how a source departs from the others."""

from itertools import compress

import numpy as np

from sourcewise.auto.gate.consensus import Fits
from sourcewise.auto.gate.verdict import Verdict
from sourcewise.core.errors import listing

CLEAR = 2.5
"""The z-score from which a departure is worth naming."""
SURE = 2.0
"""In thresholds. Sound sources that are merely unusual score less."""
ALONE = 5.0
"""How many times every other offset one must be, to suggest another zero and not a dear place."""


def reason(fits: Fits, verdict: Verdict, k: int) -> str:
    """How source `k` departs and, if it is far past any sound source, what to check."""
    pool = fits.pool
    if absent := list(
        compress(
            [*pool.numbers.values(), *pool.texts.values()],
            fits.lacking[k] & ~fits.lacking.all(axis=0),
        )
    ):
        return f"it has no {listing(absent)}, and its labels do not follow the others' fit"
    sure = verdict.scores[k] > SURE * verdict.threshold
    if sure and (unit := feature_unit(fits, verdict, k)):
        return unit
    finding, cause = account(fits, verdict, k)
    return f"{finding}: {cause}" if sure and cause else f"{finding}; the cause is not clear"


def account(fits: Fits, verdict: Verdict, k: int) -> tuple[str, str]:
    """The simplest description, and the fault that would leave just that trace, if there is one."""
    departure = verdict.departure
    offset, slope = departure.offset[k], departure.slope[k]
    offset_score, slope_score, noise_score, _ = departure.scores[:, k]
    if slope_score > CLEAR and slope < -0.3:
        return "labels run opposite to the others'", "check for a reversed scale or sign"
    if factor := label_unit(fits, verdict, k):
        return f"labels run {rounded(factor)} times the others'", "check their unit"
    if slope_score > CLEAR and slope < 0.3:
        return "labels are unrelated to the features", "check the join and the row order" * bool(
            offset_score < slope_score
        )
    if noise_score > CLEAR:
        noise = np.sqrt(fits.noise[k] / np.median(fits.noise[verdict.passed]))
        return (
            f"labels are {rounded(noise)} times as noisy as the others'",
            "look for miscoded rows",
        )
    if slope_score > max(CLEAR, offset_score):
        return f"labels respond {rounded(slope)} times as much as the others'", ""
    if offset_score > CLEAR:
        side = "above" if offset > 0 else "below"
        finding = f"labels sit {rounded(abs(offset))} {side} the others' for like rows"
        alone = np.abs(departure.offset[verdict.passed]).max() < abs(offset) / ALONE
        return finding, "check their zero" * bool(alone and slope_score < CLEAR)
    times = departure.risk[k] / fits.noise[k]
    return f"the others' fit has {rounded(times)} times the squared error of its own", ""


def label_unit(fits: Fits, verdict: Verdict, k: int) -> float | None:
    """The one factor, if there is one, that accounts for both the labels' level and their slope."""
    departure, moments = verdict.departure, fits.pool.moments[k]
    slope, level = departure.slope[k], moments.mean[-1]
    predicted = level - departure.offset[k]
    signal = departure.coefficients[k] @ moments.covariance[:-1, :-1] @ departure.coefficients[k]
    factor = (level * predicted + slope * signal) / (predicted**2 + signal + fits.floor)
    near_one = 1 / 1.4 < factor < 1.4
    spread = np.sqrt(moments.variances[-1] / (signal + np.median(departure.risk[verdict.passed])))
    if (
        factor <= 0
        or near_one
        or not 1 / 1.5 < spread / factor < 1.5
        or not 0.5 < slope / factor < 2
    ):
        return None
    return float(factor)


def feature_unit(fits: Fits, verdict: Verdict, k: int) -> str | None:
    """Name a feature whose spread is unusual by the factor that would mend the predictions."""
    covariances, coefficients = fits.pool.moments.covariance, verdict.departure.coefficients[k]
    variances = fits.pool.moments.variances[:, :-1] + 1e-30
    left = covariances[k, :-1] @ np.append(-coefficients, 1)
    j = int((left**2 / variances[k]).argmax())
    spread = np.sqrt(variances[k, j] / np.median(variances[verdict.passed, j]))
    wanted = coefficients[j] + left[j] / variances[k, j]
    if (
        1 / 1.5 < spread < 1.5
        or not abs(wanted * spread - coefficients[j]) < abs(coefficients[j]) / 3
    ):
        return None
    return f"{fits.pool.features[j]} runs {rounded(spread)} times the others': check its unit"


def rounded(value: float) -> str:
    """Two significant digits, without an exponent."""
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")
