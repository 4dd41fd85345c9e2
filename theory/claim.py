"""A claim, which is one row of the report, and the steps that establish it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol


class CheckError(AssertionError):
    """A step did not establish what it states."""


def require(condition: object, failure: str) -> None:
    if not condition:
        raise CheckError(failure)


class Step(Protocol):
    """One thing that the machine checks."""

    method: ClassVar[str]

    @property
    def title(self) -> str: ...

    def check(self) -> list[str]:
        """What was established, a line a fact. Raises if anything was not."""


@dataclass(frozen=True)
class Computation:
    """A step that computes on particular numbers. Its function's docstring is its title."""

    method: ClassVar[str] = "computation"
    compute: Callable[[], str]

    @property
    def title(self) -> str:
        return str(self.compute.__doc__).rstrip(".")

    def check(self) -> list[str]:
        return [self.compute()]


@dataclass(frozen=True)
class Claim:
    """A result, its evidence, and the code that relies on it."""

    name: str
    statement: str
    equation: str
    hypotheses: str
    steps: Sequence[Step]
    assumed: str
    """What joins the steps into the statement, and no machine checked."""
    covers: Sequence[str] = ()
    """Functions of the product, as `module:name` below `sourcewise`, that the steps must run."""
