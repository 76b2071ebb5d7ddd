"""What a computation may spend, what it is modelled to spend, and what it has spent."""

import time
from collections import Counter
from dataclasses import dataclass
from math import log2
from numbers import Real

from mayolab._errors import InputError, shorten

MAX_SECONDS = 10**7
MAX_MEMORY_BYTES = 2**44
# Round figures for one core with vector instructions. They rank strategies and decide refusals.
# They are constants, so that a seed gives the same run on every machine.
_MULTIPLICATIONS_PER_NANOSECOND = 40
_NANOSECONDS_PER_STEP = 400_000


class OutOfBudget(Exception):
    """The computation was stopped, which says nothing about whether it would have succeeded."""


@dataclass(frozen=True)
class RunCost:
    """The modelled mean time and peak memory of this code, not of the published attack."""

    nanoseconds: int
    memory_bytes: int

    @classmethod
    def of(cls, multiplications: int, memory_bytes: int, steps: int = 1) -> "RunCost":
        """Price vectorised field multiplications, and `steps` rounds of interpreted set-up."""
        arithmetic = multiplications // _MULTIPLICATIONS_PER_NANOSECOND
        return cls(arithmetic + steps * _NANOSECONDS_PER_STEP, memory_bytes)

    def __add__(self, other: "RunCost") -> "RunCost":
        return RunCost(
            self.nanoseconds + other.nanoseconds, max(self.memory_bytes, other.memory_bytes)
        )

    def __mul__(self, repeats: int) -> "RunCost":
        return RunCost(self.nanoseconds * repeats, self.memory_bytes)

    @property
    def seconds(self) -> float:
        return self.nanoseconds / 1e9


@dataclass(frozen=True)
class Budget:
    """Limits on one attack or solver: wall time, and the size of its matrices and tables."""

    seconds: float = 300
    memory_bytes: int = 4 * 2**30

    def __post_init__(self) -> None:
        for what, value, most, limit in (
            ("time", self.seconds, MAX_SECONDS, f"{MAX_SECONDS:,} s"),
            ("memory", self.memory_bytes, MAX_MEMORY_BYTES, "16 TiB"),
        ):
            is_number = isinstance(value, Real) and not isinstance(value, bool)
            if not is_number or not 0 < value <= most:
                raise InputError(
                    f"the {what} budget must be above 0 and at most {limit}, not {shorten(value)}"
                )
        object.__setattr__(self, "seconds", float(self.seconds))
        object.__setattr__(self, "memory_bytes", int(self.memory_bytes))

    def objection(self, cost: RunCost) -> str | None:
        """Say which limit a modelled cost exceeds, or return None if it fits."""
        if cost.nanoseconds > self.seconds * 1e9:
            needed = amount(cost.nanoseconds, 10**9)
            return f"a modelled {needed} s, past the time budget of {self.seconds:g} s"
        if cost.memory_bytes > self.memory_bytes:
            needed, limit = amount(cost.memory_bytes, 2**20), amount(self.memory_bytes, 2**20)
            return f"a modelled {needed} MiB, past the memory budget of {limit} MiB"
        return None


class Meter:
    """Counts the work of one run, and stops it at its budget."""

    def __init__(self, budget: Budget, seconds_spent: float = 0) -> None:
        self.budget = budget
        self.multiplications = 0
        self.counts: Counter[str] = Counter()
        self._start = time.monotonic() - seconds_spent

    def __reduce__(self) -> tuple[object, ...]:
        """A copy, as for another process, has the same time left and counts from zero."""
        return Meter, (self.budget, self.seconds)

    def start(self) -> None:
        """Set the clock to zero, so that compiling and decoding are not charged."""
        self._start = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def spend(self, multiplications: int = 0) -> None:
        self.multiplications += multiplications
        if self.seconds > self.budget.seconds:
            raise self.out_of_time()

    def out_of_time(self) -> OutOfBudget:
        return OutOfBudget(f"the time budget of {self.budget.seconds:g} s ran out")

    def reserve(self, memory_bytes: int, purpose: str) -> None:
        """Call this before a large allocation."""
        if memory_bytes > self.budget.memory_bytes:
            raise OutOfBudget(
                f"the memory budget of {amount(self.budget.memory_bytes, 2**20)} MiB ran out: "
                f"{purpose} needs {amount(memory_bytes, 2**20)} MiB"
            )


def amount(count: int, unit: int = 1) -> str:
    """A count of any size, in a unit, as people read it."""
    if count >= unit * 10**9:
        return f"2^{log2(count) - log2(unit):.1f}"
    return f"{count / unit:,.0f}" if count >= 100 * unit else f"{count / unit:.3g}"
