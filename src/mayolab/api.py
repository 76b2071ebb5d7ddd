"""The calls that `import mayolab` gives. Each imports only what it runs."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mayolab._backends import HARDWARE_BACKENDS
from mayolab._errors import InputError
from mayolab._files import write_atomically
from mayolab._progress import on_terminal
from mayolab._signer import MAIN_OPERATIONS
from mayolab.estimators.attack import Attack
from mayolab.estimators.cost_models import CostModel, cost_model
from mayolab.estimators.evaluation import evaluate, log2_gates_of
from mayolab.estimators.registry import AttackChoice, Names, Plugins, choose_attacks
from mayolab.params import ParameterSet, SetLike, parameter_set, proof_loss, with_polynomial
from mayolab.params.completion import complete
from mayolab.report.design import Design
from mayolab.report.estimates import Report
from mayolab.report.result import Result

if TYPE_CHECKING:
    from mayolab.report.solving import SolveReport
    from mayolab.solvers import Budget
    from mayolab.solvers.reading import FieldLike

# NIST's bound on signatures, and a like number of hashes, for whichever count is not given.
_DEFAULT_QUERIES = 2**64


def estimate(
    params: SetLike,
    *,
    attacks: str = "all",
    model: CostModel | str | None = None,
    level: int | None = None,
    extra_attacks: Sequence[Attack] = (),
    plugins: Plugins = (),
    only: Names = (),
    without: Names = (),
    polynomial: bool = False,
    signatures: int | None = None,
    hashes: int | None = None,
) -> Report:
    """Give a parameter set's sizes, the cost of each attack on it, and the verdict.

    Args:
        params: a parameter set, or its description, such as "MAYO1" or "n=85,m=76,o=9,k=9".
        attacks: "all", or "spec" for the specification's attacks alone.
        model: a cost model or its name; by default, the specification's.
        level: judge the set against this level (1, 3 or 5), whatever it claims.
        extra_attacks: attacks of your own, to count beside the others.
        plugins: Python files, each of whose ATTACKS lists further attacks of your own.
        only: the names of the attacks to count, if not all.
        without: the names of attacks to leave out.
        polynomial: also find f(z), or check the one that the set gives.
        signatures: show the security proof's losses for so many signing queries.
        hashes: the same for hash queries. If only one count is given, the other is 2^64.

    >>> round(estimate("MAYO2").security["best_known"], 2)
    111.43
    """
    choice = choose_attacks(attacks, extra_attacks, plugins, only, without)
    return estimate_with(params, choice, model, level, polynomial, signatures, hashes)


def estimate_with(
    params: SetLike,
    choice: AttackChoice,
    model: CostModel | str | None,
    level: int | None,
    polynomial: bool,
    signatures: int | None,
    hashes: int | None,
) -> Report:
    """`estimate`, for a choice of attacks whose plugins have been loaded."""
    found = parameter_set(params)
    if polynomial:
        found = with_polynomial(found)
    proof = None
    if signatures is not None or hashes is not None:
        counts = (_DEFAULT_QUERIES if count is None else count for count in (signatures, hashes))
        proof = proof_loss(found, *counts)
    evaluation = evaluate(found, choice=choice, model=model, level=level, progress=on_terminal)
    return Report(evaluation, proof, None, polynomial or found.official_name is not None)


def explain(
    params: SetLike,
    attack: str | None = None,
    *,
    model: CostModel | str | None = None,
    extra_attacks: Sequence[Attack] = (),
    plugins: Plugins = (),
) -> Result:
    """Show how each attack's cost comes about. In Jupyter the formulas are typeset.

    Args:
        params: a parameter set, or its description.
        attack: one attack's name, for its source's count and its quantum cost beside the best cost.
        model: a cost model or its name.
        extra_attacks: attacks of your own; `plugins` are files of them, as in `estimate`.

    >>> "W = C(v + a, a) = C(64 + 13, 13) = 2^47.38" in repr(explain("MAYO2", "wedge"))
    True
    """
    from mayolab.estimators.explanation import explain_estimate
    from mayolab.report.explanations import explanation_result

    is_one = attack is not None
    choice = choose_attacks("all", extra_attacks, plugins, only=[str(attack)] * is_one)
    found = evaluate(params, choice=choice, model=model, quantum=is_one, progress=on_terminal)
    pairs = zip(choice.attacks(found.params.revision), found.estimates, strict=True)
    return explanation_result(
        found,
        [
            explain_estimate(*pair, found.params, found.model, every_figure=is_one)
            for pair in sorted(pairs, key=lambda pair: log2_gates_of(pair[1]))
        ],
    )


def table(
    name: str,
    *sets: SetLike,
    model: CostModel | str | None = None,
    extra_attacks: Sequence[Attack] = (),
    plugins: Plugins = (),
    only: Names = (),
    without: Names = (),
) -> Result:
    """Tabulate your own sets, regenerate a published table, or show today's security.

    Args:
        name: one of the names that `mayolab table` lists.
        sets: for "parameters" and "security", parameter sets or their descriptions.
        model: a cost model or its name, for "security" and the tables whose names end in -today.
        extra_attacks: for those tables too, like `plugins`, `only` and `without`; see `estimate`.

    >>> bool(table("uov-sizes").to_frame()["agrees"].all())
    True
    """
    from mayolab.tables.index import build_table

    choice = choose_attacks("all", extra_attacks, plugins, only, without)
    found = [parameter_set(each) for each in sets]
    return build_table(str(name).lower(), found, cost_model(model), on_terminal, choice)


def design(
    params: SetLike, *, name: str | None = None, output: str | os.PathLike[str] | None = None
) -> Design:
    """Complete a set with its name, f(z), whipping table and lengths, and check them.

    Args:
        params: a parameter set, or its description.
        name: your name for the set. By default it keeps its own, or gets one from its numbers.
        output: a .toml file to write. Every call takes its path in place of a set.

    >>> design("n=107,m=64,o=22,k=3,round=3", name="Mine").params.tail
    (8, 0, 2, 8)
    """
    if output is not None and Path(output).suffix.lower() != ".toml":
        raise InputError(f"{output} must end in .toml, which is how commands tell it from a name")
    result = Design(complete(params, name, on_terminal))
    if output is not None:
        write_atomically(Path(output), result.to_toml())
    return result


def export(
    params: SetLike,
    output: str | os.PathLike[str],
    *,
    layout: str = "nist",
    backends: str | Sequence[str] = (),
    prefix: str | None = None,
    arithmetic: str = "nibble",
    lanes: int | None = None,
    iterative_aes: bool = False,
) -> list[Path]:
    """Write a set's C sources, and return the files' paths. No other content is replaced.

    Args:
        params: a parameter set, or its description.
        output: the folder to write.
        layout: "nist" for a folder that builds alone, "liboqs" or "pqm4".
        backends: C targets. By default "portable", or all that liboqs or pqm4 can run.
            "rtl" alone writes the accelerator's Verilog.
        prefix: the start of every symbol, so that several sets link into one program.
        arithmetic: "nibble", or "bitsliced" for a set of round 1.
        lanes: for "rtl", the number of arithmetic lanes.
        iterative_aes: for "rtl", AES cores that do a round a cycle, in place of pipelined ones.
    """
    from mayolab._export import c_files, verilog_files
    from mayolab.c_bridge.export.sources import write_folder

    found = parameter_set(params)
    names = [backends] if isinstance(backends, str) else list(backends)
    if any(name in HARDWARE_BACKENDS for name in names):
        if (len(set(names)), layout, prefix, arithmetic) != (1, "nist", None, "nibble"):
            raise InputError(
                "--layout, --prefix, --arithmetic and other back ends are for C kernels, not rtl"
            )
        files = verilog_files(found, lanes, iterative_aes)
    elif lanes is not None or iterative_aes:
        raise InputError("--lanes and --iterative-aes are for --backend rtl")
    else:
        files = c_files(found, layout, names, prefix, arithmetic)
    write_folder(Path(output), files)
    return [Path(output, name) for name in files]


def profile(
    *sets: SetLike,
    targets: str | Sequence[str] = "m4",
    operations: str | Sequence[str] = MAIN_OPERATIONS,
    by_kernel: bool = False,
    aes_instructions: bool = True,
    lanes: int | None = None,
    iterative_aes: bool = False,
    synthesise: bool = False,
) -> Result:
    """Give what parameter sets cost on emulated Arm cores, modelled FPGAs and our accelerator.

    Args:
        sets: parameter sets, or their descriptions.
        targets: one or more of "m4", "m4-small" and "neon" (emulated), "fpga" (modelled) and
            "rtl" (simulated).
        operations: one or more names of a signer's methods, such as "sign" or "verify_expanded".
        by_kernel: add a row for each kernel under its operation.
        aes_instructions: false for a "neon" core that has no AES instructions.
        lanes: for "rtl", the number of arithmetic lanes.
        iterative_aes: for "rtl", AES cores that do a round a cycle, in place of pipelined ones.
        synthesise: for "rtl", add the area and the logic depth from Yosys. This takes minutes.

    >>> profile("MAYO1", targets="fpga", operations="sign").to_frame()["design"].tolist()
    ['iterative-aes', 'pipelined-aes']
    """
    from mayolab.performance.profile import profile_rows
    from mayolab.report.profile import profile_result

    found = _sets(sets)
    rows = profile_rows(
        found,
        _names("target", targets),
        _names("operation", operations),
        aes_instructions=aes_instructions,
        lanes=lanes,
        iterative_aes=iterative_aes,
        synthesise=synthesise,
        progress=on_terminal,
    )
    return profile_result(rows, by_kernel, sets=found)


def bench(
    *sets: SetLike,
    backends: str | Sequence[str] = "auto",
    operations: str | Sequence[str] = MAIN_OPERATIONS,
    seconds: float = 0.1,
) -> Result:
    """Time the C code on this machine.

    Args:
        sets: parameter sets, or their descriptions.
        backends: one or more C back ends that this processor runs; "auto" is the fastest.
        operations: one or more names of a signer's methods, such as "sign" or "verify_expanded".
        seconds: about how long to time each operation of each build.
    """
    from mayolab.c_bridge.timing.benchmark import run_benchmark
    from mayolab.report.bench import bench_table

    measured = run_benchmark(
        _sets(sets),
        _names("back end", backends),
        operations=_names("operation", operations),
        seconds=seconds,
    )
    return bench_table(measured)


def solve(
    system: Any,
    *,
    field: "FieldLike" = None,
    all_solutions: bool = False,
    degrees: bool = False,
    method: str = "auto",
    guesses: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    checkpoint_seconds: float = 60,
    budget: "Budget | None" = None,
    backend: str = "auto",
    announce: Callable[[str], object] | None = None,
) -> "SolveReport":
    """Solve quadratic equations over GF(2^k) or GF(p), for up to 256 elements.

    A system that is modelled to be past the budget raises InputError at once.

    Args:
        system: a file's path, a list of strings, SageMath's polynomials or their ideal, or a
            `mayolab.solvers.QuadraticSystem`.
        field: where the system names none: 31, "GF(31)" or "GF(2)[a] / a^4 + a + 1".
        all_solutions: find every solution, not just one.
        degrees: also measure the operating degree and the first-fall degree.
        method: "auto", "elimination", "wiedemann", "polynomial-xl" or "exhaustive".
        guesses: the number of variables to guess; by default, whichever is fastest.
        seed: fixes the random choices.
        jobs: the number of local cores to use; by default, all.
        scheduler: the address of a Dask cluster to use instead.
        checkpoint: a folder to save the run in, and to resume it from.
        checkpoint_seconds: the time between two saves.
        budget: a `mayolab.solvers.Budget`; by default, an hour and 4 GiB.
        backend: the C code, such as "avx2" or "portable"; "auto" is the fastest.
        announce: is given the plan and its cost before the start, as `print` could be.

    >>> solve(["x^2 + y^2 = 2", "x*y = 1"], field=31, all_solutions=True).solutions
    [[1, 1], [30, 30]]
    """
    from mayolab.report.solving import SolveReport
    from mayolab.solvers.reading import as_system
    from mayolab.solvers.runner import DEFAULT_BUDGET, SolverOptions, solve_system

    options = SolverOptions(
        all_solutions=bool(all_solutions),
        degrees=degrees,
        method=method,
        guesses=guesses,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        checkpoint=None if checkpoint is None else Path(checkpoint),
        checkpoint_seconds=checkpoint_seconds,
        budget=budget or DEFAULT_BUDGET,
        backend=backend,
        progress=on_terminal,
        announce=announce,
    )
    return SolveReport(solve_system(as_system(system, field), options))


def _sets(sets: Sequence[SetLike]) -> list[ParameterSet]:
    if not sets:
        raise InputError("give at least one parameter set")
    return [parameter_set(each) for each in sets]


def _names(kind: str, given: str | Sequence[str]) -> list[str]:
    names = [given] if isinstance(given, str) else list(given)
    if not names:
        raise InputError(f"give at least one {kind}")
    return names
