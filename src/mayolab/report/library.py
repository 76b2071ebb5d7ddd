"""The findings about a foreign library, as a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from mayolab.kat.library_check import FAIL, PASS, SKIPPED, WARNING, Finding
from mayolab.report.result import Column, Document, Result, Table

_COLUMNS = (
    Column("implementation", "Implementation"),
    Column("set", "Set"),
    Column("check", "Check"),
    Column("result", "Result"),
    Column("cases", "Cases"),
    Column("detail", "Detail"),
)
_WIDEST_DETAIL = 52


def library_result(path: Path, findings: Sequence[Finding]) -> Result:
    """For people, a long detail moves to a numbered note, where it can be wrapped."""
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
    table = Table(_COLUMNS, narrow, f"Checks of {path}", details + notes)
    return Document([table], Table(_COLUMNS, rows, notes=notes))
