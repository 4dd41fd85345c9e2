"""A table's moments and samples, gathered in one pass and in bounded memory."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sourcewise.core.moments import Array, Moments
from sourcewise.core.pool import SAMPLE_ROWS
from sourcewise.core.rows import Rows
from sourcewise.sketch.sampling import Sampler, witnesses
from sourcewise.sketch.summary import Summary
from sourcewise.sketch.terms import Terms


@dataclass(frozen=True)
class Sketch:
    summary: Summary
    sample: Rows
    witnesses: Rows
    """The rows by which copies are found."""
    covariance: Array | None
    """In the table's own terms. None if the sample holds every row, and so gives the moments."""

    @classmethod
    def of(cls, chunks: Iterable[Rows], sample_rows: int = SAMPLE_ROWS) -> Self:
        sampler, whole = Sampler(sample_rows), None
        for rows in chunks:
            part = cls._of_chunk(rows, sampler.add(rows))
            whole = part if whole is None else whole._merge(part, rows)
        assert whole is not None
        return whole._trimmed()

    @property
    def nbytes(self) -> int:
        return self.sample.numbers.nbytes + (
            0 if self.covariance is None else self.covariance.nbytes
        )

    @classmethod
    def _of_chunk(cls, rows: Rows, sample: Rows) -> Self:
        summary = Summary.of(rows)
        if len(sample) == len(rows) <= SAMPLE_ROWS:
            return cls(summary, sample, sample, None)
        terms = Terms.of(summary)
        return cls(summary, sample, witnesses(rows), terms.covariance(rows, _own_mean(summary)))

    def _merge(self, part: Self, rows: Rows) -> Self:
        """Take in the next chunk, whose sample already covers the chunks before it."""
        summary = self.summary.merge(part.summary)
        if summary.rows <= SAMPLE_ROWS:
            return type(self)(summary, part.sample, part.sample, None)
        terms, chunk = Terms.of(summary), replace(part, sample=rows)
        shares = np.array([self.summary.rows, len(rows)]) / summary.rows
        covariance = moments([self, chunk], terms).mix(shares).covariance
        both = Rows.join([self.witnesses, witnesses(rows)])
        return type(self)(summary, part.sample, witnesses(both), covariance)

    def _trimmed(self) -> Self:
        """Let go of the levels that no kept row holds."""
        if not self.sample.texts:
            return self
        sample = Rows.join([self.sample])
        whole = self.covariance is None
        held = sample if whole else Rows.join([self.witnesses])
        return replace(self, sample=sample, witnesses=held)


def moments(sketches: list[Sketch], terms: Terms) -> Moments:
    """The exact moments of each sketched table in `terms`, stacked."""
    means, _ = terms.marginals([sketch.summary for sketch in sketches])
    covariances = [
        terms.covariance(sketch.sample, mean)
        if sketch.covariance is None
        else terms.restate(sketch.covariance, Terms.of(sketch.summary))
        for sketch, mean in zip(sketches, means, strict=True)
    ]
    return Moments(means, np.array(covariances))


def _own_mean(summary: Summary) -> Array:
    return Terms.of(summary).marginals([summary])[0][0]
