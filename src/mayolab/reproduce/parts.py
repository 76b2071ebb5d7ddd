"""The parts of a reproduction, in the order of the report. Each has a folder of its name."""

from collections.abc import Iterable
from dataclasses import dataclass
from pkgutil import resolve_name

from mayolab._errors import unknown
from mayolab.reproduce.step import Step

# The one part whose files differ from run to run.
TIMINGS = "timings"
# The table from which the report takes the finding that it opens with.
JUDGING_TABLE = "security-today"


@dataclass(frozen=True)
class Part:
    """`steps` names the module.function that yields the steps. It is imported only if needed."""

    heading: str
    steps: str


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
    functions = (f"mayolab.reproduce.{PARTS[part].steps}" for part in PARTS if part in parts)
    steps = [step for name in functions for step in resolve_name(name)(quick)]
    known = [step.name for step in steps]
    for name in chosen:
        if name not in (*PARTS, *known):
            raise unknown("step of the quick mode" if quick else "step", name, known)
    return [step for step in steps if step.part in chosen or step.name in chosen]
