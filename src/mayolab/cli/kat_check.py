"""`mayolab kat check`: files of vectors, libraries, programs, and mayolab's own back ends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mayolab._backends import signer
from mayolab._errors import InputError
from mayolab._files import write_atomically
from mayolab._progress import on_terminal
from mayolab.cli.common import FILE, exit_unless, format_option, show
from mayolab.cli.key_options import backend_option
from mayolab.cli.parallel_options import jobs_option
from mayolab.params import ParameterSet, parameter_set

if TYPE_CHECKING:
    from mayolab.kat.check import CheckResult
    from mayolab.kat.implementations.findings import Findings
    from mayolab.kat.records import SignerFor
    from mayolab.report.kat import Verdicts

# A path that cannot be read gets an entry in the results, so Click must not refuse it first.
_ANY_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("paths", metavar="[FILE]...", type=_ANY_PATH, nargs=-1)
@click.option("--library", type=_ANY_PATH, help="Check this shared library.")
@click.option("--command", metavar="'PROGRAM ARGS'", help="Check this program; see `kat adapter`.")
@click.option("--digests", is_flag=True, help="Check the back end against the shipped digests.")
@click.option("--set", "description", metavar="SET", help="Use this set; do not find it.")
@backend_option
@click.option("--own-inputs", is_flag=True, help="Allow seeds and messages that are not NIST's.")
@click.option(
    "--trace",
    type=click.IntRange(min=0),
    metavar="RECORD",
    help="Print this record's intermediate values instead of checking (signing needs Sage).",
)
@click.option(
    "--compare", type=FILE, help="With --trace: find the first of your values that differs."
)
@click.option("--count", type=int, metavar="N", help="NIST's records to try.  [default: 100]")
@click.option("--timeout", type=float, metavar="SECONDS", help="Limit on one call.  [default: 20]")
@click.option("--quick", is_flag=True, help="Try a sample of the cases, for very slow code.")
@click.option("--junit", type=FILE, help="Also write the verdicts as JUnit XML.")
@jobs_option
@format_option
def check(
    paths: tuple[Path, ...],
    library: Path | None,
    command: str | None,
    digests: bool,
    description: str | None,
    backend: str,
    own_inputs: bool,
    trace: int | None,
    compare: Path | None,
    count: int | None,
    timeout: float | None,
    quick: bool,
    junit: Path | None,
    jobs: int | None,
    output_format: str,
) -> None:
    """Check files of vectors, a shared library, a program, or one of mayolab's back ends."""
    if [bool(paths), digests, library is not None, command is not None].count(True) != 1:
        raise InputError("give one thing to check: FILE, --library, --command or --digests")
    if compare is not None and trace is None:
        raise InputError("--compare needs --trace RECORD, to say which record the values are of")
    if junit is not None:
        _check_report_path(junit, [*paths, library, compare])
    params = None if description is None else parameter_set(description)
    job = _Job(params, cache(partial(signer, backend=backend)), jobs)
    for_files = {"--own-inputs": own_inputs or None, "--trace": trace}
    for_calls = {"--timeout": timeout, "--quick": quick or None}
    if paths:
        refuse("a file", for_calls | {"--count": count})
        if trace is None:
            verdicts = job.check_files(paths, own_inputs)
        elif len(paths) == 1:
            refuse("--trace without --compare", {"--junit": None if compare else junit})
            verdicts = job.trace(paths[0], trace, compare)
        else:
            raise InputError("--trace takes one file")
    elif digests:
        refuse("--digests", for_files | for_calls)
        verdicts = job.check_digests(count)
    else:
        refuse("--library" if command is None else "--command", for_files | {"--jobs": jobs})
        given = {"count": count, "timeout_seconds": timeout, "quick": quick}
        options = {name: value for name, value in given.items() if value is not None}
        verdicts = job.check_code(library, command, options)
    show(verdicts.result, output_format)
    if junit is not None:
        from mayolab.report.junit import junit_xml

        write_atomically(junit, junit_xml(verdicts.cases))
    if verdicts.errors:
        raise InputError("; ".join(verdicts.errors))
    exit_unless(verdicts.passed)


