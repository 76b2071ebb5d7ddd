"""`mayolab kat`: generate and check known-answer tests."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from mayolab._backends import signer
from mayolab._errors import InputError
from mayolab._files import write_atomically
from mayolab._progress import on_terminal
from mayolab.cli.common import FILE, Choice, exit_unless, format_option, say, show
from mayolab.cli.kat_check import check, refuse
from mayolab.cli.key_options import backend_option
from mayolab.cli.parallel_options import jobs_option
from mayolab.kat import adapters
from mayolab.kat.adapters import LANGUAGES
from mayolab.params import ParameterSet, parameter_set


@click.group("kat")
def command() -> None:
    """Generate and check known-answer tests (KATs)."""


@command.command()
@click.argument("description", metavar="SET")
@click.option("-o", "--output", type=FILE, required=True, help="A .rsp, .req or .json file.")
@backend_option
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
        refuse("edge vectors", {"--count": count, "--from": source, "--jobs": jobs})
        _generate_edge_vectors(params, backend, output, retry_budget, output_format)
        return
    refuse("NIST's records", {"--retry-budget": retry_budget})
    with ExitStack() as stack:
        if source is None:
            count = NIST_RECORDS if count is None else count
            requests = nist_requests(count)
        else:
            refuse("--from", {"--count": count})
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
@click.argument("language", type=Choice("language", LANGUAGES))
@click.option("-o", "--output", type=FILE, help="A new file to write.  [default: print it]")
def adapter(language: str, output: Path | None) -> None:
    """Give a short program that connects your code to `kat check --command`."""
    source = adapters.adapter(language)
    if output is None:
        click.echo(source, nl=False)
    elif output.is_file():
        raise InputError(f"{output} exists already, and may hold your own code")
    else:
        write_atomically(output, source)
        say(f"wrote {output}")


command.add_command(check)
