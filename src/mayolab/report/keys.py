"""What `keygen`, `sign` and `verify` did."""

from dataclasses import dataclass

from mayolab.kat.keys.operations import FileOutcome
from mayolab.params import ParameterSet
from mayolab.report.result import Block, Column, Result, Table

_COLUMNS = (Column("operation", "Operation"), Column("set", "Set"), Column("valid", "Valid"))


@dataclass(frozen=True, repr=False)
class KeyFileResult(Result):
    """It is true unless a signature was found invalid. `params` is the set that was used."""

    _outcome: FileOutcome

    def __bool__(self) -> bool:
        return bool(self._outcome)

    @property
    def params(self) -> ParameterSet:
        return self._outcome.sets[0]

    def blocks(self) -> list[Block]:
        return [self.flat()]

    def flat(self) -> Table:
        outcome = self._outcome
        names, files = [each.name for each in outcome.sets], list(map(str, outcome.written))
        row = {"operation": outcome.operation, "set": names[0], "valid": outcome.valid}
        if outcome.valid is None:
            head = f"Wrote {' and '.join(files)}: {names[0]}"
        else:
            head = f"{'VALID' if outcome.valid else 'INVALID'} signature: {' or '.join(names)}"
        rows = [row | {"sets": names, "written": files, "notes": list(outcome.notes)}]
        lines = [head, *(f"  {note}" for note in outcome.notes)]
        return Table(_COLUMNS, rows, notes=outcome.notes, lines=lines)
