import numpy as np
import pytest

from experiments.params import load_params
from experiments.real import peers, published_peers


@pytest.mark.parametrize("pooled", [True, False])
def test_rounding_does_not_move_a_fit_whose_weight_is_on_two_rows(monkeypatch, pooled):
    """Without either row, the other predicts its own label, so every penalty would tie."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 5))
    y = X.sum(axis=1) + rng.normal(size=500)

    def weigh(*_):
        return np.r_[499, 1, np.full(498, 1e-40)]

    monkeypatch.setattr(published_peers, "published_weights", weigh)
    single = published_peers.SingleSource("random", load_params().published)
    peer = peers.Pooled(weigh=weigh) if pooled else single

    def mse():
        jittered = X * (1 + 1e-15 * rng.normal(size=X.shape))
        model = peer.learn(jittered, y, {"only": np.arange(500)}, X)
        return np.mean((model.predict(X) - y) ** 2)

    assert [mse() for _ in range(20)] == pytest.approx([mse()] * 20, rel=1e-7)
