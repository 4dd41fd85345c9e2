"""Errata 5 to 9: what the paper's experiments can show."""

from itertools import product

import numpy as np
from scipy import integrate, stats
from statsmodels.stats.multitest import multipletests

from experiments.params import load_params
from experiments.settings import task_of
from sourcewise.core.moments import Moments
from sourcewise.core.ridge import ridge
from theory.claim import Claim, Computation, require
from theory.errata import published
from theory.kernel import Theorem


def single_source_suffices() -> str:
    """Rebuild Table 2's stability-aware row from one source a run, with no mixture."""
    runs = published.runs().query("method == 'stability_aware'")
    means = runs.groupby("setting")["target_mse"].mean()
    require(runs["source"].notna().all(), "a run did not use a single source")
    require(means.round(3).tolist() == published.TABLE_2_STABILITY_AWARE, "the row differs")
    return f"{published.listed(means)}: the printed row, to the digit."


def holm_column() -> str:
    """Apply Holm's correction to Table 3's own raw p-values."""
    adjusted = multipletests(published.TABLE_3_RAW, method="holm")[1].tolist()
    require(adjusted != published.TABLE_3_HOLM, "the printed column is right")
    return f"It gives {adjusted}; the table prints {published.TABLE_3_HOLM}."


def one_sided() -> str:
    """Repeat Table 3's Wilcoxon tests on the pairs of A to C."""
    mse = published.mse("setting", "seed")

    def p(baseline: str, alternative: str) -> float:
        return stats.wilcoxon(mse["stability_aware"], mse[baseline], alternative=alternative).pvalue

    nearest, pooled = p("mmd_nearest", "less"), p("pooled_iwls", "less")
    both = p("pooled_iwls", "two-sided")
    require(round(nearest, 4) == published.TABLE_3_RAW[0], "the printed p is not the one-sided one")
    require(both < 0.05 < 0.5 < pooled, "the two-sided test does not favour pooling")
    return (
        f"On {len(mse)} pairs, one-sided p is {nearest:.4f} against MMD-nearest, as printed, and "
        f"{pooled:.4f} against pooling; two-sided it is {both:.3f}, in pooling's favour."
    )


def leaked_label() -> str:
    """Fit a label that is the difference of two features, on sources ever further away."""
    rng = np.random.default_rng(0)

    def table(shift: float) -> Moments:
        X = rng.normal(shift, 1, (200, 4))
        return Moments.of(np.column_stack([X, X[:, 0] - X[:, 1]]))

    worst = max(table(0).risk(*ridge(table(shift), 1e-9)) for shift in (0, 3, 30))
    require(worst < 1e-10, f"a source had a target MSE of {worst}")
    return "At 0, 3 and 30 standard deviations from the target, every target MSE is below 1e-10."


def size_of_the_flattery() -> str:
    """Integrate the best of the ablation's scores, were they equally good and independent."""
    count, normal = published.CONFIGURATIONS, stats.norm
    x = np.linspace(-8, 8, 1601)
    best = integrate.trapezoid(x * count * normal.pdf(x) * normal.sf(x) ** (count - 1), x)
    require(best < normal.ppf(0.025), "the winner would not look significant")
    return f"The best of {count} lies {-best:.2f} standard errors below its true risk on average."


def five_seeds() -> str:
    """Try every pattern of signs that the paper's seeds could give."""
    ranks = np.arange(1, len(load_params().protocol.seeds) + 1)
    patterns = np.array(list(product((-1, 1), repeat=len(ranks))))
    least = stats.wilcoxon(patterns * ranks, axis=1).pvalue.min()
    require(least > 0.05, f"p can reach {least}")
    return f"With {len(ranks)} pairs, the least two-sided Wilcoxon p is {least:g}."


def shared_draws() -> str:
    """Correlate the test noise of A with that of B and C, seed by seed."""
    params = load_params()

    def correlations(stream: str, seed: int) -> list[float]:
        tasks = [task_of(params, stream, setting, seed) for setting in params.protocol.settings]
        first, *others = (task.y_test - task.law.truth(task.X_test) for task in tasks)
        return [stats.pearsonr(first, other).statistic for other in others]

    paper, fresh = (
        np.abs([correlations(stream, seed) for seed in params.protocol.seeds])
        for stream in ("paper", "fresh")
    )
    require(np.allclose(paper, 1) and fresh.max() < 0.15, "the streams are not as described")
    return f"It is {paper.min():.3f} as published, and at most {fresh.max():.3f} in fresh streams."


CLAIMS = [
    Claim(
        "Erratum 5",
        "The published results use no mixture",
        equation="9 to 13; Table 2",
        hypotheses="the published generator and seeds",
        steps=[Computation(single_source_suffices)],
        assumed="A match in all three settings means the same procedure.",
    ),
    Claim(
        "Erratum 6",
        "Table 3 is one-sided, and its Holm column is wrong",
        equation="Table 3",
        hypotheses="the published generator and seeds",
        steps=[Computation(holm_column), Computation(one_sided)],
        assumed="The printed p against pooling also counts ten pairs from the leaking track, "
        "which is not rebuilt.",
    ),
    Claim(
        "Erratum 7",
        "A label that is the difference of two features cannot compare sources",
        equation="Figure 7",
        hypotheses="a linear model that sees both features",
        steps=[Computation(leaked_label)],
        assumed="The published real track has such a label. That is read from the authors' "
        "artifacts, and is not checked here.",
    ),
    Claim(
        "Erratum 8",
        "A configuration picked on test labels has a test score that is biased low",
        equation="assumption (ii); Figure 3",
        hypotheses="the same test labels pick the configuration and score it",
        steps=[
            Theorem(
                "Over any test sets, the winners score no worse than one fixed configuration",
                "winner_is_flattered",
            ),
            Computation(size_of_the_flattery),
        ],
        assumed="That the published winner was so picked is read from the authors' artifacts. "
        "Correlated scores are flattered less than independent ones.",
    ),
    Claim(
        "Erratum 9",
        "Five seeds cannot reach two-sided Wilcoxon significance, and A to C share their draws",
        equation="Table 3",
        hypotheses="the published generator and seeds",
        steps=[Computation(five_seeds), Computation(shared_draws)],
        assumed="Nothing.",
    ),
]
