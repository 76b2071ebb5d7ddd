"""The results file: a header line, then one line of JSON for each trial, written as it arrives."""

import codecs
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO

from mayolab._errors import InputError, shorten
from mayolab._files import read_bytes, write_failure, writing

FORMAT, VERSION = "mayolab-experiment", 1
MAX_BYTES = 2**30
STATUSES = ("done", "failed", "out-of-budget")


@dataclass(frozen=True)
class Trial:
    """`seed` repeats it: `mayolab attack NAME SIZE --seed SEED`. `max_seconds` was its budget."""

    size: str
    trial: int
    seed: int
    max_seconds: float
    status: str
    measured: Mapping[str, float | None]
    predicted: Mapping[str, float]


class Journal:
    """The trials so far, by (size, number). Of two lines for one trial the later holds."""

    def __init__(self, file: BinaryIO | None = None) -> None:
        self._file = file
        self.trials: dict[tuple[str, int], Trial] = {}

    def add(self, trial: Trial) -> None:
        if self._file is not None:
            _append(self._file, asdict(trial))
        self.trials[trial.size, trial.trial] = trial


@contextmanager
def open_journal(path: Path | None, identity: Mapping[str, Any]) -> Iterator[Journal]:
    """Start a file, or resume one that has the same `identity`. None keeps trials in memory."""
    if path is None:
        yield Journal()
        return
    if path.exists() and not path.is_file():
        raise InputError(f"results must go to an ordinary file, and {path} is not one")
    try:
        file = path.open("ab")
    except OSError as error:
        raise write_failure(path, error) from None
    with writing(path), file:
        _lock(file, path)
        journal = Journal(file)
        header = {"format": FORMAT, "version": VERSION, **identity}
        data = read_bytes(path, MAX_BYTES)
        whole = _without_torn_line(data, header)
        records = _records(whole, path)
        if first := next(records, None):
            _check_header(first[1], header, path)
        for number, record in records:
            trial = _trial(record, f"{path}, line {number}")
            journal.trials[trial.size, trial.trial] = trial
        # The file is changed only after all of it has passed the checks.
        file.truncate(len(whole))
        if whole and not whole.endswith((b"\n", b"\r")):
            file.write(b"\n")
        if first is None:
            _append(file, header)
        yield journal


def _lock(file: BinaryIO, path: Path) -> None:
    """Lock the file itself, so that no lock outlives a killed run or gets left beside it."""
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(f"another experiment is writing to {path}") from None


def _append(file: BinaryIO, record: Mapping[str, Any]) -> None:
    file.write(json.dumps(record, allow_nan=False).encode() + b"\n")
    file.flush()
    os.fsync(file.fileno())


def _without_torn_line(data: bytes, header: Mapping[str, Any]) -> bytes:
    """Drop a last line that an interrupted write left unfinished."""
    start = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    last = data[start:]
    if start == 0:
        return b"" if json.dumps(header).encode().startswith(last) else data
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        return data[:start]
    return data


def _records(data: bytes, path: Path) -> Iterator[tuple[int, Any]]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path} is UTF-16; save it as UTF-8")
    for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                raise InputError(
                    f"{path}, line {number}, is not JSON: a results file has one object to a line"
                ) from None


def _check_header(found: Any, wanted: Mapping[str, Any], path: Path) -> None:
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise InputError(f"{path} is not a file of experiment results; choose another name")
    for key, value in wanted.items():
        if found.get(key) != value:
            raise InputError(
                f"{path} was written with {key} {shorten(found.get(key))}, not {shorten(value)}; "
                "choose another file"
            )


def _trial(record: Any, place: str) -> Trial:
    def is_number(value: Any) -> bool:
        return type(value) in (int, float) and 0 <= value < 1e300

    def is_counts(value: Any) -> bool:
        return isinstance(value, dict) and all(v is None or is_number(v) for v in value.values())

    checks = {
        "size": lambda value: isinstance(value, str),
        "trial": lambda value: type(value) is int,
        "seed": lambda value: type(value) is int,
        "max_seconds": is_number,
        "status": lambda value: value in STATUSES,
        "measured": is_counts,
        "predicted": is_counts,
    }
    for key, check in checks.items():
        if not isinstance(record, dict) or not check(record.get(key)):
            raise InputError(
                f"{place}, has no valid {key}; delete the line to run that trial again"
            )
    return Trial(**{key: record[key] for key in checks})
