"""`mayolab kat`: generate and check known-answer tests."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mayolab._backends import signer
from mayolab._errors import InputError
from mayolab._progress import on_terminal
from mayolab.cli.common import BACKEND, FILE, exit_unless, format_option, say, show
from mayolab.cli.parallel_options import jobs_option
from mayolab.params import ParameterSet, parameter_set

if TYPE_CHECKING:
    from mayolab.kat.records import SignerFor

_backend_option = click.option(
    "--backend", type=BACKEND, default="auto", show_default=True, help="The signer to use."
)


@click.group("kat")
def command() -> None:
    """Generate and check known-answer tests (KATs)."""


@command.command()
@click.argument("description", metavar="SET")
@click.option("-o", "--output", type=FILE, required=True, help="A .rsp, .req or .json file.")
@_backend_option
@click.option("--count", type=int, metavar="N", help="Records to write.  [default: 100]")
@click.option("--from", "source", type=FILE, help="Answer this .req file, not NIST's inputs.")
@click.option("--edge", is_flag=True, help="Write edge vectors as JSON; .json implies it.")
@click.option(
    "--retry-budget",
    type=int,
    metavar="N",
    help="Signatures to try in search of a retry, for edge vectors.  [default: 100000]",
)
@jobs_option
@format_option
def generate(
    description: str,
    output: Path,
    backend: str,
    count: int | None,
    source: Path | None,
    edge: bool,
    retry_budget: int | None,
    jobs: int | None,
    output_format: str,
) -> None:
    """Write NIST's records for SET and print their digests, or write edge vectors."""
    from mayolab.kat import generate as generation
    from mayolab.kat.reading import KatReader, open_text
    from mayolab.kat.records import NIST_RECORDS, nist_requests
    from mayolab.report.kat import digest_table

    params = parameter_set(description)
    if edge or output.suffix.lower() == ".json":
        _refuse("edge vectors", {"--count": count, "--from": source, "--jobs": jobs})
        _generate_edge_vectors(params, backend, output, retry_budget, output_format)
        return
    _refuse("NIST's records", {"--retry-budget": retry_budget})
    with ExitStack() as stack:
        if source is None:
            count = NIST_RECORDS if count is None else count
            requests = nist_requests(count)
        else:
            _refuse("--from", {"--count": count})
            requests = KatReader(stack.enter_context(open_text(source)), str(source)).requests()
        if output.suffix.lower() == ".req":
            generation.write_requests(output, requests)
            say(f"wrote the requests to {output}")
            return
        bar = partial(on_terminal, what=params.name, total=count)
        digests = generation.write_responses(
            signer(params, backend), output, requests, jobs=jobs, progress=bar
        )
    table = digest_table(params, digests, f"Wrote {output}", compare=source is None)
    # The file itself may be going to standard output.
    if output.is_file():
        show(table, output_format)
    exit_unless(all(row["matches_published"] is not False for row in table.rows))


def _generate_edge_vectors(
    params: ParameterSet, backend: str, output: Path, budget: int | None, output_format: str
) -> None:
    from mayolab.kat.edge import RETRY_BUDGET, edge_vectors
    from mayolab.kat.edge_file import write_edge_vectors
    from mayolab.report.kat import edge_table

    vectors = edge_vectors(
        signer(params, backend),
        retry_budget=RETRY_BUDGET if budget is None else budget,
        progress=partial(on_terminal, what="searching for a retry"),
    )
    write_edge_vectors(vectors, output)
    if output.is_file():
        show(edge_table(vectors, f"Wrote {output}"), output_format)


