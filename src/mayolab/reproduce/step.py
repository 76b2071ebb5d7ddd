"""One piece of the reproduction: what it needs, and what it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from mayolab._errors import MissingDependencyError, require_extra
from mayolab.report.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SEED = 0
TABLE_FORMATS = {".csv": "csv", ".tex": "latex"}
FIGURE_SUFFIXES = (".png", ".pdf")


@dataclass(frozen=True)
class Checks:
    """How many values were compared with a published or predicted one, and each difference."""

    compared: int = 0
    explained: Sequence[str] = ()
    unexplained: Sequence[str] = ()


@dataclass(frozen=True)
class Findings:
    """What a step gives: a result, a figure or both, and the outcome of its checks."""

    result: Result | None = None
    figure: "Figure | None" = None
    checks: Checks = Checks()


@dataclass(frozen=True)
class Step:
    """`name` is part/stem, the path of its files. `compute` must be picklable.

    `needs` names entries of `_NEEDS`. They are tried beforehand, so that an error in `compute`
    itself is never taken for a reason to skip.
    """

    name: str
    compute: Callable[[], Findings]
    needs: tuple[str, ...] = ()

    @property
    def part(self) -> str:
        return self.name.partition("/")[0]

    @property
    def possible_files(self) -> list[str]:
        return [self.name + suffix for suffix in (*TABLE_FORMATS, *FIGURE_SUFFIXES)]

    def reason_to_skip(self) -> str | None:
        try:
            for need in self.needs:
                _NEEDS[need]()
        except MissingDependencyError as error:
            return str(error)
        return None


_NEEDS: dict[str, Callable[[], object]] = {
    "compiler": lambda: import_module("mayolab.c_bridge.build").find_compiler(),
    "sage": lambda: import_module("mayolab.scheme.sagemath"),
    "arm": lambda: import_module("mayolab.c_bridge.arm.toolchain").require_arm_tools(),
    "experiments": lambda: require_extra("experiments", "an experiment", "scipy"),
}
