"""How the features shift from a source to a target: the measurements behind the gate."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from sourcewise.core import stability
from sourcewise.core.moments import Array
from sourcewise.core.pool import Pool, Source
from sourcewise.paper import ratios, shift_gate
from sourcewise.paper.distances import Distance, measure, median_distance

DISTANCE_ROWS = 256
"""Distances are between this many sampled rows of each table."""
CALIBRATION_PAIRS = 12


@dataclass(frozen=True)
class Shift:
    """What eq 14 needs of one source and one target."""

    ratios: ratios.Ratios
    distances: list[float]
    disagreement: float
    tail: float


def measure_shift(
    source: Array,
    target: Array,
    estimator: ratios.Estimator,
    clip_quantile: float | None,
    distances: Mapping[str, Distance],
    bandwidth: float,
) -> Shift:
    """Distances are in units of `bandwidth`. U and T are taken before any clipping."""
    rival = ratios.logistic if estimator is ratios.gaussian else ratios.gaussian
    estimated = ratios.estimate(source, target, estimator, clip_quantile)
    samples = source[:DISTANCE_ROWS] / bandwidth, target[:DISTANCE_ROWS] / bandwidth
    return Shift(
        estimated,
        [measure(distance, *samples) for distance in distances.values()],
        shift_gate.disagreement(
            estimated.unclipped, ratios.estimate(source, target, rival).weights
        ),
        stability.tail_share(estimated.unclipped),
    )


def gate_diagnostics(shifts: list[Shift], reference: list[Shift]) -> Array:
    """(V, U, T) of eq 14, a row a shift. Each distance is scaled by its median in `reference`."""
    scales = shift_gate.distance_scales(np.array([shift.distances for shift in reference]))
    spread = shift_gate.spread(np.array([shift.distances for shift in shifts]) / scales)
    return np.column_stack([spread, [(shift.disagreement, shift.tail) for shift in shifts]])


def pool_bandwidth(pool: Pool) -> float:
    """One bandwidth for every source, so that their distances can be compared."""
    tables = [pool.target.X, *(source.X for source in pool.sources)]
    rows = max(DISTANCE_ROWS // len(tables), 1)
    return median_distance(np.vstack([X[:rows] for X in tables]))


def ring_of(sources: list[Source], random_state: int) -> list[Source]:
    """In a random order. They are first ordered by their features, so names do not matter."""
    ordered = sorted(sources, key=lambda s: (np.float32(np.linalg.norm(s.X)), s.name))
    return [ordered[i] for i in np.random.default_rng(random_state).permutation(len(ordered))]


def calibration_pairs(sources: list[Source], random_state: int) -> list[tuple[Source, Source]]:
    """Random (source, stand-in target) pairs of different families, spread over the sources."""
    ring = ring_of(sources, random_state)
    pairs = (
        (source, other)
        for step in range(1, len(ring))
        for source, other in zip(ring, ring[step:] + ring[:step], strict=True)
        if source.family != other.family
    )
    return list(islice(pairs, CALIBRATION_PAIRS))
