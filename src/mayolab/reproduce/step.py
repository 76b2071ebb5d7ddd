"""One piece of the reproduction: what it needs, what it finds, and the files that it gives."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mayolab._errors import MissingDependencyError, require_extra
from mayolab.report.figures import save_figure
from mayolab.report.result import Result, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SEED = 0
_TABLE_FORMATS = {".csv": "csv", ".tex": "latex"}
_FIGURE_SUFFIXES = (".png", ".pdf")


@dataclass(frozen=True)
class Checks:
    """How many values were compared with a published or predicted one, and each difference."""

    compared: int = 0
    explained: list[str] = field(default_factory=list)
    unexplained: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Findings:
    """What a step gives: a result, a figure or both, and the outcome of its checks.

    The step that judges the named sets also gives its finding, as `weak_sets`.
    """

    result: Result | None = None
    figure: "Figure | None" = None
    checks: Checks = field(default_factory=Checks)
    weak_sets: dict[str, Any] | None = None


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
        return [self.name + suffix for suffix in (*_TABLE_FORMATS, *_FIGURE_SUFFIXES)]

    def reason_to_skip(self) -> str | None:
        try:
            for need in self.needs:
                _NEEDS[need]()
        except MissingDependencyError as error:
            return str(error)
        return None


@dataclass(frozen=True)
class Section:
    """A finished step. `files` holds the content of each by its path in the output folder."""

    step: Step
    title: str
    tables: list[Table]
    checks: Checks
    files: dict[str, bytes]
    weak_sets: dict[str, Any] | None = None


def run_step(step: Step) -> Section:
    from matplotlib import style

    # A user's matplotlibrc must not change the files.
    with style.context("default"), tempfile.TemporaryDirectory() as scratch:
        findings = step.compute()
        result, figure, files = findings.result, findings.figure, {}
        if result is not None:
            for suffix, form in _TABLE_FORMATS.items():
                files[step.name + suffix] = result.render(form).encode()
        if figure is not None:
            for suffix in _FIGURE_SUFFIXES:
                path = Path(scratch, f"figure{suffix}")
                save_figure(figure, path)
                files[step.name + suffix] = path.read_bytes()
    tables = [block for block in result.blocks() if isinstance(block, Table)] if result else []
    title = figure.axes[0].get_title().partition("\n")[0] if figure else step.name
    title = tables[0].title if tables else title
    return Section(step, title, tables, findings.checks, files, findings.weak_sets)


_NEEDS: dict[str, Callable[[], object]] = {
    "compiler": lambda: import_module("mayolab.c_bridge.build").find_compiler(),
    "sage": lambda: import_module("mayolab.scheme.sagemath"),
    "arm": lambda: import_module("mayolab.c_bridge.arm.toolchain").require_arm_tools(),
    "experiments": lambda: require_extra("experiments", "an experiment", "scipy"),
}
