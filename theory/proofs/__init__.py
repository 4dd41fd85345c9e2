"""The paper's results, and those that `auto` adds, for any number of sources, rows and features."""

from theory.proofs import (
    blend,
    descent,
    gate,
    labels,
    lower_level,
    quadratic,
    regret,
    sketches,
    weighting,
)

PROOFS = [
    *weighting.CLAIMS,
    *regret.CLAIMS,
    *lower_level.CLAIMS,
    *descent.CLAIMS,
    *gate.CLAIMS,
    *sketches.CLAIMS,
    *quadratic.CLAIMS,
    *blend.CLAIMS,
    *labels.CLAIMS,
]