@command.command()
@click.argument("paths", metavar="[FILE]...", type=FILE, nargs=-1)
@click.option("--set", "description", metavar="SET", help="Use this set; do not find it.")
@_backend_option
@click.option("--own-inputs", is_flag=True, help="Allow seeds and messages that are not NIST's.")
@click.option(
    "--trace",
    type=click.IntRange(min=0),
    metavar="RECORD",
    help="Print this record's intermediate values instead of checking (needs Sage).",
)
@click.option("--digests", is_flag=True, help="Check the back end against the shipped digests.")
@click.option("--library", type=click.Path(path_type=Path), help="Check this shared library.")
@click.option("--count", type=int, metavar="N", help="Records a set, for --digests and --library.")
@click.option("--timeout", type=float, metavar="SECONDS", help="Limit on a call into --library.")
@jobs_option
@format_option
def check(
    paths: tuple[Path, ...],
    description: str | None,
    backend: str,
    own_inputs: bool,
    trace: int | None,
    digests: bool,
    library: Path | None,
    count: int | None,
    timeout: float | None,
    jobs: int | None,
    output_format: str,
) -> None:
    """Check .rsp or edge-vector files, a shared library, or one of mayolab's own back ends."""
    if [bool(paths), digests, library is not None].count(True) != 1:
        raise InputError("give one thing to check: FILE, --library PATH or --digests")
    params = None if description is None else parameter_set(description)
    signer_for = cache(partial(signer, backend=backend))
    for_files = {"--own-inputs": own_inputs or None, "--trace": trace}
    if library is not None:
        from mayolab.cli.kat_library import check_library

        _refuse("--library", for_files | {"--jobs": jobs})
        check_library(library, params, backend, output_format, count, timeout)
    elif digests:
        _refuse("--digests", for_files | {"--timeout": timeout})
        _check_digests(params, signer_for, count, jobs, output_format)
    else:
        _refuse("a file", {"--count": count, "--timeout": timeout})
        if trace is None:
            _check_files(paths, params, signer_for, own_inputs, jobs, output_format)
        elif len(paths) == 1:
            _trace(paths[0], params, signer_for, trace, output_format)
        else:
            raise InputError("--trace takes one file")


def _check_files(
    paths: Sequence[Path],
    params: ParameterSet | None,
    signer_for: "SignerFor",
    own_inputs: bool,
    jobs: int | None,
    output_format: str,
) -> None:
    from mayolab.kat.check import check_file
    from mayolab.report.kat import check_table

    results, refusals = [], []
    for path in paths:
        bar = partial(on_terminal, what=path.name)
        try:
            result = check_file(
                path, signer_for, params, own_inputs=own_inputs, jobs=jobs, progress=bar
            )
        except InputError as error:
            refusals.append(str(error) if str(path) in str(error) else f"{path}: {error}")
        else:
            results.append((str(path), result))
    if results:
        show(check_table(results), output_format)
    if refusals:
        raise InputError("; ".join(refusals))
    exit_unless(all(result.passed for _, result in results))


def _check_digests(
    params: ParameterSet | None,
    signer_for: "SignerFor",
    count: int | None,
    jobs: int | None,
    output_format: str,
) -> None:
    from mayolab.kat.digests import published_digests, published_for
    from mayolab.kat.generate import compute_digests
    from mayolab.kat.records import NIST_RECORDS
    from mayolab.report.kat import conformance_table

    if count not in (None, 1, NIST_RECORDS):
        raise InputError(f"digests cover 1 record or {NIST_RECORDS}, so --count cannot be {count}")
    if params is not None and published_for(params).single is None:
        raise InputError(f"no digest is published for {params.name}; --digests alone lists them")
    count = count or NIST_RECORDS
    results = []
    for each in [params] if params else map(parameter_set, published_digests()):
        bar = partial(on_terminal, what=each.name, total=count)
        chosen = signer_for(each)
        results.append((chosen, compute_digests(chosen, count, jobs=jobs, progress=bar)))
    table = conformance_table(results)
    show(table, output_format)
    exit_unless(all(row["passed"] for row in table.rows))


def _trace(
    path: Path, params: ParameterSet | None, signer_for: "SignerFor", number: int, form: str
) -> None:
    from mayolab.kat.identify import identify
    from mayolab.kat.reading import KatReader, open_text
    from mayolab.kat.records import draws
    from mayolab.report.kat import trace_table
    from mayolab.scheme.signer import SageSigner

    with open_text(path) as file:
        reader = KatReader(file, str(path))
        # With the set given, the inputs are enough, so a .req file or an unfinished one will do.
        found: Any = reader.requests() if params else reader.records()
        record = next((each for each in found if each.count == number), None)
    if record is None:
        raise InputError(f"{path} has no record {number}")
    params = params or identify(record, signer_for, reader.title)[0]
    seed, randomness = draws(params, record.seed)
    steps = SageSigner(params).trace(seed, record.msg, randomness)
    show(trace_table(steps, f"Record {number} as {params.name} should compute it"), form)


def _refuse(mode: str, options: dict[str, Any]) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name} does not apply to {mode}")
