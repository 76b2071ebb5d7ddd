"""What a run found, in a few lines, for the terminal and for the top of the report."""

from collections.abc import Iterator, Mapping
from typing import Any

from mayolab.report.findings import finding_table
from mayolab.report.result import Column, Table
from mayolab.reproduce.parts import PARTS

_COLUMNS = (
    Column("part", "Part"),
    Column("steps", "Steps run"),
    Column("skipped", "Skipped"),
    Column("compared", "Compared"),
    Column("explained", "Explained differences"),
    Column("unexplained", "Unexplained"),
)


def summary_table(manifest: Mapping[str, Any]) -> Table:
    """A row for each part. The title is the verdict, and the notes say what is wrong or missing."""
    rows = []
    for part in PARTS:
        steps, skipped = (
            [entry for entry in manifest[key] if entry["step"].startswith(f"{part}/")]
            for key in ("steps", "skipped")
        )
        if steps or skipped:
            rows.append(
                {"part": part, "steps": len(steps), "skipped": len(skipped)}
                | {"compared": sum(step["compared"] for step in steps)}
                | {key: sum(len(s[key]) for s in steps) for key in ("explained", "unexplained")}
            )
    return Table(_COLUMNS, rows, _verdict(manifest), list(_notes(manifest)))


def _verdict(manifest: Mapping[str, Any]) -> str:
    wrong = sum(len(step["unexplained"]) for step in manifest["steps"])
    finding = "PASS: no unexplained difference"
    if wrong:
        finding = f"FAIL: {wrong} unexplained difference{'s' * (wrong > 1)}"
    scope = [f"{manifest['mode']} mode"]
    if manifest["only"]:
        scope.append("chosen parts only")
    if skipped := len(manifest["skipped"]):
        scope.append(f"{skipped} step{'s' * (skipped > 1)} skipped")
    return f"{finding} ({', '.join(scope)})"


def _notes(manifest: Mapping[str, Any]) -> Iterator[str]:
    if found := manifest.get("finding"):  # The manifests of version 0.1.0 have none.
        yield finding_table(found).title
    for step in manifest["steps"]:
        for line in step["unexplained"]:
            yield f"Unexplained in {step['step']}: {line}"
    by_reason: dict[str, list[str]] = {}
    for entry in manifest["skipped"]:
        by_reason.setdefault(entry["reason"], []).append(entry["step"])
    for reason, names in by_reason.items():
        yield f"Skipped {', '.join(names)}: {reason}."
    if count := len(manifest["earlier_files"]):
        yield (
            f"The folder also holds {count} files of an earlier run, which were not checked again. "
            "The manifest lists them under earlier_files."
        )
