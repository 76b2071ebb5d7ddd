"""What came of solving a system."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mayolab.report.result import Block, Column, Result, Table, flat_table
from mayolab.solvers.degrees import MeasuredDegree
from mayolab.solvers.outcome import GAVE_UP, SOLVED, SolverOutcome, size_in_words

_DEGREE_COLUMNS = (
    Column("name", "Degree"),
    Column("variables", "Variables"),
    Column("equations", "Equations"),
    Column("measured", "Measured"),
    Column("semi_regular", "Semi-regular"),
)


@dataclass(frozen=True, repr=False)
class SolveReport(Result):
    """`status` is "solved", "no-solution" or "gave-up". Values are integers, as the input's are."""

    _outcome: SolverOutcome

    @property
    def status(self) -> str:
        return self._outcome.status

    @property
    def solution(self) -> list[int] | None:
        return self._outcome.solution

    @property
    def solutions(self) -> list[list[int]]:
        """Every solution that was found, sorted. There may be others unless all were asked for."""
        return self._outcome.solutions

    def to_dict(self) -> dict[str, Any]:
        """The object that `mayolab solve --format json` prints."""
        return self._outcome.to_dict()

    def records(self) -> Any:
        return self.to_dict()

    def blocks(self) -> Sequence[Block]:
        outcome = self._outcome
        blocks: list[Block] = [self._verdict()]
        if outcome.solutions:
            blocks.append("\n".join(map(self._assignments, outcome.solutions)))
        if outcome.degrees:
            rows = [_degree_row(name, degree) for name, degree in outcome.degrees.items()]
            blocks.append(Table(_DEGREE_COLUMNS, rows, "Measured degrees"))
        return [*blocks, "\n".join(self._notes())]

    def flat(self) -> Table:
        names = self._outcome.system.names
        rows = [dict(zip(names, point, strict=True)) for point in self.solutions]
        notes = [self._verdict(), *self._outcome.system.notes]
        return Table(flat_table([dict.fromkeys(names)]).columns, rows, notes=notes)

    def _verdict(self) -> str:
        outcome, system = self._outcome, self._outcome.system
        size = f"{size_in_words(system.variables, system.equations)} over {system.field}"
        if outcome.status == GAVE_UP:
            return f"{size}: gave up, as {outcome.reason}."
        if outcome.status == SOLVED and outcome.all_solutions:
            return f"{size}: {len(self.solutions):,} solution{'s' * (len(self.solutions) > 1)}."
        return f"{size}: {'solved' if outcome.status == SOLVED else 'no solution'}."

    def _assignments(self, point: list[int]) -> str:
        names = self._outcome.system.names
        # Wrapped here, so that no name is parted from its value.
        text = ", ".join(f"{name}={value}" for name, value in zip(names, point, strict=True))
        return textwrap.fill(text, 70, subsequent_indent="  ").replace("=", " = ")

    def _notes(self) -> Iterator[str]:
        outcome = self._outcome
        yield from outcome.system.notes
        if outcome.solutions:
            if outcome.system.field.modulus:
                yield "Values are decimal. Bit i is the coefficient of the generator's i-th power."
            yield "Each solution was checked against every equation."
        if outcome.status == GAVE_UP:
            yield (
                "This does not show that there is no "
                + "further " * bool(self.solutions)
                + "solution."
            )
        if outcome.degrees == {}:
            yield "No degree was measured: no quadratic system was left, or no time."
        method = (
            outcome.forecast.strategy if outcome.forecast else "linear algebra on the equations"
        )
        yield f"Method: {method}."
        yield f"Work: {outcome.multiplications:.3g} multiplications in {outcome.seconds:.3g} s."


def _degree_row(name: str, degree: MeasuredDegree) -> dict[str, Any]:
    measured = degree.value or f"{degree.at_least} or more"
    return {**vars(degree), "name": name.replace("_", " "), "measured": measured}
