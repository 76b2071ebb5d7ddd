"""The parts of a reproduction, in the order of the report. Each has a folder of its name."""

from collections.abc import Iterable
from dataclasses import dataclass
from pkgutil import resolve_name

from mayolab._errors import unknown
from mayolab.reproduce.step import Step

# The one part whose files differ from run to run.
TIMINGS = "timings"


@dataclass(frozen=True)
class Part:
    """`steps` is module.function under this package, imported only when the part is run."""

    heading: str
    steps: str

    def plan(self, quick: bool) -> Iterable[Step]:
        plan_steps = resolve_name(f"mayolab.reproduce.{self.steps}")
        return list(plan_steps(quick))


PARTS = {
    "tables": Part("Sizes and security", "estimates.table_steps"),
    "search": Part("Pareto fronts", "estimates.search_steps"),
    "figures": Part("Fronts and sensitivity, drawn", "estimates.figure_steps"),
    "kat": Part("Known-answer tests", "digests.kat_steps"),
    "attacks": Part("Attacks on toy keys", "forgeries.attack_steps"),
    "experiments": Part("Theory against experiment", "trials.experiment_steps"),
    "arm": Part("Arm cores (emulated)", "performance.arm_steps"),
    "fpga": Part("FPGAs (modelled)", "performance.fpga_steps"),
    TIMINGS: Part("Timings on this machine", "performance.timing_steps"),
}


def plan(names: Iterable[str], quick: bool) -> list[Step]:
    """The steps that `names` ask for, or all. A name is a part, or one step as part/stem."""
    chosen = [str(name).strip().lower().rstrip("/") for name in names] or list(PARTS)
    parts = [name.partition("/")[0] for name in chosen]
    for part in parts:
        if part not in PARTS:
            raise unknown("part", part, PARTS)
    steps = [step for part in PARTS if part in parts for step in PARTS[part].plan(quick)]
    known = [step.name for step in steps]
    for name in chosen:
        if name not in (*PARTS, *known):
            raise unknown("step of the quick mode" if quick else "step", name, known)
    return [step for step in steps if step.part in chosen or step.name in chosen]
