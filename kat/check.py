"""Check a known-answer file against a signer."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from os import PathLike
from pathlib import Path

from mayolab._parallel import stream_map
from mayolab._progress import Progress, tracked
from mayolab._signer import Signer
from mayolab.kat.diagnosis import Mismatch, compare_inputs, diagnose, is_consistent
from mayolab.kat.edge import check_edge_vectors
from mayolab.kat.edge_file import parse_edge_vectors
from mayolab.kat.identify import equivalent_sets, identify
from mayolab.kat.reading import KatReader, open_text
from mayolab.kat.records import MAX_RECORDS, Record, Request, SignerFor, nist_requests
from mayolab.params import ParameterSet, SetLike, parameter_set

MAX_MISMATCHES = 5


@dataclass(frozen=True)
class CheckResult:
    """The verdict on a file. `sets` holds the set used, then any other that gives the same bytes.

    `kind` is "rsp" or "edge". Checking stops at the fifth wrong record of a .rsp file.
    """

    kind: str
    sets: tuple[ParameterSet, ...]
    backend: str
    records: int
    mismatches: tuple[Mismatch, ...]

    @property
    def passed(self) -> bool:
        return not self.mismatches


def check_file(
    path: str | PathLike[str],
    signer_for: SignerFor,
    params: SetLike | None = None,
    *,
    own_inputs: bool = False,
    jobs: int | None = 1,
    progress: Progress = iter,
) -> CheckResult:
    """Check a .rsp file or a file of edge vectors. `signer_for` maps a set to its signer.

    Without `params` the set is found from the first record. Seeds and messages must be NIST's
    unless `own_inputs` is set. A file that cannot be parsed raises InputError.
    """
    signer_for = cache(signer_for)
    chosen = None if params is None else parameter_set(params)
    with open_text(Path(path)) as file:
        reader = KatReader(file, str(path))
        if reader.first_line.startswith("{"):
            vectors = parse_edge_vectors(reader.first_line, file, str(path))
            signer = signer_for(chosen or vectors.params)
            faults = check_edge_vectors(vectors, signer, progress)
            return CheckResult("edge", (signer.params,), signer.backend, len(vectors.cases), faults)
        records = reader.records()
        first = next(records)
        signer = signer_for(chosen or identify(first, signer_for, reader.title)[0])
        return _check_records(
            chain([first], records), signer, signer_for, own_inputs, jobs, progress
        )


def _check_records(
    records: Iterable[Record],
    signer: Signer,
    signer_for: SignerFor,
    own_inputs: bool,
    jobs: int | None,
    progress: Progress,
) -> CheckResult:
    def fault_of(task: tuple[Record, Request]) -> Mismatch | None:
        record, nist = task
        if record.count != nist.count:
            cause = f"it is {record.count}; a record is missing, repeated or renumbered"
            return Mismatch(nist.count, "count", cause=cause)
        not_nist = None if own_inputs else compare_inputs(record, nist)
        if is_consistent(record, signer):
            advice = "the record is otherwise right (--own-inputs allows this)"
            return not_nist and replace(not_nist, cause=f"{not_nist.cause}; {advice}")
        varying = Mismatch(record.count, "sm", cause="the back end's answers vary between runs")
        return not_nist or diagnose(record, signer, signer_for) or varying

    mismatches: list[Mismatch] = []
    checked = 0
    tasks = zip(records, nist_requests(MAX_RECORDS), strict=False)
    with closing(stream_map(fault_of, tasks, jobs)) as faults:
        for fault in tracked(progress, faults, "records"):
            checked += 1
            if fault is not None:
                mismatches.append(fault)
                if len(mismatches) == MAX_MISMATCHES:
                    break
    sets = (signer.params, *equivalent_sets(signer.params))
    return CheckResult("rsp", sets, signer.backend, checked, tuple(mismatches))
