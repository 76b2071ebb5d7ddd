"""Run the chosen steps, then write the folder."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from mayolab._errors import MissingDependencyError
from mayolab._parallel import check_workers, run_tasks
from mayolab.report.formats import to_json
from mayolab.report.result import Table
from mayolab.reproduce.folder import inspect_folder, publish
from mayolab.reproduce.manifest import MANIFEST, REPORT, new_manifest, sha256
from mayolab.reproduce.page import report_page
from mayolab.reproduce.parts import TIMINGS, plan
from mayolab.reproduce.step import Section, Step, run_step
from mayolab.reproduce.summary import summary_table


@dataclass(frozen=True)
class Reproduction:
    """A finished run: the path of its report, and what its manifest.json holds."""

    report: Path
    manifest: Mapping[str, Any] = field(repr=False)

    @property
    def passed(self) -> bool:
        """Whether no difference is unexplained. See `manifest["skipped"]` for what did not run."""
        return bool(self.manifest["passed"])

    def summary(self) -> Table:
        return summary_table(self.manifest)


def reproduce(
    folder: str | PathLike[str],
    *,
    quick: bool = False,
    only: str | Iterable[str] = (),
    jobs: int | None = None,
    progress: Callable[[str], object] = lambda _line: None,
) -> Reproduction:
    """Write the tables, figures, report and manifest to `folder`, using `jobs` processes.

    `quick` takes fewer sets and trials. `only` names parts, such as "tables", or single steps,
    such as "tables/uov-sizes". `progress` is given a line of text as each step ends. The folder
    is not touched until every step has ended.
    """
    folder, only = Path(folder), [only] if isinstance(only, str) else list(only)
    check_workers(jobs, None)
    planned = plan(only, quick)
    inspect_folder(folder, [REPORT, *(name for step in planned for name in step.possible_files)])
    skipped = {step.name: reason for step in planned if (reason := step.reason_to_skip())}
    steps = [step for step in planned if step.name not in skipped]
    if not steps:
        raise MissingDependencyError(f"nothing can run: {skipped[planned[0].name]}")
    sections = _run(steps, jobs, progress)

    files = {name: content for section in sections for name, content in section.files.items()}
    # Asked again, because the user may have saved something there in the meantime.
    earlier = inspect_folder(folder, [REPORT, *files])
    manifest = new_manifest(sections, skipped, earlier, quick, only)
    files[REPORT] = report_page(sections, manifest).encode()
    manifest["variable_files"][REPORT] = sha256(files[REPORT])
    files[MANIFEST] = to_json(manifest).encode()
    publish(folder, files)
    return Reproduction(folder / REPORT, manifest)


def _run(
    steps: Sequence[Step], jobs: int | None, progress: Callable[[str], object]
) -> list[Section]:
    # Steps that need a compiler or an extra take longest, so they start first. Timings run alone.
    shared = sorted((step for step in steps if step.part != TIMINGS), key=lambda s: not s.needs)
    alone = [step for step in steps if step.part == TIMINGS]
    done: dict[str, Section] = {}
    for batch, workers in ((shared, jobs), (alone, 1)):
        with closing(run_tasks(run_step, batch, jobs=workers)) as sections:
            for _, section in sections:
                done[section.step.name] = section
                progress(f"[{len(done)}/{len(steps)}] {section.step.name}")
    return [done[step.name] for step in steps]
