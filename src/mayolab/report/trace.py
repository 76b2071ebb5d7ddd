"""A record's intermediate values, and their comparison with a user's own."""

from collections.abc import Sequence
from dataclasses import asdict

from mayolab._errors import shorten
from mayolab.kat.trace import Trace, ValueComparison, abridged
from mayolab.report.kat import JUnitCase, Verdicts
from mayolab.report.result import Column, Table


def trace_verdicts(trace: Trace) -> Verdicts:
    """A long value is shown as its start and its hash; JSON has all of it."""
    verb = "compute" if trace.operation == "signing" else "verify"
    title = f"Record {trace.record} as {trace.params.name} should {verb} it"
    rows = [{"name": name, "value": value, "shown": abridged(value)} for name, value in trace.steps]
    lines = [f"# {title}", *(f"{row['name']} = {row['shown']}" for row in rows)]
    columns = [Column("name", "Name"), Column("shown", "Value")]
    return Verdicts(Table(columns, rows, title, lines=lines), [])


def comparison_verdicts(
    file: str, trace: Trace, compared: Sequence[ValueComparison], unknown: Sequence[str]
) -> Verdicts:
    """Name the first value that differs, since the later ones follow from it."""
    subject = f"{file}: {trace.operation} of record {trace.record}, {trace.params.name}"
    first = next((i for i, each in enumerate(compared) if each.difference), None)
    if first is None:
        notes = [f"every value agrees ({len(compared)} of the trace's {len(trace.steps)} given)"]
    else:
        notes = [f"{_named(compared[first])} is the first to differ: {compared[first].difference}"]
        notes += [f"the last that agrees before it is {_named(compared[first - 1])}"] * (first > 0)
    if unknown:
        names = ", ".join(shorten(name, 30) for name in unknown[:10])
        notes.append(f"not compared, as the trace has no such names: {names}")
    rows = [asdict(each) | {"equal": each.difference is None} for each in compared]
    columns = [Column(key, key.capitalize()) for key in ("name", "attempt", "equal", "difference")]
    lines = [f"{'PASS' if first is None else 'FAIL'} {subject}", *(f"  {note}" for note in notes)]
    case = JUnitCase("values", subject, "pass" if first is None else "fail", "\n".join(notes))
    return Verdicts(Table(columns, rows, subject, notes, lines), [case])


def _named(value: ValueComparison) -> str:
    return value.name + ("" if value.attempt is None else f" (ctr = {value.attempt})")
