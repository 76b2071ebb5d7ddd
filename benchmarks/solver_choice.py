"""Time each of the solver's methods on one core, and see whether its model picks the fastest.

    python benchmarks/solver_choice.py [--quick]

Overdetermined systems set elimination against Wiedemann without guessing, and square systems set
polynomial XL against elimination, through every guess. "Loss" is the time of the model's choice
over that of the fastest. The model's constants are at the top of solvers/planning.py.
"""

import argparse

import mayolab
from mayolab.report.result import Column, Table
from mayolab.solvers import FiniteField, QuadraticSystem
from mayolab.solvers.planning import ELIMINATION, POLYNOMIAL_XL, WIEDEMANN, best_plan, nominal_rate

OVERDETERMINED = [(8, 16), (10, 20), (12, 24), (11, 18), (12, 20), (13, 24), (14, 28), (15, 30)]
CASES = [
    *((q, *size, 0, (ELIMINATION, WIEDEMANN)) for q in (16, 31, 256) for size in OVERDETERMINED),
    *(
        (q, n, n, None, (ELIMINATION, POLYNOMIAL_XL))
        for q, n in ((16, 6), (16, 9), (31, 8), (256, 6))
    ),
]
COLUMNS = (
    Column("case", "q, N, M"),
    Column("columns", "Columns"),
    Column("first", "Elimination, ms", ".1f"),
    Column("first_model", "modelled", ".1f"),
    Column("other", "Other method"),
    Column("second", "ms", ".1f"),
    Column("second_model", "modelled", ".1f"),
    Column("choice", "Choice"),
    Column("loss", "Loss", ".2f"),
)


def milliseconds(system, method, guesses):
    """The least of three runs, or one run if it is long."""
    times = []
    while len(times) < 3 and sum(times) < 0.7:
        report = mayolab.solve(system, method=method, guesses=guesses, all_solutions=True, jobs=1)
        assert report.status == "solved"
        times.append(report.to_dict()["seconds"])
    return 1000 * min(times)


def row_for(q, variables, equations, guesses, methods):
    field = FiniteField(q)
    system, problem = QuadraticSystem.random(field, variables, equations)[0], (variables, equations)
    times = {method: milliseconds(system, method, guesses) for method in methods}
    plans = [best_plan(*problem, field, 2**32, (method,), guesses) for method in methods]
    choice = best_plan(*problem, field, 2**32, methods, guesses).method
    row = {"case": f"{q}, {variables}, {equations}", "columns": plans[0].columns}
    for key, plan in zip(("first", "second"), plans, strict=True):
        row[key] = times[plan.method]
        row[f"{key}_model"] = plan.effort.nanoseconds(nominal_rate(field)) / 1e6
    return row | {
        "other": methods[1],
        "choice": choice,
        "loss": times[choice] / min(times.values()),
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--quick", action="store_true", help="two small cases")
    cases = [CASES[0], CASES[-4]] if parser.parse_args().quick else CASES
    print(Table(COLUMNS, [row_for(*case) for case in cases]).render("markdown"))


if __name__ == "__main__":
    main()
