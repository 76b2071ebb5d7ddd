"""The experiments on solvers. A trial is one uniform system with a planted solution."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mayolab import estimators
from mayolab._errors import InputError, shorten
from mayolab.attacks import predictions
from mayolab.attacks.runner import attacker_generator
from mayolab.estimators.work import WIEDEMANN_PASSES
from mayolab.experiments.experiment import Experiment, Options, TrialResult
from mayolab.solvers import hybrid
from mayolab.solvers.budget import Meter, OutOfBudget, RunCost
from mayolab.solvers.fields import FiniteField
from mayolab.solvers.forms import evaluate
from mayolab.solvers.guessing import guess_values
from mayolab.solvers.linear import Algebra, Elements
from mayolab.solvers.macaulay import MacaulayMatrix
from mayolab.solvers.planning import (
    MOST_GUESSES_AT_ONCE,
    POLYNOMIAL_XL,
    WIEDEMANN,
    best_plan,
    nominal_rate,
)
from mayolab.solvers.polynomial_xl import PolynomialXl
from mayolab.solvers.wiedemann import block_wiedemann
from mayolab.solvers.xl import XlRun

_MOST_EQUATIONS = 200
_Measured = dict[str, float | None]


class _Shape(NamedTuple):
    variables: int
    equations: int
    q: int

    def cost_of(self, method: str, guesses: int) -> RunCost:
        field = FiniteField(self.q)
        effort = best_plan(self.variables, self.equations, field, 0, (method,), guesses).effort
        return RunCost(effort.nanoseconds(nominal_rate(field)), effort.memory_bytes)


class _SolverExperiment(Experiment):
    needs_sage = False
    allows_square = False

    @abstractmethod
    def cost(self, shape: _Shape) -> RunCost: ...

    @abstractmethod
    def predict(self, shape: _Shape) -> predictions.Counts: ...

    @abstractmethod
    def measure(
        self, shape: _Shape, algebra: Algebra, forms: Elements, planted: Elements, seed: int
    ) -> tuple[bool, _Measured]:
        """Whether the planted solution was found, and the counts."""

    def labels(self, size: Any, options: Options) -> list[str]:
        if options.settings or options.solver != "xl":
            raise InputError(f"{self.name} takes no settings and no other solver")
        shape = self._shape(size)
        label = "N={},M={},q={}".format(*shape)
        if excess := options.budget.objection(self.cost(shape)):
            raise InputError(f"{self.name} on {label} is refused: it needs {excess}")
        return [label]

    def _shape(self, size: Any) -> _Shape:
        text = re.sub(r"[\s()\[\]]", "", str(size).lower())
        match = re.fullmatch(r"(?:n=)?(\d{1,9})[,x](?:m=)?(\d{1,9})(?:,(?:q=)?(\d{1,9}))?", text)
        if match is None:
            raise InputError(
                f"a shape is N,M or N,M,q (variables, equations, field), not {shorten(size)}"
            )
        variables, equations = int(match[1]), int(match[2])
        if not 0 < variables < equations + self.allows_square or equations > _MOST_EQUATIONS:
            rule = f"0 < N {'<=' if self.allows_square else '<'} M <= {_MOST_EQUATIONS}"
            raise InputError(f"a shape needs {rule}, unlike {shorten(size)}")
        return _Shape(variables, equations, FiniteField(int(match[3] or 16)).q)

    def trial(self, label: str, seed: int, options: Options) -> TrialResult:
        variables, equations, q = shape = self._shape(label)
        predicted = self.predict(shape) | {"seconds": self.cost(shape).seconds}
        rng, algebra = attacker_generator(seed), Algebra(q, Meter(options.budget))
        try:
            forms = algebra.random(rng, equations, variables + 1, variables + 1)
            planted = np.append(algebra.random(rng, variables), np.uint8(1))
            values = evaluate(algebra, forms, planted[None])[0]
            forms[:, -1, -1] = algebra.field.subtract(forms[:, -1, -1], values)
            algebra.meter = Meter(options.budget)
            solved, measured = self.measure(shape, algebra, forms, planted, seed)
        except OutOfBudget:
            return TrialResult("out-of-budget", {}, predicted)
        return TrialResult("done" if solved else "failed", measured, predicted)


def _spent(algebra: Algebra) -> _Measured:
    return {"multiplications": algebra.meter.multiplications, "seconds": algebra.meter.seconds}


class _XlDegree(_SolverExperiment):
    """XL by elimination, without guessing."""

    name = "xl-degree"
    default_sizes = (
        *("3,4", "4,5", "5,6", "6,7", "4,6", "5,7", "6,8", "7,9", "8,10", "6,9", "7,10", "8,11"),
        *("9,12", "8,12", "9,13", "10,14", "10,16", "11,18", "12,20", "12,24", "14,28", "16,48"),
        *("5,6,256", "7,9,256", "9,13,256", "12,24,256"),
    )

    def cost(self, shape: _Shape) -> RunCost:
        return hybrid.cost(*shape, 0)

    def predict(self, shape: _Shape) -> predictions.Counts:
        predicted = predictions.xl(*shape, 0)
        del predicted["systems"]
        if (degree := int(predicted["degree"])) > 2:
            predicted["kernel_dimension"] = predictions.xl_kernel_dimension(*shape[:2], degree - 1)
        return predicted

    def measure(
        self, shape: _Shape, algebra: Algebra, forms: Elements, planted: Elements, seed: int
    ) -> tuple[bool, _Measured]:
        degree = estimators.operating_degree(*shape[:2])
        run = XlRun(algebra, forms, degree)
        solved = any((point == planted).all() for point in run.solutions())
        measured = _spent(algebra) | {"degree": run.operating_degree()}
        if degree > 2:
            measured["kernel_dimension"] = len(run.kernel(degree - 1))
        return solved and measured["degree"] is not None, measured


class _CountedMatrix(MacaulayMatrix):
    vectors = 0

    def times(self, vectors: Elements) -> Elements:
        self.vectors += vectors.shape[1]
        return super().times(vectors)


class _XlWiedemann(_SolverExperiment):
    """XL by block Wiedemann, without guessing. A pass is as many products as there are columns."""

    name = "xl-wiedemann"
    default_sizes = ("12,20", "14,28", "16,32", "18,36", "11,14", "14,28,31", "14,28,256")

    def cost(self, shape: _Shape) -> RunCost:
        return shape.cost_of(WIEDEMANN, 0)

    def predict(self, shape: _Shape) -> predictions.Counts:
        multiplications = predictions.xl(*shape, 0)["multiplications"]
        return {"passes": WIEDEMANN_PASSES, "multiplications": multiplications}

    def measure(
        self, shape: _Shape, algebra: Algebra, forms: Elements, planted: Elements, seed: int
    ) -> tuple[bool, _Measured]:
        matrix = _CountedMatrix(algebra, forms, max(2, estimators.operating_degree(*shape[:2])))
        linear_parts = matrix.extended(block_wiedemann(matrix, seed).basis)[:, -len(planted) :]
        measured = _spent(algebra) | {"passes": matrix.vectors / max(1, matrix.columns)}
        rank = len(algebra.span(linear_parts))
        return rank == len(algebra.span(np.vstack([linear_parts, planted]))) < len(
            planted
        ), measured


class _PolynomialXl(_SolverExperiment):
    """Polynomial XL through every guess, with the estimator's number of guesses and degree."""

    name = "polynomial-xl"
    allows_square = True
    default_sizes = ("8,8", "10,10", "12,12", "13,13", "8,8,31", "10,10,31", "8,8,256", "12,12,7")

    def _estimate(self, shape: _Shape) -> tuple[int, int, estimators.Work]:
        """The estimator's guesses, its degree, and its work."""
        estimate = estimators.xl(*shape, estimators.CostModel(solver="polynomial-xl"))
        guesses, degree = estimate.settings.get("guesses"), estimate.settings.get("degree")
        if estimate.settings.get("solver") != "polynomial-xl" or guesses == shape.variables:
            raise InputError(
                "the estimator does not choose polynomial XL for N={}, M={}, q={}".format(*shape)
            )
        assert isinstance(guesses, int) and isinstance(degree, int) and estimate.work
        return guesses, degree, estimate.work

    def cost(self, shape: _Shape) -> RunCost:
        return shape.cost_of(POLYNOMIAL_XL, self._estimate(shape)[0])

    def predict(self, shape: _Shape) -> predictions.Counts:
        guesses, _, work = self._estimate(shape)
        loop = next(node for node in _nodes(work) if node.elimination)
        assert loop.elimination
        return {
            "columns": loop.elimination.columns,
            "kernel_dimension": 1,
            "precomputation": int(work.total() - loop.total()),
            "per_guess": int(loop.total()) / shape.q**guesses,
            "multiplications": int(work.total()),
        }

    def measure(
        self, shape: _Shape, algebra: Algebra, forms: Elements, planted: Elements, seed: int
    ) -> tuple[bool, _Measured]:
        guesses, degree, _ = self._estimate(shape)
        shared = PolynomialXl(algebra, forms, guesses, degree, np.random.default_rng(seed))
        before, count, free = algebra.meter.multiplications, shape.q**guesses, -guesses - 1
        measured: _Measured = {"columns": shared.size, "precomputation": before}
        solved = False
        for start in range(0, count, MOST_GUESSES_AT_ONCE):
            numbers = range(start, min(count, start + MOST_GUESSES_AT_ONCE))
            values = guess_values(shape.q, guesses, numbers)
            for number, kernel in shared.survivors(algebra, values):
                if (values[number] == planted[free:-1]).all():
                    measured["kernel_dimension"] = len(kernel)
                    together = np.vstack([kernel, np.append(planted[:free], np.uint8(1))])
                    solved = len(algebra.span(kernel)) == len(algebra.span(together))
        measured["per_guess"] = (algebra.meter.multiplications - before) / count
        return solved, measured | _spent(algebra)


def _nodes(work: estimators.Work) -> Iterator[estimators.Work]:
    yield work
    for part in work.parts:
        yield from _nodes(part)


SOLVER_EXPERIMENTS = (_XlDegree(), _XlWiedemann(), _PolynomialXl())
