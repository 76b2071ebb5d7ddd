"""Edge vectors as JSON."""

import json
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from mayolab._errors import InputError, shorten
from mayolab._files import write_atomically
from mayolab.kat.edge import EdgeCase, EdgeVectors
from mayolab.params.parsing import set_from_text

_FORMAT = "mayolab-edge-vectors"
_VERSION = 1


def write_edge_vectors(vectors: EdgeVectors, path: str | PathLike[str]) -> None:
    """Write the vectors as JSON, with bytes in hex."""
    document = {
        "format": _FORMAT,
        "version": _VERSION,
        "set": vectors.params.description,
        "seed": vectors.seed,
        "public_key": vectors.public_key,
        "secret_key": vectors.secret_key,
        "cases": [asdict(case) for case in vectors.cases],
        "omitted": vectors.omitted,
    }
    write_atomically(Path(path), json.dumps(document, indent=1, default=bytes.hex) + "\n")


def is_edge_document(document: Any) -> bool:
    """Say whether parsed JSON claims to be a file of edge vectors."""
    if not isinstance(document, dict) or "format" not in document:
        return False
    return document["format"] == _FORMAT or "omitted" in document


def parse_edge_vectors(document: dict[str, Any]) -> EdgeVectors:
    """Return the vectors that parsed JSON holds."""
    if document.get("format") != _FORMAT:
        raise InputError(f'it is JSON, but its "format" is not "{_FORMAT}"')
    if (version := document.get("version")) != _VERSION:
        raise InputError(f"this mayolab reads version {_VERSION}, not {shorten(version)}")
    cases = _field(document, "cases", list)
    if not cases:
        raise InputError("it holds no cases")
    return EdgeVectors(
        set_from_text(_field(document, "set", str)),
        _field(document, "seed", bytes),
        _field(document, "public_key", bytes),
        _field(document, "secret_key", bytes),
        tuple(_case(index, case) for index, case in enumerate(cases)),
        tuple(map(str, _field(document, "omitted", list, optional=True) or ())),
    )


def _case(index: int, case: object) -> EdgeCase:
    if not isinstance(case, dict):
        raise InputError(f"case {index} is not an object")
    try:
        valid = _field(case, "valid", bool)
        return EdgeCase(
            _field(case, "name", str),
            _field(case, "catches", str),
            _field(case, "message", bytes),
            _field(case, "signature", bytes),
            valid,
            _field(case, "randomness", bytes, optional=not valid),
            _field(case, "attempts", int, optional=not valid),
            _field(case, "public_key", bytes, optional=True),
        )
    except InputError as error:
        raise InputError(f"case {index}: {error}") from None


def _field(fields: dict[str, Any], key: str, kind: type, optional: bool = False) -> Any:
    value = fields.get(key)
    if value is None:
        if optional:
            return None
        raise InputError(f"{key} is missing")
    if kind is bytes:
        try:
            return bytes.fromhex(value)
        except (TypeError, ValueError):
            raise InputError(f"{key} is not a string of hex bytes") from None
    if type(value) is not kind:
        raise InputError(f"{key} must be of type {kind.__name__}, not {shorten(value)}")
    if isinstance(value, str):
        # Labels are printed, and control characters must not reach the terminal.
        return "".join(c if c.isprintable() else " " for c in value)
    return value
