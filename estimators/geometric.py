"""Ostuzzi's geometric forgery on MAYO: a branch-and-bound search over its settings.

A setting is skipped only if a lower bound on its cost exceeds the best so far. The bounds hold as:

- The cost is a sum of non-negative terms (Setup, the blocks, Last, End), and a cost model never
  charges less for more work. So any of the terms, times the loops around them, are a lower bound.
- Dropping d equations multiplies the cost by q^d / (d (q-1)), and the saving d (q-1) rises with d.
  A bound that takes the largest d allowed, for the saving and for the room, holds for every d.
- Blocks b_i with sum B and P <= room have sum b_i^2 = B^2 - 2P, which is at most B max b_i. So some
  block has B - 2 room / B variables or more, and S(b, b) rises with b.
  Also, all blocks together cost at least B times the least S(b) / b.
- Last has b0 - l variables, so the largest l gives the smallest system. Exhaustive search costs at
  least its guesses, and no solver costs more with more equations or fewer variables.
- Nested guessing loops cost the same as one loop over their product, also with Grover's algorithm.

tests/estimators/test_pruning.py compares the result with a search of every setting.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache, partial, reduce
from math import inf, isqrt, log2
from typing import NamedTuple

from mayolab.estimators import geometric_counts as counts
from mayolab.estimators.attack import Attack, NotApplicable, OnProblem, require_characteristic_two
from mayolab.estimators.geometric_counts import Point, Structure, log2_small_system
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.solvers import SEMI_REGULAR, log2_solving_floor
from mayolab.estimators.work import Strategy, Work, log2_add, log2_count
from mayolab.params.problems import Forgery

# Thousands of points can differ in a negligible term alone. Gains below this are not pursued.
_LOG2_RESOLUTION = 1e-4


@lru_cache(maxsize=2**16)
def finest_blocks(total: int, most_pairs: int) -> tuple[int, ...]:
    """Split `total` so that P, the sum of b_i b_j over i < j, is at most `most_pairs`.

    S grows exponentially, so the largest block is made as small as can be, then the next. That
    can miss a fraction of a bit in a toy set, where substituting costs more than solving.

    >>> finest_blocks(14, 87)
    (1, 1, 1, 1, 1, 1, 2, 2, 2, 2)
    """
    blocks = []
    squares = total**2 - 2 * most_pairs  # What the squares of the blocks must add up to.
    while squares > total:
        b = -(-squares // total)
        while total // b * b * b + (total % b) ** 2 < squares:
            b += 1
        blocks.append(b)
        total, squares = total - b, squares - b * b
    return (1,) * total + tuple(reversed(blocks))


class _Reduction(NamedTuple):
    """The equations that are dropped (d) or met by structure (h), and the variables left."""

    d: int
    variables: int  # N, or N' in the structural mode.
    structure: Structure | None = None
    h: int = 0
    u: int = 0
    log2_end: float = -inf


class _BranchAndBound:
    def __init__(self, problem: Forgery, optimiser: Optimiser) -> None:
        self.variables, self.optimiser = problem.variables, optimiser
        self.prices = prices = optimiser.prices
        self.guessing = prices.guessing
        self.m, self.log2_q = problem.equations, log2(problem.q)
        # A linear term rules out several targets.
        self.most_dropped = 0 if problem.linear_term else problem.equations - 1
        self.log2_attempts = [
            log2_count(counts.attempts(d, problem.q)) for d in range(self.most_dropped + 1)
        ]
        self.log2_savings = [d * self.log2_q - each for d, each in enumerate(self.log2_attempts)]
        self.square = cache(self._square)
        # Past a few variables, S(b) / b only rises.
        self.log2_per_variable = min(self.square(b) - log2(b) for b in range(1, 9))
        self._largest_system = cache(self._largest_system_within)
        self.log2_system = cache(self._log2_system)
        self.reductions = cache(lambda loosest: list(self._reductions(loosest)))
        # A bound that once sufficed stays good, as the best cost only falls.
        self.system_floor = cache(self._system_floor)
        self.log2_blocks = cache(self._log2_blocks)
        self.log2_substitution = cache(
            lambda equations, f: prices.of(Work(multiplications=counts.substitution(equations, f)))
        )

    def rules_out(self, log2_floor: float) -> bool:
        return self.optimiser.rules_out_cost(log2_floor + _LOG2_RESOLUTION)

    def _square(self, b: int) -> float:
        self.optimiser.spend_on_system(b, b)
        return log2_small_system(b, b, self.prices) if b else -inf

    def _affordable_l(self, b0: int, total: int, reduction: _Reduction) -> int:
        """The largest l that is allowed, and whose Setup alone, b0 S(B+l), is not too expensive."""
        if not b0:
            return _largest_l(b0, total, reduction)
        log2_spare = self.optimiser.log2_ceiling - log2(b0) - _LOG2_RESOLUTION / 2
        return min(_largest_l(b0, total, reduction), self._largest_system(log2_spare) - total)

    def _largest_system_within(self, log2_gates: float) -> int:
        return bisect_right(range(self.m + 1), log2_gates, key=self.square) - 1

    def _log2_blocks(self, blocks: tuple[int, ...]) -> float:
        return reduce(log2_add, (self.square(b) for b in blocks))

    def _floor(self, exponent: int, most_dropped: int, log2_check: float) -> float:
        """A lower bound on q^exponent trials. With d targets, at best 1 in d (q-1) is needed."""
        return self.guessing(exponent * self.log2_q - self.log2_savings[most_dropped], log2_check)

    def _system_floor(self, exponent: int, dropped: int, variables: int, surplus: int) -> float:
        """A lower bound on q^exponent trials that each solve a system with surplus equations.

        Most such systems are far too expensive, which a smaller one with a rounder size shows.
        """
        if variables <= 0:
            return self._floor(exponent, dropped, -inf)
        for step in (16, 4, 1):
            fewer, more = variables // step * step, -(-surplus // step) * step
            if fewer:
                log2_floor = self._floor(exponent, dropped, self.log2_system(fewer, more))
                if self.rules_out(log2_floor):
                    break
        return log2_floor

    def _log2_system(self, variables: int, surplus: int) -> float:
        """Exhaustive search is cheapest with few equations, and the solvers with many."""
        self.optimiser.spend_on_system(variables, variables + surplus)
        if not surplus:
            return self.square(variables)
        # Even the author's counts are at least one gate for each value of all variables but one.
        exhaustive = self.guessing((variables - self.prices.model.authors) * self.log2_q, 0)
        return min(exhaustive, log2_solving_floor(variables, variables + surplus, self.prices))

    def _ranges(
        self, solved: int, g: int, exponent: int, reduction: _Reduction, dropped: int
    ) -> list[tuple[float, range]]:
        """Lower bounds for the small and the large b0 of b0 + B = solved, with up to g guesses."""
        room = reduction.variables - (self.m - dropped) + 1
        if room < 0:
            return []
        # b0 B <= room holds only where one of the two is at most `edge`.
        gap = solved * solved - 4 * room
        edge = solved // 2 if gap <= 0 else (solved - isqrt(gap)) // 2
        ranges = [
            (
                self.system_floor(exponent, dropped, _largest_block(solved - edge, room), 0),
                range(edge + 1),
            )
        ]
        large = max(solved - edge, edge + 1)
        if large < solved:
            # Last has b0 - l variables, a number that rises with b0 by at most `spread`.
            spread = (reduction.variables + 1) // large - reduction.variables // solved + 2
            most_l = max(0, _largest_l(large, solved - large, reduction))
            log2_floor = self.system_floor(exponent, dropped, large - most_l, g + spread)
            ranges.append((log2_floor, range(large, solved)))
        return ranges

    def _splits(
        self, solved: int, g: int, reduction: _Reduction, dropped: int
    ) -> Iterator[tuple[float, int]]:
        """(lower bound, b0) for each split b0 + B = solved that the bound does not exclude.

        `reduction` may drop fewer equations than `dropped`, and guess more in their place.
        """
        room = reduction.variables - (self.m - dropped) + 1
        exponent = reduction.d + g + reduction.h - reduction.u
        best = self.optimiser.log2_ceiling
        for log2_floor, choices in self._ranges(solved, g, exponent, reduction, dropped):
            if self.rules_out(log2_floor):
                continue
            self.optimiser.spend(len(choices) // 4)
            for b0 in choices:
                total = solved - b0
                if b0 * total > room:
                    continue
                largest = _largest_block(total, room - b0 * total)
                by_blocks = self.system_floor(exponent, dropped, largest, 0)
                if by_blocks <= best and (l := self._affordable_l(b0, total, reduction)) >= 0:
                    by_number = self._floor(exponent, dropped, log2(total) + self.log2_per_variable)
                    by_last = self.system_floor(exponent, dropped, b0 - l, g)
                    if (log2_floor := log2_add(max(by_blocks, by_number), by_last)) <= best:
                        yield log2_floor, b0

    def generic(self) -> Iterator[Strategy]:
        whole = _Reduction(0, self.variables)
        yield from self._points(whole, 0, 0, self.m)
        candidates = []
        for spare in range(self.m):  # spare = d + g
            if self.rules_out(self._floor(spare, min(spare, self.most_dropped), 0)):
                break
            splits = self._splits(self.m - spare, spare, whole, min(spare, self.most_dropped))
            candidates += [(log2_floor, spare, b0) for log2_floor, b0 in splits]
        for log2_floor, spare, b0 in sorted(candidates):
            if self.rules_out(log2_floor):
                return
            total = self.m - spare - b0
            l = _largest_l(b0, total, whole)
            dropped = min(spare, self.most_dropped)
            for d in range(dropped + 1):
                if self.rules_out(self.system_floor(spare, dropped, b0 - l, spare - d)):
                    break
                yield from self._points(whole._replace(d=d), spare - d, b0, total)

    def structural(self, structure: Structure, most_guesses: int) -> Iterator[Strategy]:
        for solved in range(self.m - structure.w, 0, -1):  # solved = B + b0
            exponent = self.m - solved - structure.u  # d + g + h - u
            dropped = self._loosest(structure, solved).d
            if self.rules_out(self._floor(exponent, dropped, self.square(1))):
                return
            floor = partial(self._guesses_floor, structure, solved)
            most_g = min(most_guesses, self.m - structure.w - solved)
            for g in self.optimiser.promising(0, most_g, floor):
                yield from self._with_guesses(solved, g, self._loosest(structure, solved + g))

    def _loosest(self, structure: Structure, rest: int) -> _Reduction:
        """The reduction to rest = g + B + b0 equations that drops most; it bounds the others."""
        d = min(self.m - rest - structure.w, self.most_dropped)
        variables = self.variables - structure.u * rest
        return _Reduction(d, variables, structure, self.m - d - rest, structure.u)

    def _guesses_floor(self, structure: Structure, solved: int, least: int, most: int) -> float:
        """The fewest guesses leave the most room, and the most guesses the easiest last system."""
        loosest = self._loosest(structure, solved + least)
        ranges = self._ranges(solved, most, self.m - solved - structure.u, loosest, loosest.d)
        return min((floor for floor, _ in ranges), default=inf) + _LOG2_RESOLUTION

    def _with_guesses(self, solved: int, g: int, loosest: _Reduction) -> Iterator[Strategy]:
        if loosest.variables < self.m - loosest.d:
            return
        candidates = sorted(self._splits(solved, g, loosest, loosest.d))
        reductions = self.reductions(loosest) if candidates else []
        for log2_floor, b0 in candidates:
            for log2_loss, log2_ending, reduction in reductions:
                if self.rules_out(log2_floor + log2_loss):
                    break
                if log2_add(log2_floor + log2_loss, log2_ending) > self.optimiser.log2_ceiling:
                    continue
                if not reduction.d or g + reduction.h - reduction.u >= 1:
                    yield from self._points(reduction, g, b0, solved - b0)

    def _reductions(self, loosest: _Reduction) -> Iterator[tuple[float, float, _Reduction]]:
        """By falling d, each reduction in which End alone does not cost too much.

        Before it come the bits that it loses against `loosest`, and the cost of all its Ends.
        """
        assert loosest.structure
        for d in range(loosest.d, max(0, self.m - loosest.variables) - 1, -1):
            h = loosest.h + loosest.d - d
            log2_end = counts.log2_end(loosest.structure, h, self.prices)
            log2_ending = self._floor(d + h - loosest.u, d, log2_end)
            if log2_ending <= self.optimiser.log2_ceiling:
                # Fewer targets save less, and even Grover keeps half of the difference.
                log2_loss = self.log2_savings[loosest.d] - self.log2_savings[d]
                reduction = _Reduction(
                    d, loosest.variables, loosest.structure, h, loosest.u, log2_end
                )
                yield log2_loss / (1 + self.prices.quantum), log2_ending, reduction

    def _points(self, reduction: _Reduction, g: int, b0: int, total: int) -> Iterator[Strategy]:
        """Choose the blocks, and try each l from the largest down."""
        most_pairs = reduction.variables - (self.m - reduction.d) + 1 - b0 * total
        most_l = self._affordable_l(b0, total, reduction)
        if most_pairs < 0 or most_l < 0:
            return
        blocks = finest_blocks(total, most_pairs)
        log2_blocks, log2_attempts = self.log2_blocks(blocks), self.log2_attempts[reduction.d]
        if reduction.structure is None:
            log2_sub = log2(len(blocks)) + self.log2_substitution(self.m - reduction.d, g)
            log2_blocks = log2_add(log2_blocks, log2_sub)
        self.optimiser.spend(4)
        for l in range(most_l, -1, -1):
            self.optimiser.spend_on_system(b0 - l, b0 - l + g)
            inner = self.guessing(
                g * self.log2_q, log2_add(log2_blocks, counts.log2_last(b0, l, g, self.prices))
            )
            search = self.guessing(
                (reduction.h - reduction.u) * self.log2_q, log2_add(inner, reduction.log2_end)
            )
            if self.rules_out(self.guessing(log2_attempts, search)):
                if l < b0:
                    return  # A smaller l only leaves a larger last system.
                continue
            setup = log2(b0) + self.square(total + l) if b0 else self.square(total - blocks[0])
            if not self.rules_out(self.guessing(log2_attempts, log2_add(setup, search))):
                point = Point(
                    d=reduction.d,
                    g=g,
                    b0=b0,
                    l=l,
                    blocks=blocks,
                    structure=reduction.structure,
                    h=reduction.h,
                )
                yield point.strategy(self.m, self.prices)


def _largest_block(total: int, most_pairs: int) -> int:
    """Some block is at least this large, as the squares add up to at most B times the largest."""
    return total - 2 * most_pairs // total if total * total > 2 * most_pairs else 1


def _largest_l(b0: int, total: int, reduction: _Reduction) -> int:
    """From b0 (B + l + 1) <= N' - u + 1; negative if there is none."""
    room = reduction.variables - reduction.u + 1
    return min(b0, room // b0 - total - 1) if b0 else min(0, room)


def _authors_gates(q: int) -> float:
    return log2(q) ** 2


def _strategies(problem: Forgery, optimiser: Optimiser) -> Iterator[Strategy]:
    """Both modes, over every setting but the blocks, which `finest_blocks` chooses.

    >>> from mayolab.params import parameter_set
    >>> round(ATTACK.estimate(parameter_set("MAYO1"), quantum=False).log2_gates, 2)
    130.54
    """
    if problem.whipping is None:
        raise NotApplicable("it uses MAYO's whipping, so it needs k >= 2")
    require_characteristic_two(problem.q)
    search = _BranchAndBound(problem, optimiser)
    structures = counts.structures(problem.whipping, problem.equations)[::-1]
    # The best structural points guess little, so a pass without guesses sets a tight bound early.
    # Without a bound to start from, the generic mode gives a first one soonest.
    modes = [search.structural(structure, 0) for structure in structures]
    modes.insert(len(modes) if optimiser.log2_gates < inf else 0, search.generic())
    modes += [search.structural(structure, problem.equations) for structure in structures]
    for mode in modes:
        yield from mode


ATTACK = Attack(
    name="geometric",
    strategies=OnProblem(Forgery, _strategies),
    kind="forgery",
    evidence="conjectural",
    source="Ostuzzi, ePrint 2026/1122 and 2026/2247",
    expensive=True,
    authors_gates=_authors_gates,
    second_hand=True,
    references=("geometric-generic", "geometric-structural"),
    assumptions=(
        "Subspaces on which some of the equations vanish exist whenever a count of dimensions "
        "allows them. They split the system into small blocks and a last system.",
        "In the structural mode, the whipping gives a space of dimension u = 2k + a that settles h "
        "equations once in q^(h-u) tries. That rests on the author's conjectured dimensions.",
        "Without a linear term, d equations are left to luck among d hashed targets.",
        SEMI_REGULAR,
    ),
)
