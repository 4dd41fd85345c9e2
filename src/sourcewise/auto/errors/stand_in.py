"""One stand-in, as the update sees a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sourcewise.auto.errors.basis import Basis
from sourcewise.auto.errors.held import Held
from sourcewise.auto.errors.outline import Outline
from sourcewise.core.moments import Array


@dataclass(frozen=True)
class StandIn:
    family: int
    columns: Array
    noise: Array
    predictions: Array
    y: Array
    sizes: Array
    """With `below`, from a `Spread` that its family had no part in."""
    below: Array

    @classmethod
    def each(cls, held: Held, basis: Basis, sizes: Array, below: Array) -> list[Self]:
        noise, found = basis.noise(sizes), []
        for part in held.parts:
            terms, predictions = held.terms[part], held.predictions[part]
            columns = basis.about(terms, predictions).columns(terms, predictions, noise[part])
            rows = (each[part] for each in (noise, held.predictions, held.y, sizes, below))
            found.append(cls(held.family[part.start], columns, *rows))
        return found

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.columns, self.noise, self.sizes)

    @cached_property
    def errors(self) -> Array:
        """In units of the rows' noise."""
        return (self.y - self.predictions) / self.noise
