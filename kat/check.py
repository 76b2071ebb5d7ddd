"""Check a file of known answers against a signer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from os import PathLike
from pathlib import Path

from mayolab._errors import InputError, shorten
from mayolab._parallel import stream_map
from mayolab._progress import Progress, tracked
from mayolab.kat import first_round
from mayolab.kat.diagnosis import Mismatch, compare_inputs, diagnose, is_consistent
from mayolab.kat.drbg import SEED_BYTES
from mayolab.kat.edge import EdgeVectors, check_edge_vectors
from mayolab.kat.edge_file import is_edge_document, parse_edge_vectors
from mayolab.kat.identify import equivalent_sets, identify
from mayolab.kat.reading import KatReader, open_text
from mayolab.kat.reading_json import json_vectors, load_json
from mayolab.kat.records import MAX_RECORDS, Request, SignerFor, nist_requests
from mayolab.kat.vector_check import check_vector
from mayolab.kat.vectors import Vector
from mayolab.params import ParameterSet, SetLike, parameter_set

MAX_MISMATCHES = 5


@dataclass(frozen=True)
class CheckResult:
    """The verdict on a file. `sets` holds the set used, then any other that gives the same bytes.

    `kind` is "rsp" for NIST's records, "edge" for edge vectors and "vectors" for any others.
    Checking stops at the fifth wrong record, but for edge vectors.
    """

    kind: str
    sets: tuple[ParameterSet, ...]
    backend: str
    records: int
    mismatches: tuple[Mismatch, ...]
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.mismatches


@dataclass(frozen=True)
class VectorFile:
    """An open file: edge vectors, or else a stream of others."""

    edge: EdgeVectors | None = None
    vectors: Iterable[Vector] = ()
    title: str = ""
    ignored_fields: tuple[str, ...] = ()


@contextmanager
def open_vectors(path: Path) -> Iterator[VectorFile]:
    """Open a file of vectors in any of the formats."""
    with open_text(path) as file:
        reader = KatReader(file, str(path))
        if not reader.is_json:
            vectors = reader.vectors()
            # The title is known once the first record has been read.
            first = next(vectors)
            yield VectorFile(vectors=chain([first], vectors), title=reader.title)
            return
        try:
            document = load_json(reader.first_line, file)
            if is_edge_document(document):
                opened = VectorFile(edge=parse_edge_vectors(document))
            else:
                found, ignored = json_vectors(document)
                opened = VectorFile(vectors=found, ignored_fields=tuple(ignored))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        yield opened


def first_valid(vectors: Iterable[Vector]) -> tuple[Vector, Iterator[Vector]]:
    """Return the first vector that is marked valid, and all the vectors again."""
    remaining, seen = iter(vectors), []
    for vector in remaining:
        seen.append(vector)
        if vector.valid:
            return vector, chain(seen, remaining)
    raise InputError("every vector is marked invalid, so any set would pass them all")


def check_file(
    path: str | PathLike[str],
    signer_for: SignerFor,
    params: SetLike | None = None,
    *,
    own_inputs: bool = False,
    jobs: int | None = 1,
    progress: Progress = iter,
) -> CheckResult:
    """Check a .rsp file, edge vectors, or other vectors. `signer_for` maps a set to its signer.

    Without `params` the set is found from the first record. Seeds for NIST's generator, and their
    messages, must be NIST's unless `own_inputs` is set. A file that cannot be parsed, or that fits
    no set, raises InputError.
    """
    signer_for = cache(signer_for)
    chosen = None if params is None else parameter_set(params)
    with open_vectors(Path(path)) as file:
        if file.edge is not None:
            signer = signer_for(chosen or file.edge.params)
            faults = check_edge_vectors(file.edge, signer, progress)
            cases = len(file.edge.cases)
            return CheckResult("edge", (signer.params,), signer.backend, cases, faults)
        first, vectors = first_valid(file.vectors)
        found = chosen or identify(first, signer_for, file.title)
        result = _check_vectors(vectors, found, signer_for, own_inputs, jobs, progress)
    notes = []
    if found.revision.draws_public_seed:
        notes.append(f"this is {first_round.describe(found)}")
    elif chosen is None and found.official_name is None:
        notes.append("this is not a named set")
    if file.ignored_fields:
        names = ", ".join(shorten(name, 30) for name in file.ignored_fields[:10])
        notes.append(f"these fields were not understood, and not checked: {names}")
    kind = "rsp" if first.record else "vectors"
    return replace(result, kind=kind, notes=(*notes, *result.notes))


def _check_vectors(
    vectors: Iterable[Vector],
    params: ParameterSet,
    signer_for: SignerFor,
    own_inputs: bool,
    jobs: int | None,
    progress: Progress,
) -> CheckResult:
    signer = signer_for(first_round.signing_set(params))

    def outcome_of(task: tuple[Vector, Request]) -> Mismatch | list[str]:
        vector, nist = task
        record = vector.record
        is_drawn = len(vector.seed or b"") == SEED_BYTES != params.seed_bytes
        if (record or (is_drawn and not own_inputs)) and vector.count not in (None, nist.count):
            cause = f"it is {vector.count}; a record is missing, repeated or renumbered"
            return Mismatch(nist.count, "count", cause=cause)
        not_nist = compare_inputs(vector, nist) if (record or is_drawn) and not own_inputs else None
        outcome: Mismatch | list[str] = []
        if record is None or params.revision.draws_public_seed or _has_key_seed(vector, params):
            outcome = check_vector(nist.count, vector, params, signer_for)
        elif not is_consistent(record, signer):
            varying = Mismatch(nist.count, "sm", cause="the back end's answers vary between runs")
            outcome = not_nist or diagnose(record, signer, signer_for) or varying
        if not_nist is None:
            return outcome
        if isinstance(outcome, Mismatch):
            return not_nist
        advice = "the record is otherwise right (--own-inputs allows this)"
        return replace(not_nist, cause=f"{not_nist.cause}; {advice}")

    mismatches: list[Mismatch] = []
    shown: Counter[str] = Counter()
    checked = 0
    tasks = zip(vectors, nist_requests(MAX_RECORDS), strict=False)
    with closing(stream_map(outcome_of, tasks, jobs)) as outcomes:
        for outcome in tracked(progress, outcomes, "records"):
            checked += 1
            if not isinstance(outcome, Mismatch):
                shown.update(outcome)
                continue
            mismatches.append(outcome)
            if len(mismatches) == MAX_MISMATCHES:
                break
    facts = "; ".join(fact + f" ({count})" * (checked > 1) for fact, count in shown.items())
    sets = (params, *equivalent_sets(params))
    return CheckResult(
        "rsp", sets, signer.backend, checked, tuple(mismatches), (facts,) * bool(facts)
    )


def _has_key_seed(vector: Vector, params: ParameterSet) -> bool:
    """Whether `seed` is the secret seed itself, as some programs write it in NIST's layout."""
    return len(vector.seed or b"") == params.seed_bytes != SEED_BYTES
