"""The results of known-answer tests, as tables and lines."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict

from mayolab._signer import Signer
from mayolab.kat.check import MAX_MISMATCHES, CheckResult
from mayolab.kat.digests import KINDS, Digests, published_for
from mayolab.kat.edge import EdgeVectors
from mayolab.kat.records import NIST_RECORDS
from mayolab.params import ParameterSet
from mayolab.report.result import Column, Table

_SET, _BACKEND = Column("set", "Set"), Column("backend", "Back end")
_PASSED = Column("passed", "Passed")
_LONGEST_SHOWN_BYTES = 256


def _check_lines(file: str, result: CheckResult) -> list[str]:
    """The verdict on one file, then a line for each mismatch."""
    names = " and ".join(params.name for params in result.sets)
    unit = "record" if result.kind == "rsp" else "case"
    checked = f"{result.records} {unit}{'' if result.records == 1 else 's'} checked"
    wrong = f", {len(result.mismatches)} wrong" if result.mismatches else ""
    verdict = "PASS" if result.passed else "FAIL"
    head = f"{verdict} {file}: {names}, {checked}{wrong} ({result.backend} back end)"
    return [head, *(f"  {line}" for line in _details(result))]


def check_table(results: Sequence[tuple[str, CheckResult]]) -> Table:
    """One row for each file; JSON also has every mismatch's fields."""
    rows = [
        {
            "file": file,
            "kind": result.kind,
            "set": result.sets[0].name,
            "sets": [params.name for params in result.sets],
            "backend": result.backend,
            "records": result.records,
            "passed": result.passed,
            "mismatches": [asdict(mismatch) for mismatch in result.mismatches],
        }
        for file, result in results
    ]
    notes = [f"{file}: {line}" for file, result in results for line in _details(result)]
    columns = [Column("file", "File"), _SET, _BACKEND, Column("records", "Checked"), _PASSED]
    lines = [line for file, result in results for line in _check_lines(file, result)]
    return Table(columns, rows, "Known-answer check", notes, lines)


def _details(result: CheckResult) -> list[str]:
    lines = [str(mismatch) for mismatch in result.mismatches]
    if result.kind == "rsp" and len(lines) == MAX_MISMATCHES:
        lines.append(f"stopped after {MAX_MISMATCHES} wrong records")
    if result.kind == "rsp" and result.passed and result.records < NIST_RECORDS:
        lines.append(f"note: a whole NIST file has {NIST_RECORDS} records")
    return lines


def digest_table(params: ParameterSet, digests: Digests, title: str, compare: bool) -> Table:
    """The digests of generated records and, if `compare`, whether they are the published ones."""
    agreement = digests.compare(published_for(params)) if compare else {}
    rows = [
        {
            "set": params.name,
            "digest": kind,
            "sha256": getattr(digests, kind),
            "matches_published": agreement.get(kind),
        }
        for kind in KINDS
        if getattr(digests, kind)
    ]
    columns = [
        Column("digest", "Digest"),
        Column("sha256", "SHA-256"),
        Column("matches_published", "As published"),
    ]
    return Table(columns, rows, f"{title}: {params.name}")


def conformance_table(results: Sequence[tuple[Signer, Digests]]) -> Table:
    """Whether each signer's digests are the published ones."""
    rows = []
    for signer, digests in results:
        agreement = digests.compare(published_for(signer.params))
        rows.append(
            {"set": signer.params.name, "backend": signer.backend}
            | {kind: agreement.get(kind) for kind in KINDS}
            | {"passed": bool(agreement) and all(agreement.values())}
        )
    columns = [_SET, _BACKEND, *(Column(kind, kind) for kind in KINDS), _PASSED]
    passed = sum(bool(row["passed"]) for row in rows)
    note = f"{passed} of {len(rows)} passed. A dash is a digest not computed or not published."
    return Table(columns, rows, "Agreement with the published digests", [note])


def edge_table(vectors: EdgeVectors, title: str) -> Table:
    """Each case with the bug that it catches."""
    rows = [{"case": c.name, "valid": c.valid, "catches": c.catches} for c in vectors.cases]
    columns = [Column("case", "Case"), Column("valid", "Valid"), Column("catches", "Catches")]
    notes = [f"Left out {reason}." for reason in vectors.omitted]
    return Table(columns, rows, f"{title}: {vectors.params.name}", notes)


def trace_table(steps: Sequence[tuple[str, str]], title: str) -> Table:
    """Intermediate values. A long one is shown as its start and its hash; JSON has all of it."""
    rows = [{"name": name, "value": value, "shown": _abridged(value)} for name, value in steps]
    lines = [f"# {title}", *(f"{row['name']} = {row['shown']}" for row in rows)]
    return Table([Column("name", "Name"), Column("shown", "Value")], rows, title, lines=lines)


def _abridged(value: str) -> str:
    if len(value) <= 2 * _LONGEST_SHOWN_BYTES:
        return value
    digest = hashlib.sha256(bytes.fromhex(value)).hexdigest()
    return f"{value[:64]}... ({len(value) // 2} bytes, SHA-256 {digest})"
