"""The findings about a library or a program, as a table."""

from collections import Counter
from dataclasses import asdict

from mayolab.kat.implementations.findings import FAIL, PASS, SKIPPED, WARNING, Finding, Findings
from mayolab.report.kat import JUnitCase, Verdicts
from mayolab.report.result import Column, Document, Table

_COLUMNS = (
    Column("implementation", "Implementation"),
    Column("set", "Set"),
    Column("check", "Check"),
    Column("result", "Result"),
    Column("cases", "Cases"),
    Column("detail", "Detail"),
)
_WIDEST_DETAIL = 52


def unusable_verdicts(subject: str, error: str) -> Verdicts:
    """For a file or a command that cannot be called. People read the error on standard error."""
    row = asdict(Finding(subject, None, "load", "error", 0, error))
    return Verdicts(
        Document([], Table(_COLUMNS, [row])), [JUnitCase(subject, "load", "error", error)]
    )


def implementation_verdicts(checked: Findings) -> Verdicts:
    """For people, a long detail moves to a numbered note, where it can be wrapped."""
    findings = checked.findings
    rows = [asdict(finding) for finding in findings]
    long = dict.fromkeys(each.detail for each in findings if len(each.detail) > _WIDEST_DETAIL)
    marks = {detail: f"({number})" for number, detail in enumerate(long, 1)}
    narrow = [
        r | {"detail": f"see {marks[r['detail']]}"} if r["detail"] in marks else r for r in rows
    ]
    notes = []
    if any(finding.detail.startswith("MAYO-C") for finding in findings):
        notes.append(
            "MAYO-C's expanded keys are not in the specification's layout and were not compared: "
            "exchange only compact keys with it."
        )
    counts = Counter(finding.result for finding in findings)
    notes.append(
        f"{counts[PASS]} passed, {counts[FAIL]} failed, {counts[WARNING]} with a warning, "
        f"{counts[SKIPPED]} skipped."
    )
    details = [f"{mark} {detail}." for detail, mark in marks.items()]
    table = Table(_COLUMNS, narrow, f"Checks of {checked.subject}", details + notes)
    cases = [
        JUnitCase(" ".join(filter(None, (f.implementation, f.set))), f.check, f.result, f.detail)
        for f in findings
    ]
    return Verdicts(Document([table], Table(_COLUMNS, rows, notes=notes)), cases)
