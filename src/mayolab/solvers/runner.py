"""Solve a user's system: reduce it, plan, refuse or run, and check the answers."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mayolab._errors import InputError, shorten, unknown, whole_number
from mayolab._parallel import check_workers, worker_count
from mayolab._progress import Progress, tracked
from mayolab.c_bridge.targets import TARGETS
from mayolab.solvers.budget import MAX_SECONDS, Budget, Meter, OutOfBudget
from mayolab.solvers.checkpoint import DEFAULT_SECONDS, Checkpoint, open_checkpoint
from mayolab.solvers.degrees import MeasuredDegree, measure_degrees
from mayolab.solvers.guessing import GuessingSolver
from mayolab.solvers.linear import Algebra, Elements
from mayolab.solvers.outcome import GAVE_UP, NO_SOLUTION, SOLVED, Forecast, SolverOutcome
from mayolab.solvers.planning import (
    METHODS,
    POLYNOMIAL_XL,
    XL_METHODS,
    Effort,
    SolverPlan,
    best_plan,
    nominal_rate,
)
from mayolab.solvers.polynomial_xl import PolynomialXl
from mayolab.solvers.reduction import (
    Restriction,
    linearised_count,
    random_subspace,
    simplified,
    square_subspace,
    used_variables,
)
from mayolab.solvers.scheduling import Workers
from mayolab.solvers.system import QuadraticSystem
from mayolab.solvers.wiedemann import Supervision

DEFAULT_BUDGET = Budget(seconds=3600)
MAX_SOLUTIONS = 100_000
# Of a generic underdetermined system, all these square parts fail with probability about e^-32.
_SQUARE_PARTS = 32
# A matrix that measures a degree may always take this long, however quick the solving was.
_DEGREE_NANOSECONDS = 10**10


@dataclass(frozen=True, kw_only=True)
class SolverOptions:
    """The arguments of `mayolab.solve`, which describes them."""

    method: str = "auto"
    guesses: int | None = None
    all_solutions: bool = False
    degrees: bool = False
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None
    checkpoint: Path | None = None
    checkpoint_seconds: float = DEFAULT_SECONDS
    budget: Budget = DEFAULT_BUDGET
    backend: str = "auto"
    progress: Progress | None = None
    announce: Callable[[str], object] | None = None

    def __post_init__(self) -> None:
        if self.method not in ("auto", *METHODS):
            raise unknown("method", str(self.method), ("auto", *METHODS))
        if self.guesses is not None:
            object.__setattr__(self, "guesses", whole_number("guesses", self.guesses))
        object.__setattr__(self, "seed", whole_number("the seed", self.seed))
        if not 0 <= self.seed < 2**64:
            raise InputError("the seed must be from 0 to 2^64 - 1")
        if not self.checkpoint_seconds >= 0:
            raise InputError("the time between checkpoints must be 0 or more")
        if not isinstance(self.budget, Budget):
            raise InputError(f"the budget must be a Budget, not {shorten(self.budget)}")
        backends = ("auto", *TARGETS)
        if self.backend not in backends:
            raise unknown("back end", str(self.backend), backends)
        check_workers(self.jobs, self.scheduler)


def solve_system(system: QuadraticSystem, options: SolverOptions) -> SolverOutcome:
    """Find one solution, or all. A system that is modelled to be past the budget is refused."""
    identity = {"system": system.digest()} | {
        name: getattr(options, name) for name in ("seed", "method", "guesses", "all_solutions")
    }
    with open_checkpoint(options.checkpoint, identity, options.checkpoint_seconds) as checkpoint:
        return _Search(system, options, checkpoint).run()


class _Search:
    """One run. An underdetermined system is tried on square parts, and only then as a whole.

    The checkpoint holds the number of the `part`, its `plan`, its `next_guess`, and the `points`.
    """

    def __init__(
        self, system: QuadraticSystem, options: SolverOptions, checkpoint: Checkpoint
    ) -> None:
        self._system, self._options, self._checkpoint = system, options, checkpoint
        self._state, self._meter = checkpoint.state, Meter(options.budget)
        threads = worker_count(options.jobs, None)
        self._algebra = Algebra(system.field, self._meter, options.backend, threads)
        supervision = Supervision(options.progress, checkpoint, options.scheduler)
        self._workers = Workers(self._algebra, options.seed, supervision)
        self._most = MAX_SOLUTIONS + 1 if options.all_solutions else 1
        self._forecast: Forecast | None = None

    def run(self) -> SolverOutcome:
        state, meter, options = self._state, self._meter, self._options
        for key, value in {"part": 0, "next_guess": 0, "points": [], "seconds": 0.0}.items():
            state.setdefault(key, value)
        earlier_seconds = state["seconds"]
        self._checkpoint.before_saving = lambda: state.update(
            multiplications=meter.multiplications, seconds=earlier_seconds + meter.seconds
        )
        whole = reason = degrees = None
        meter.start()
        try:
            forms = self._system.forms()
            basis = None if options.all_solutions else used_variables(forms)
            if whole := simplified(self._algebra, forms, basis, field_equations=False):
                self._search(whole)
            self._checkpoint.save()
        except OutOfBudget as error:
            reason = str(error)
        if len(state["points"]) > MAX_SOLUTIONS:
            reason = f"there are over {MAX_SOLUTIONS:,} solutions"
        spent = meter.multiplications, earlier_seconds + meter.seconds
        points = np.array(state["points"][:MAX_SOLUTIONS], np.uint8)
        if options.degrees:
            degrees = self._degrees(whole, points) if whole else {}
        solutions = self._checked(whole, points) if whole and len(points) else []
        status = GAVE_UP if reason else SOLVED if solutions else NO_SOLUTION
        return SolverOutcome(
            *(self._system, status, reason, solutions, options.all_solutions, self._forecast),
            *(*spent, self._checkpoint.resumed, degrees),
        )

    def _checked(self, whole: Restriction, points: Elements) -> list[list[int]]:
        self._meter.budget = Budget(MAX_SECONDS)  # What was found must not be lost now.
        solutions = sorted(self._algebra.product(points, whole.basis)[:, :-1].tolist())
        if not all(map(self._system.is_solution, solutions)):
            raise RuntimeError("the solver found a point that is no solution, which is a bug")
        return solutions

    def _search(self, whole: Restriction) -> None:
        state, algebra, options = self._state, self._algebra, self._options
        variables, equations = whole.variables, whole.equations
        is_underdetermined = variables > equations and not options.all_solutions
        if is_underdetermined:
            variables = equations = equations - linearised_count(variables, equations)
        equations += variables * (algebra.q == 2)  # The field equations.
        forecast = self._workers.forecast(self._plan(variables, equations), is_underdetermined)
        if objection := options.budget.objection(forecast.cost):
            raise InputError(f"the system is refused: {forecast.strategy} needs {objection}")

        def first_solution(forms: Elements) -> Elements | None:
            return next(GuessingSolver(algebra).solutions(forms), None)

        while True:
            rng = np.random.default_rng([options.seed, state["part"]])
            is_square_part = is_underdetermined and state["part"] < _SQUARE_PARTS
            if is_square_part:
                basis = square_subspace(algebra, rng, whole.forms, first_solution)
            else:
                # In random coordinates, the leading monomials are nearly the generic ones.
                basis = random_subspace(algebra, rng, whole.variables, whole.variables)
            if part := simplified(algebra, whole.forms, basis):
                self._search_part(part, rng, is_square_part)
            if len(state["points"]) >= self._most or not is_square_part:
                return
            state.update(part=state["part"] + 1, next_guess=0, plan=None)

    def _search_part(self, part: Restriction, rng: np.random.Generator, is_square: bool) -> None:
        state, options = self._state, self._options
        plan = self._plan_of_part(part)
        forecast = self._workers.forecast(plan, is_square)
        if objection := options.budget.objection(forecast.cost):
            tried = f"{state['part']} square parts had no solution, and " * bool(state["part"])
            raise OutOfBudget(f"{tried}{forecast.strategy} needs {objection}")
        earlier, self._forecast = self._forecast, forecast
        if options.announce and (earlier is None or earlier.is_square_part != is_square):
            options.announce(
                ("Resuming " if self._checkpoint.resumed else "Running ") + str(forecast)
            )
        shared = None
        if plan.method == POLYNOMIAL_XL and len(state["points"]) < self._most:
            shared = PolynomialXl(self._algebra, part.forms, plan.guesses, plan.degree, rng)
        if earlier is None:
            # What a resumed run has repeated so far is in the saved count already.
            self._meter.multiplications = state.get("multiplications", self._meter.multiplications)
            self._checkpoint.save()
        if len(state["points"]) >= self._most:
            return

        starts = self._workers.task_starts(plan, state["next_guess"])
        progress = options.progress if len(starts) > 1 else None
        with closing(
            self._workers.results(part.forms, plan, shared, starts, self._most)
        ) as results:
            for stop, points in tracked(progress, results, "batches of guesses", len(starts)):
                if points:
                    state["points"] += self._algebra.product(np.array(points), part.basis).tolist()
                state.update(next_guess=stop, kernels={})
                if len(state["points"]) >= self._most:
                    return
                self._checkpoint.save_if_due()

    def _plan(self, variables: int, equations: int) -> SolverPlan:
        options = self._options
        methods = METHODS if options.method == "auto" else (options.method,)
        problem = variables, equations, self._system.field, options.budget.memory_bytes
        return best_plan(*problem, methods, options.guesses)

    def _plan_of_part(self, part: Restriction) -> SolverPlan:
        """A part that was begun keeps its plan, even if the budget has changed since."""
        problem = (
            part.variables,
            part.equations,
            self._system.field,
            self._options.budget.memory_bytes,
        )
        if self._state.get("plan"):
            method, guesses = self._state["plan"]
            return best_plan(*problem, (method,), guesses)
        try:
            plan = self._plan(part.variables, part.equations)
        except InputError:
            # The user's guesses suit the usual shape, and this part has another.
            plan = best_plan(*problem)
        self._state["plan"] = [plan.method, plan.guesses]
        return plan

    def _degrees(self, whole: Restriction, points: Elements) -> dict[str, MeasuredDegree]:
        field, memory = self._system.field, self._options.budget.memory_bytes
        rate = nominal_rate(field)
        solving = self._forecast.plan.effort.nanoseconds(rate) if self._forecast else 0

        def affordable(effort: Effort) -> bool:
            is_quick = effort.nanoseconds(rate) <= max(_DEGREE_NANOSECONDS, 3 * solving)
            return is_quick and effort.memory_bytes <= memory

        square = min(whole.variables, whole.equations)
        guesses = self._options.guesses or 0
        if not guesses and square == whole.equations and field.q > 2:
            guesses = best_plan(square, square, field, memory, XL_METHODS).guesses
        fixed = whole.variables - max(0, square - guesses)
        with suppress(OutOfBudget):
            point = points[0] if len(points) else None
            return measure_degrees(self._algebra, whole.forms, point, fixed, affordable)
        return {}