def refuse(mode: str, options: dict[str, Any]) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name} does not apply to {mode}")


def _check_report_path(junit: Path, inputs: Sequence[Path | None]) -> None:
    if not junit.parent.is_dir():
        raise InputError(f"cannot write {junit}: there is no folder {junit.parent}")
    if junit.is_file() and any(p and p.exists() and p.samefile(junit) for p in inputs):
        raise InputError(f"--junit would overwrite {junit}, which is to be checked")


@dataclass(frozen=True)
class _Job:
    params: ParameterSet | None
    signer_for: "SignerFor"
    jobs: int | None

    def check_files(self, paths: Sequence[Path], own_inputs: bool) -> "Verdicts":
        from mayolab.kat.check import check_file
        from mayolab.report.kat import file_verdicts

        results: list[tuple[str, CheckResult | str]] = []
        for path in paths:
            options: dict[str, Any] = {"jobs": self.jobs, "progress": _bar(path.name)}
            try:
                result = check_file(
                    path, self.signer_for, self.params, own_inputs=own_inputs, **options
                )
                results.append((str(path), result))
            except (InputError, OSError) as error:
                named = str(error) if str(path) in str(error) else f"{path}: {error}"
                results.append((str(path), named))
        return file_verdicts(results)

    def check_digests(self, count: int | None) -> "Verdicts":
        from mayolab.kat.digests import published_digests, published_for
        from mayolab.kat.generate import compute_digests
        from mayolab.kat.records import NIST_RECORDS
        from mayolab.report.kat import digest_verdicts

        params = self.params
        if count not in (None, 1, NIST_RECORDS):
            raise InputError(
                f"digests cover 1 record or {NIST_RECORDS}, so --count cannot be {count}"
            )
        if params is not None and published_for(params).single is None:
            raise InputError(
                f"no digest is published for {params.name}; --digests alone lists them"
            )
        count = count or NIST_RECORDS
        results = []
        for each in [params] if params else map(parameter_set, published_digests()):
            chosen, bar = self.signer_for(each), _bar(each.name, count)
            results.append((chosen, compute_digests(chosen, count, jobs=self.jobs, progress=bar)))
        return digest_verdicts(results)

    def check_code(
        self, library: Path | None, command: str | None, options: dict[str, Any]
    ) -> "Verdicts":
        from mayolab.kat.implementations.run import check_command, check_library
        from mayolab.report.library import implementation_verdicts, unusable_verdicts

        options["progress"] = on_terminal
        findings: Findings
        try:
            if library is not None:
                findings = check_library(library, self.signer_for, self.params, **options)
            elif self.params is None:
                raise InputError("--command needs --set, as a request's fields have its lengths")
            else:
                findings = check_command(command or "", self.signer_for, self.params, **options)
        except InputError as error:
            return unusable_verdicts(str(library or command), str(error))
        return implementation_verdicts(findings)

    def trace(self, path: Path, number: int, values: Path | None) -> "Verdicts":
        from mayolab.kat.trace import compare_values, trace_record
        from mayolab.report.trace import comparison_verdicts, trace_verdicts

        def trace_signing(params: ParameterSet, *inputs: bytes) -> list[tuple[str, str]]:
            from mayolab.scheme.signer import SageSigner

            return SageSigner(params).trace(*inputs)

        trace = trace_record(path, number, self.params, self.signer_for, trace_signing)
        if values is None:
            return trace_verdicts(trace)
        return comparison_verdicts(str(values), trace, *compare_values(trace, values))


def _bar(name: str, total: int | None = None) -> Callable[..., Any]:
    return partial(on_terminal, what=name, total=total)
