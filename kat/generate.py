"""Produce known-answer files, or only their digests."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from os import PathLike
from pathlib import Path

from mayolab._files import atomic_output
from mayolab._parallel import stream_map
from mayolab._progress import Progress, tracked
from mayolab._signer import Signer
from mayolab.kat.digests import Digests, digests_of
from mayolab.kat.records import NIST_RECORDS, Record, Request, answer, nist_requests


def write_responses(
    signer: Signer,
    path: str | PathLike[str],
    requests: Iterable[Request] | None = None,
    *,
    jobs: int | None = 1,
    progress: Progress = iter,
) -> Digests:
    """Write a .rsp file that answers `requests`, by default NIST's 100. Return its digests."""
    requests = nist_requests() if requests is None else requests
    with (
        atomic_output(Path(path)) as file,
        closing(stream_map(partial(answer, signer), requests, jobs)) as records,
    ):

        def written() -> Iterator[Record]:
            for record in tracked(progress, records, "records"):
                file.write(record.text().encode() + b"\n")
                yield record

        file.write(f"# {signer.params.kat_title}\n\n".encode())
        return digests_of(signer.params, written())


def write_requests(path: str | PathLike[str], requests: Iterable[Request]) -> None:
    """Write a .req file."""
    with atomic_output(Path(path)) as file:
        for request in requests:
            file.write(request.text().encode() + b"\n")


def compute_digests(
    signer: Signer, count: int = NIST_RECORDS, *, jobs: int | None = 1, progress: Progress = iter
) -> Digests:
    """Return the digests of a signer's answers to NIST's first `count` requests."""
    with closing(stream_map(partial(answer, signer), nist_requests(count), jobs)) as records:
        return digests_of(signer.params, tracked(progress, records, "records", count))
