"""Run one step, and turn its result into the bytes of its files."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from mayolab.report.figures import save_figure
from mayolab.report.result import Table
from mayolab.reproduce.step import FIGURE_SUFFIXES, TABLE_FORMATS, Checks, Step


@dataclass(frozen=True)
class Section:
    """A finished step. `files` holds the content of each by its path in the output folder."""

    step: Step
    title: str
    tables: list[Table]
    checks: Checks
    files: dict[str, bytes]


def run_step(step: Step) -> Section:
    from matplotlib import style

    # A user's matplotlibrc must not change the files.
    with style.context("default"), tempfile.TemporaryDirectory() as scratch:
        findings = step.compute()
        result, figure, files = findings.result, findings.figure, {}
        if result is not None:
            for suffix, form in TABLE_FORMATS.items():
                files[step.name + suffix] = result.render(form).encode()
        if figure is not None:
            for suffix in FIGURE_SUFFIXES:
                path = Path(scratch, f"figure{suffix}")
                save_figure(figure, path)
                files[step.name + suffix] = path.read_bytes()
    tables = [block for block in result.blocks() if isinstance(block, Table)] if result else []
    title = figure.axes[0].get_title().partition("\n")[0] if figure else step.name
    return Section(step, tables[0].title if tables else title, tables, findings.checks, files)
