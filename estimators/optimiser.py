"""The one optimiser: it prices strategies under a cost model and keeps the cheapest."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf, isfinite, log2

from mayolab.estimators.cost_models import CostModel
from mayolab.estimators.work import Strategy, Work, log2_add, log2_count

# Costs this close, in bits, are equal to within rounding.
_TIE = 1e-9
# Fields up to this size have solvers of their own.
SMALL_FIELD = 8
# About a second of work, and more than any named set needs.
_MOST_BOUNDS = 100_000


@dataclass(frozen=True, eq=False)
class Prices:
    """A cost model applied to one field, for a classical or a quantum attacker.

    `improved` is for an attack's best cost, and not its source's count.
    """

    model: CostModel
    q: int
    quantum: bool
    improved: bool = False

    def fits(self, memory_bits: int) -> bool:
        limit = self.model.log2_memory_limit_bits
        return limit is None or log2(memory_bits or 1) <= limit

    def of(self, work: Work) -> float:
        """log2 of the gates in all of `work`; infinite if it is past the memory limit."""
        if not self.fits(work.memory_bits):
            return inf
        log2_check = self.model.log2_step(work, self.q)
        for part in work.parts:
            log2_check = log2_add(log2_check, self.of(part))
        if work.guesses != 1:
            log2_check = self.guessing(log2_count(work.guesses), log2_check)
        return log2_check if work.repeats == 1 else log2_check + log2_count(work.repeats)

    def least_for(self, log2_multiplications: float, log2_memory_bits: float = 0) -> float:
        """A quick lower bound on any step with so many multiplications and so much memory."""
        limit = self.model.log2_memory_limit_bits
        if limit is not None and log2_memory_bits > limit + _TIE:
            return inf
        return self._log2_unit + log2_multiplications + self.model.log2_access(log2_memory_bits)

    @cached_property
    def _log2_unit(self) -> float:
        """One multiplication without its access to memory, and a little less against rounding."""
        return self.of(Work(multiplications=1)) - self.model.log2_access(0) - _TIE

    def guessing(self, log2_guesses: float, log2_check: float) -> float:
        """log2 of the gates to find the right one of N guesses, at c gates a check.

        That is N c, or sqrt(N) c with Grover's algorithm. A depth limit leaves time for
        I = limit / c checks in a row, so N / I^2 machines share the search: N c / I in all.
        Nested loops cost the same as one loop over the product.
        """
        if not self.quantum:
            return log2_guesses + log2_check
        log2_saving = log2_guesses / 2
        if self.model.log2_depth_limit is not None:
            log2_saving = min(log2_saving, max(0.0, self.model.log2_depth_limit - log2_check))
        return log2_guesses - log2_saving + log2_check


def prices_for(model: CostModel, q: int, quantum: bool, improved: bool = False) -> Prices:
    """The one `Prices` for these arguments, by which tables of optimal costs are cached."""
    return _prices(model, q, quantum, improved)


_prices = lru_cache(maxsize=256)(Prices)


class Optimiser:
    """Keeps the cheapest strategy below a ceiling.

    An attack yields its strategies lazily, and may skip any that `rules_out` rejects.

    With `thresholds`, a search that runs long is cut short: from then on it only decides which of
    those costs the attack reaches, and `doubt` says so.
    """

    def __init__(
        self, prices: Prices, log2_ceiling: float = inf, thresholds: Sequence[float] | None = None
    ) -> None:
        self.prices = prices
        self.best: Strategy | None = None
        self.log2_gates = log2_ceiling
        self.met_memory_limit = False
        self._thresholds = thresholds
        self._bounds_left = inf if thresholds is None else _MOST_BOUNDS
        self._least_skipped = inf
        self._systems: set[tuple[int, int]] = set()

    def offer_all(self, strategies: Iterable[Strategy]) -> None:
        for strategy in strategies:
            self.offer(strategy)

    def offer(self, strategy: Strategy) -> None:
        log2_gates = self.prices.of(strategy.work)
        if log2_gates == inf and not self.prices.fits(strategy.work.peak_memory_bits()):
            self.met_memory_limit = True
        elif not isfinite(log2_gates):
            # Passing over it would make the set look safer than it is.
            raise ValueError(f"the strategy {dict(strategy.settings)} costs 2^{log2_gates} gates")
        elif log2_gates < self.log2_gates - _TIE or (
            self.best and log2_gates <= self.log2_gates + _TIE and strategy.rank < self.best.rank
        ):
            self.best, self.log2_gates = strategy, log2_gates

    def rules_out(self, work: Work) -> bool:
        """Whether no strategy that includes `work` can win."""
        return self.rules_out_cost(self.prices.of(work))

    def rules_out_cost(self, log2_gates: float) -> bool:
        """Whether no strategy that costs at least this much can win."""
        if log2_gates == inf:
            self.met_memory_limit = True
            return True
        self._bounds_left -= 1
        if log2_gates > self.log2_gates + _TIE:
            return True
        return self._bounds_left <= 0 and log2_gates >= self.log2_ceiling

    @property
    def log2_ceiling(self) -> float:
        """What a strategy must beat: the best cost or, once cut short, the threshold below that."""
        if self._bounds_left > 0:
            return self.log2_gates
        reached = (each for each in self._thresholds or () if each <= self.log2_gates)
        ceiling = max(reached, default=-inf)
        self._least_skipped = min(self._least_skipped, ceiling)
        return ceiling

    def give_up(self, work: Work) -> None:
        """Leave out the strategies that include `work`, although one of them might win."""
        self._least_skipped = min(self._least_skipped, self.prices.of(work))

    def spend(self, bounds: int) -> None:
        """Count other effort as so many bounds, towards the point where the search is cut short."""
        self._bounds_left -= bounds

    def spend_on_system(self, variables: int, equations: int) -> None:
        """Count the effort of choosing a solver, once for each system.

        It follows from the sizes, and not from what is cached, so that a result never varies.
        """
        if (variables, equations) not in self._systems:
            self._systems.add((variables, equations))
            has_more_solvers = self.prices.improved and self.prices.q <= SMALL_FIELD
            self.spend(5 + variables // 4 + variables**2 // 1000 + 3 * variables * has_more_solvers)

    def doubt(self) -> str | None:
        """Say so if a cheaper strategy may have been skipped."""
        if self._least_skipped >= self.log2_gates:
            return None
        text = f"its {'quantum ' * self.prices.quantum}search was cut short"
        if self._least_skipped <= 0:
            return f"{text}, so a cheaper setting may exist"
        return f"{text}; the untried settings cost 2^{int(self._least_skipped)} gates or more"

    def promising(self, low: int, high: int, floor: Callable[[int, int], float]) -> Iterator[int]:
        """The integers from low to high that are not ruled out, the lowest bound first.

        `floor(i, j)` is a lower bound on the cost of every choice from i to j.
        """
        heap = [(floor(low, high), low, high)] if low <= high else []
        while heap:
            bound, low, high = heapq.heappop(heap)
            if self.rules_out_cost(bound):
                continue
            if low == high:
                yield low
                continue
            middle = (low + high) // 2
            heapq.heappush(heap, (floor(low, middle), low, middle))
            heapq.heappush(heap, (floor(middle + 1, high), middle + 1, high))


def least_bound(low: int, high: int, floor: Callable[[int, int], float]) -> float:
    """The least `floor(i, i)` from low to high, for a `floor` as in `Optimiser.promising`."""
    heap = [(floor(low, high), low, high)] if low <= high else [(inf, 0, 0)]
    while heap[0][1] < heap[0][2]:
        _, low, high = heap[0]
        middle = (low + high) // 2
        heapq.heapreplace(heap, (floor(low, middle), low, middle))
        heapq.heappush(heap, (floor(middle + 1, high), middle + 1, high))
    return heap[0][0]
