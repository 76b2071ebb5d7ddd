"""Share a plan's work among threads, processes or the workers of a cluster."""

from collections.abc import Generator
from contextlib import closing
from copy import copy
from dataclasses import replace
from itertools import islice

from mayolab._parallel import in_order, run_tasks, worker_count
from mayolab.solvers.budget import RunCost
from mayolab.solvers.guessing import GuessingSolver
from mayolab.solvers.linear import Algebra, Elements
from mayolab.solvers.outcome import Forecast
from mayolab.solvers.planning import (
    MOST_GUESSES_AT_ONCE,
    WIEDEMANN,
    XL_METHODS,
    SolverPlan,
    measured_rate,
    nominal_rate,
    xl_effort,
)
from mayolab.solvers.polynomial_xl import PolynomialXl
from mayolab.solvers.wiedemann import Supervision

# Berlekamp-Massey's cost grows with the number of sequences, and it runs on one machine.
_MOST_SEQUENCES = 16
_TASK_NANOSECONDS = 3 * 10**8
_TASKS_PER_WORKER = 16

_Task = tuple[GuessingSolver, Elements, SolverPlan, PolynomialXl | None, range, int]


def _try_guesses(task: _Task) -> tuple[list[Elements], int]:
    """The first so many solutions among a range of guesses, and the multiplications."""
    solver, forms, plan, shared, numbers, most = task
    meter = solver.algebra.meter
    before = meter.multiplications
    points = list(islice(solver.try_guesses(forms, plan, numbers, shared), most))
    return points, meter.multiplications - before


class Workers:
    """Short guesses go to processes. One system, or a long guess, is shared among threads.

    A cluster takes the guesses if there are any, and otherwise Wiedemann's sequences.
    """

    def __init__(self, algebra: Algebra, seed: int, supervision: Supervision) -> None:
        self._algebra, self._seed, self._supervision = algebra, seed, supervision
        self._scheduler = supervision.scheduler
        self._count = worker_count(algebra.threads, self._scheduler)
        self._rate = measured_rate(algebra)

    def forecast(self, plan: SolverPlan, is_square_part: bool) -> Forecast:
        effort, workers = plan.effort, self._processes(plan)
        if self._takes_guesses_in_turn(plan):
            workers = self._algebra.threads
            if (sequences := self._sequences(plan)) > 1:
                shape = plan.variables, plan.equations, self._algebra.field, plan.degree
                effort, workers = xl_effort(*shape, WIEDEMANN, sequences), sequences
            # Only the products run on several cores.
            effort = replace(effort, other_nanoseconds=effort.other_nanoseconds * workers)
        else:
            workers = min(workers, -(-plan.guess_count // self._guesses_per_task(plan)))
        cost = RunCost(effort.nanoseconds(self._rate) // workers, effort.memory_bytes)
        return Forecast(plan, is_square_part, cost, workers)

    def task_starts(self, plan: SolverPlan, first_guess: int) -> range:
        return range(first_guess, plan.guess_count, self._guesses_per_task(plan))

    def results(
        self,
        forms: Elements,
        plan: SolverPlan,
        shared: PolynomialXl | None,
        starts: range,
        most: int,
    ) -> Generator[tuple[int, list[Elements]], None, None]:
        """For each task in order, the guess after its last, and at most `most` solutions."""
        algebra, meter = self._algebra, self._algebra.meter
        ranges = (range(start, min(start + starts.step, plan.guess_count)) for start in starts)
        if self._takes_guesses_in_turn(plan):
            supervision = replace(self._supervision, sequences=self._sequences(plan))
            solver = GuessingSolver(algebra, self._seed, supervision)
            for numbers in ranges:
                yield numbers.stop, _try_guesses((solver, forms, plan, shared, numbers, most))[0]
            return
        jobs = None if self._scheduler else self._processes(plan)
        while batch := list(islice(ranges, _TASKS_PER_WORKER * self._count)):
            solver = GuessingSolver(Algebra(algebra.field, copy(meter), algebra.target), self._seed)
            tasks = [(solver, forms, plan, shared, numbers, most) for numbers in batch]
            arrivals = run_tasks(_try_guesses, tasks, jobs=jobs, scheduler=self._scheduler)
            with closing(in_order(arrivals)) as results:
                for numbers, (points, count) in zip(batch, results, strict=True):
                    meter.multiplications += count
                    yield numbers.stop, points
                    meter.spend()

    def _nanoseconds_each(self, plan: SolverPlan) -> int:
        return max(1, plan.each_guess.nanoseconds(nominal_rate(self._algebra.field)))

    def _guesses_per_task(self, plan: SolverPlan) -> int:
        return min(max(1, _TASK_NANOSECONDS // self._nanoseconds_each(plan)), MOST_GUESSES_AT_ONCE)

    def _takes_guesses_in_turn(self, plan: SolverPlan) -> bool:
        """Then a guess can be saved halfway too."""
        is_long = plan.method in XL_METHODS and self._nanoseconds_each(plan) > 10**9
        return plan.guesses == 0 or (is_long and self._scheduler is None)

    def _sequences(self, plan: SolverPlan) -> int:
        is_spread = self._scheduler is not None and plan.method == WIEDEMANN
        return min(self._count, _MOST_SEQUENCES) if is_spread else 1

    def _processes(self, plan: SolverPlan) -> int:
        fitting = self._algebra.meter.budget.memory_bytes // max(1, plan.each_guess.memory_bytes)
        return self._count if self._scheduler else max(1, min(self._count, fitting))
