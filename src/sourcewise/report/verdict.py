"""What the backtest and the real error come to, in sentences."""

from typing import NamedTuple

from sourcewise.core.showing import OURS
from sourcewise.report import words
from sourcewise.run.evaluation import Evaluation
from sourcewise.run.result import Result

LITTLE = 0.9
"""The share of the mean's MSE from which the features are said to tell little."""
WORTH_LABELLING = 0.95
"""The most MSE that labels may leave, as a share, to be recommended."""
FEW_LABELS = 5
"""Fewer, if they gain nothing, do not show that ten would not."""
THEORY = ("conditioning", "curvature", "gate margin")
"""The checks that few users need to read."""


class Contender(NamedTuple):
    name: str
    error: float
    ours: str
    """How our error compares with this one, and how often it was lower."""


def measure(result: Result) -> str:
    return "Brier score" if result.classes else "RMSE"


def error(result: Result, mse: float) -> float:
    """An MSE in the `measure` that people are told."""
    return mse if result.classes else mse**0.5


def wanted(result: Result) -> str:
    """What a prediction is of."""
    if not result.classes:
        return result.label
    return f"the probability that {result.label} is {result.classes[1]}"


def tells_little(result: Result) -> bool:
    return result.showing is not None and result.showing.left_by_features >= LITTLE


def headline(result: Result) -> list[str]:
    """A sentence each. A warning that the features tell little comes first."""
    advice = words.recommendation(result.sources, wanted(result))
    if result.showing is None or result.updates or not tells_little(result):
        return [advice]
    ratio = result.showing.left_by_features
    where = "" if result.showing.sliced else " in a new source"
    mean, gain = "always predicting the sources' mean", 1 - error(result, ratio)
    found = f"our {measure(result)} was only {gain:.0%} below that of {mean}"
    if gain < words.SAME:
        found = f"{mean} did {'better than' if gain <= -words.SAME else 'as well as'} our model"
    warning = f"The features tell little about {result.label}{where}: in the backtest, {found}."
    return [f"{warning} {labels_would_gain(result)}", advice]


def backtest(result: Result) -> str:
    """How the contenders' errors were found."""
    assert result.showing is not None
    count, sliced = result.showing.stand_ins, result.showing.sliced
    players = words.count(count, "slice" if sliced else "source") + " of the rows" * sliced
    return f"In a backtest, {players} played the target in turn, with the labels hidden."


def contenders(result: Result) -> list[Contender]:
    """Those that were run, the best first."""
    if (showing := result.showing) is None:
        return []
    ours = showing.scores[OURS].mse
    return [
        Contender(
            name,
            error(result, score.mse),
            f"ours is {words.comparison(error(result, ours / score.mse))}, and won on "
            f"{score.beaten} of {showing.stand_ins}" * (name != OURS),
        )
        for name, score in sorted(showing.scores.items(), key=lambda each: each[1].mse)
    ]


def best_rival(result: Result) -> tuple[str, str]:
    """Its name, and how our error compares with its."""
    errors = {each.name: each.error for each in contenders(result)}
    ours, name = errors.pop(OURS), next(iter(errors))
    return name, words.comparison(ours / errors[name])


def interval(result: Result) -> str:
    return words.span(*(error(result, mse) for mse in result.mse_interval))


def expected(result: Result) -> str:
    size = words.number(error(result, result.expected_mse))
    return f"Expected {measure(result)} on the target: {size} (90% interval: {interval(result)})."


def labels_would_gain(result: Result) -> str:
    """Whether to bother labelling, by the backtest."""
    errors = result.backtested()[1]
    if errors.sources == 1:
        return "One source cannot show how domains differ, but ten labels of the target would."
    if (rehearsal := errors.rehearsal).labels < FEW_LABELS and rehearsal.gain > WORTH_LABELLING:
        return "The sources are too small to show what labels of the target would gain."
    tried = f"with {words.count(rehearsal.labels, 'label')} of its own"
    verdict = "should help" if rehearsal.gain <= WORTH_LABELLING else "would gain little"
    return (
        f"Ten labels of the target {verdict}: {tried}, a source's {measure(result)} was "
        f"{words.comparison(error(result, rehearsal.gain))}."
    )


def labels_changed(result: Result) -> list[str]:
    """What the latest update did, a sentence each."""
    update, total = result.updates[-1], sum(each.labels for each in result.updates)
    lines = [f"The model learnt from {words.count(update.labels, 'label')} of the target"]
    lines[0] += f", which makes {total:,} in all." if total > update.labels else "."
    if update.missed is not None:
        missed, before, after = (
            words.number(error(result, mse))
            for mse in (update.missed**2, update.mse_before, result.expected_mse)
        )
        lines += [
            f"Before that, its {measure(result)} on those was {missed}.",
            f"Its predictions of {wanted(result)} moved {'down' if update.shift < 0 else 'up'} by "
            f"{words.number(abs(update.shift))} on average.",
            f"The expected {measure(result)} went from {before} to {after}.",
        ]
    return lines + update.warnings


def real_error(result: Result, measured: Evaluation) -> list[str]:
    real, name = error(result, measured.mse), measure(result)
    how = f", weighted by {result.weight}" * measured.weighted
    verdict = "held." if measured.covered else "did not hold. The error is"
    side = (
        "" if measured.covered else " above it." if measured.mse > measured.high else " below it."
    )
    lines = [
        f"Real {name}: {words.number(real)} over {words.count(measured.rows, 'row')}{how}.",
        f"The 90% interval ({interval(result)}) {verdict}{side}",
        f"Predictions are {words.number(abs(measured.bias))} too "
        f"{'low' if measured.bias < 0 else 'high'} on average (bias), and miss by "
        f"{words.number(measured.mae)} (MAE).",
    ]
    if measured.r2 is not None:
        lines[-1] += f" R² is {measured.r2:.2f}."
    if measured.mean_mse:
        theirs = error(result, measured.mean_mse)
        lines.append(
            f"Always predicting the sources' mean gives {name} {words.number(theirs)}: "
            f"ours is {words.comparison(real / theirs)}."
        )
    if measured.rows_covered is not None and not result.classes:
        lines.append(
            f"The rows' 90% intervals hold {words.percent(measured.rows_covered)} of the labels."
        )
    if measured.unlabelled:
        lacking = "a label" + " or a weight" * measured.weighted
        lines.append(f"Left out {words.count(measured.unlabelled, 'row')} without {lacking}.")
    return lines
