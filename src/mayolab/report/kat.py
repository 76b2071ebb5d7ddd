"""The results of known-answer tests, as tables and lines."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from mayolab._signer import Signer
from mayolab.kat.check import MAX_MISMATCHES, CheckResult
from mayolab.kat.digests import KINDS, Digests, published_for
from mayolab.kat.edge import EdgeVectors
from mayolab.kat.records import NIST_RECORDS
from mayolab.params import ParameterSet
from mayolab.report.result import Column, Document, Result, Table

_SET, _BACKEND = Column("set", "Set"), Column("backend", "Back end")
_PASSED = Column("passed", "Passed")


class JUnitCase(NamedTuple):
    """`result` is pass, warning, fail, error or skipped."""

    suite: str
    name: str
    result: str
    detail: str


class Verdicts(NamedTuple):
    """What `kat check` prints, and a verdict on each thing that it checked."""

    result: Result
    cases: Sequence[JUnitCase]

    @property
    def passed(self) -> bool:
        return all(case.result not in ("fail", "error") for case in self.cases)

    @property
    def errors(self) -> list[str]:
        """Why each input that could not be checked was refused."""
        return [case.detail for case in self.cases if case.result == "error"]


def file_verdicts(results: Sequence[tuple[str, CheckResult | str]]) -> Verdicts:
    """One row for each file, given its result or the reason why it was refused."""
    rows, notes, lines, cases = [], [], [], []
    for file, result in results:
        rows.append({"file": file} | _file_fields(result))
        if isinstance(result, str):
            cases.append(JUnitCase("vectors", file, "error", result))
            continue
        details = _details(result)
        notes += [f"{file}: {line}" for line in details]
        lines += [_headline(file, result), *(f"  {line}" for line in details)]
        verdict = "pass" if result.passed else "fail"
        cases.append(JUnitCase("vectors", file, verdict, "\n".join(details)))
    columns = [Column("file", "File"), _SET, _BACKEND, Column("records", "Checked"), _PASSED]
    columns += [Column("error", "Error")] * any(row["error"] for row in rows)
    table = Table(columns, rows, "Known-answer check", notes, lines)
    # A refusal goes to standard error, so people need no table of refusals alone.
    return Verdicts(table if lines else Document([], table), cases)


def _file_fields(result: CheckResult | str) -> dict[str, Any]:
    error = result if isinstance(result, str) else None
    found = CheckResult("", (), "", 0, ()) if isinstance(result, str) else result
    names = [params.name for params in found.sets]
    return {
        "kind": found.kind or None,
        "set": next(iter(names), None),
        "sets": names,
        "backend": found.backend or None,
        "records": found.records,
        "passed": found.passed and error is None,
        "mismatches": [asdict(mismatch) for mismatch in found.mismatches],
        "notes": list(found.notes),
        "error": error,
    }


def _headline(file: str, result: CheckResult) -> str:
    names = " and ".join(params.name for params in result.sets)
    unit = {"rsp": "record", "edge": "case", "vectors": "vector"}[result.kind]
    checked = f"{result.records} {unit}{'' if result.records == 1 else 's'} checked"
    wrong = f", {len(result.mismatches)} wrong" if result.mismatches else ""
    verdict = "PASS" if result.passed else "FAIL"
    return f"{verdict} {file}: {names}, {checked}{wrong} ({result.backend} back end)"


def _details(result: CheckResult) -> list[str]:
    lines = [str(mismatch) for mismatch in result.mismatches]
    if result.kind != "edge" and len(lines) == MAX_MISMATCHES:
        lines.append(f"stopped after {MAX_MISMATCHES} wrong records")
    lines += result.notes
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


def digest_verdicts(results: Sequence[tuple[Signer, Digests]]) -> Verdicts:
    table, cases = conformance_table(results), []
    for row in table.rows:
        detail = "\n".join(f"the digest `{kind}` differs" for kind in KINDS if row[kind] is False)
        verdict = "pass" if row["passed"] else "fail"
        cases.append(JUnitCase(f"digests of {row['backend']}", str(row["set"]), verdict, detail))
    return Verdicts(table, cases)


def edge_table(vectors: EdgeVectors, title: str) -> Table:
    """Each case with the bug that it catches."""
    rows = [{"case": c.name, "valid": c.valid, "catches": c.catches} for c in vectors.cases]
    columns = [Column("case", "Case"), Column("valid", "Valid"), Column("catches", "Catches")]
    notes = [f"Left out {reason}." for reason in vectors.omitted]
    return Table(columns, rows, f"{title}: {vectors.params.name}", notes)
