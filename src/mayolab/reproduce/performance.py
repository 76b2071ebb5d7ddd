"""The steps about speed: emulated Arm cores, modelled FPGAs, and this machine's own timings."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial

from mayolab._signer import MAIN_OPERATIONS
from mayolab.c_bridge.targets import EMULATED_TARGETS, TARGETS, native_targets
from mayolab.c_bridge.timing.benchmark import run_benchmark
from mayolab.hardware import compare_with_papers
from mayolab.params import parameter_set
from mayolab.performance.profile import profile_rows
from mayolab.report.bench import bench_figure, bench_table
from mayolab.report.profile import profile_result
from mayolab.report.result import Column, Table
from mayolab.reproduce.step import Checks, Findings, Step

# The accuracy that docs/results/fpga.md claims.
_FPGA_TOLERANCE = 0.10
_MAYO_SETS = ("MAYO1-r2", "MAYO2-r2", "MAYO3-r2", "MAYO5-r2")
_SETS = (*_MAYO_SETS, "UOV-Ip-r2", "UOV-Ip-pkc-skc-r2")


def arm_steps(quick: bool) -> Iterator[Step]:
    for target in EMULATED_TARGETS:
        work = partial(_profile, f"Costs on {target}", _SETS[:1] if quick else _SETS, target)
        yield Step(f"arm/{target}", work, ("arm", "compiler"))


def fpga_steps(_quick: bool) -> Iterator[Step]:
    for scheme in ("MAYO", "UOV"):
        yield Step(f"fpga/{scheme.lower()}-against-paper", partial(_against_paper, scheme))
    yield Step("fpga/costs", partial(_profile, "Costs on the FPGA designs", _SETS, "fpga"))


def timing_steps(quick: bool) -> Iterator[Step]:
    yield Step("timings/native", partial(_timings, _SETS[:1] if quick else _SETS), ("compiler",))


def _profile(title: str, sets: Sequence[str], target: str) -> Findings:
    return Findings(profile_result(profile_rows(sets, [target]), title=title))


def _against_paper(scheme: str) -> Findings:
    compared = [each for each in compare_with_papers() if parameter_set(each.set).title == scheme]
    columns = [
        Column("set", "Set"),
        Column("design", "Design"),
        Column("quantity", "Quantity"),
        Column("modelled", "Modelled", ",.8g"),
        Column("published", "Published", ",.8g"),
        Column("error", "Error", "+.1%"),
    ]
    notes = [
        "Operations are in cycles. The models' constants were fitted on a few of these figures, "
        f"and an error above {_FPGA_TOLERANCE:.0%} counts as an unexplained difference.",
        f"Published in: {'; '.join(dict.fromkeys(each.source for each in compared))}.",
    ]
    title = f"The FPGA model of {scheme} against its paper"
    table = Table(columns, [asdict(c) | {"error": c.error} for c in compared], title, notes)
    unexplained = [
        f"{c.set}, {c.design}, {c.quantity}: modelled {c.modelled:,}, published {c.published:,}"
        for c in compared
        if not abs(c.error) <= _FPGA_TOLERANCE
    ]
    return Findings(table, checks=Checks(len(compared), unexplained=unexplained))


def _timings(sets: Sequence[str]) -> Findings:
    backends = [target.name for target in native_targets()]
    measured = run_benchmark(sets, backends, operations=MAIN_OPERATIONS)
    table = bench_table(measured)
    if fast := tuple(m for m in measured.measurements if TARGETS[m.backend].machine):
        note = "The figure leaves out the portable back end, whose bars would dwarf the others."
        table = replace(table, notes=[*table.notes, note])
        measured = replace(measured, measurements=fast)
    return Findings(table, figure=bench_figure(measured))
