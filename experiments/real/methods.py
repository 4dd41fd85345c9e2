"""Every estimator that `params.yaml` can name."""

from functools import partial

from experiments.baselines import converged_ratios
from experiments.params import Published
from experiments.real import peers
from experiments.real.protocol import Factory
from experiments.real.published_peers import RULES, SingleSource, published_weights
from sourcewise import SourceSelectionRegressor


def factories(published: Published) -> dict[str, Factory]:
    ours = partial(SourceSelectionRegressor, random_state=0)
    rough_weights = partial(published_weights, selector=published.selector)
    return {
        "auto_ridge": partial(ours, method="auto", model="ridge"),
        "auto_default": ours,
        "paper": partial(ours, method="paper", model="ridge"),
        "pooled_ridge": peers.Pooled,
        "pooled_iwls": partial(peers.Pooled, weigh=converged_ratios),
        "pooled_boosting": partial(peers.Pooled, peers.boosting),
        "tuned_lightgbm": peers.TunedLightGBM,
        "skada_gaussian": partial(peers.Pooled, weigh=peers.skada_gaussian_weights),
        "skada_kliep": partial(peers.Pooled, weigh=peers.skada_kliep_weights),
        "hindsight_source": peers.HindsightSource,
        "published_pooled_iwls": partial(peers.Pooled, weigh=rough_weights),
        **{f"published_{rule}": partial(SingleSource, rule, published) for rule in RULES},
    }
