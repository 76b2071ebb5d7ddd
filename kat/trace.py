"""The intermediate values of a vector, and the first at which a user's own values differ."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mayolab._errors import InputError, shorten
from mayolab.kat import algebra
from mayolab.kat.check import first_valid, open_vectors
from mayolab.kat.diagnosis import first_difference
from mayolab.kat.identify import identify
from mayolab.kat.reading import KatReader, open_text
from mayolab.kat.reading_json import load_json
from mayolab.kat.records import SignerFor
from mayolab.kat.vector_check import signing_inputs, split_signed
from mayolab.kat.vectors import Vector
from mayolab.params import ParameterSet, SetLike, parameter_set
from mayolab.params.polynomial import remainder_mod_f

Steps = Sequence[tuple[str, str]]
# Maps a set, a seed, a message and the randomness to the steps of key generation and signing.
SigningTracer = Callable[[ParameterSet, bytes, bytes, bytes], Steps]

_LONGEST_SHOWN_BYTES = 256
_MAX_VALUES = 200_000
_ABRIDGED = re.compile(r"\.\.\. \(\d+ bytes, SHA-256 [0-9a-f]{64}\)$")
_LINE = re.compile(r"([A-Za-z][\w\[\]]{0,40})\s{0,99}[=:](.*)")


@dataclass(frozen=True)
class Trace:
    """Each value's name and its hex. `operation` is "signing" or "verification"."""

    params: ParameterSet
    record: int
    operation: str
    steps: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class ValueComparison:
    """One of the user's values against ours. `difference` is None if they are equal."""

    name: str
    attempt: int | None
    difference: str | None


def abridged(value: str) -> str:
    """A long value as its start and its hash."""
    if len(value) <= 2 * _LONGEST_SHOWN_BYTES:
        return value
    digest = hashlib.sha256(bytes.fromhex(value)).hexdigest()
    return f"{value[:64]}... ({len(value) // 2} bytes, SHA-256 {digest})"


def trace_record(
    path: str | PathLike[str],
    number: int,
    params: SetLike | None,
    signer_for: SignerFor,
    trace_signing: SigningTracer,
) -> Trace:
    """Trace a vector's signing or, if it is invalid or lacks the secrets, its verification."""
    signer_for = cache(signer_for)
    found, vector = _find(Path(path), number, params and parameter_set(params), signer_for)
    found.require_signable()
    inputs = signing_inputs(found, vector)
    message, signature = split_signed(found, vector)
    message = message if vector.msg is None else vector.msg
    randomness = inputs.randomness
    # Without a digest, the randomness is the salt, which the signature shows.
    if randomness is None and not found.digest_bytes and signature:
        randomness = signature[-found.salt_bytes :]
    if vector.valid and inputs.seed is not None and randomness is not None:
        steps = trace_signing(found, inputs.seed, message, randomness)
        return Trace(found, number, "signing", tuple(steps))
    public_key = vector.pk or signer_for(found).keygen(inputs.seed or b"")[0]
    if differences := replace(vector, pk=public_key, sk=None).lengths.differences(found):
        raise InputError(f"record {number} is rejected before any arithmetic: {differences[0]}")
    if not signature:
        raise InputError(f"record {number} has no signature to trace")
    values = _verification(found, public_key, message, signature, signer_for)
    return Trace(found, number, "verification", tuple((n, v.hex().upper()) for n, v in values))


def _find(
    path: Path, number: int, params: Any, signer_for: SignerFor
) -> tuple[ParameterSet, Vector]:
    vector = None
    if params and (vector := _request(path, number)):
        return params, vector
    with open_vectors(path) as file:
        if (edge := file.edge) is not None:
            for case in edge.cases[number : number + 1]:
                key = case.public_key or edge.public_key
                vector = Vector(None, None, key, edge.seed, case.message, case.signature)
                vector = replace(vector, randomness=case.randomness, valid=case.valid)
            params = params or edge.params
        else:
            first, vectors = first_valid(file.vectors)
            is_counted = first.record is not None
            chosen = (v for i, v in enumerate(vectors) if (v.count if is_counted else i) == number)
            if (vector := next(chosen, None)) is not None:
                params = params or identify(
                    vector if vector.valid else first, signer_for, file.title
                )
    if vector is None:
        raise InputError(f"{path} has no record {number}")
    return params, vector


def _request(path: Path, number: int) -> Vector | None:
    """With the set given, NIST's inputs are enough, so a .req file or an unfinished one will do."""
    with open_text(path) as file:
        try:
            requests = KatReader(file, str(path)).requests()
            return next(
                (Vector(number, r.seed, msg=r.msg) for r in requests if r.count == number), None
            )
        except InputError:
            return None


def _verification(
    params: ParameterSet, public_key: bytes, message: bytes, signature: bytes, signer_for: SignerFor
) -> Iterator[tuple[str, bytes]]:
    expanded = signer_for(params).expand_public_key(public_key)
    yield "P1", expanded[: params.p1_bytes]
    yield "P2", expanded[params.p1_bytes : -params.p3_bytes]
    yield "P3", expanded[-params.p3_bytes :]
    if params.digest_bytes:
        yield "digest", algebra.hashed_message(params, message)
    salt = signature[-params.salt_bytes :]
    t = algebra.target(params, message, salt)[0]
    yield from (("salt", salt), ("t", t))
    s = algebra.blocks_of(params, signature)
    yield from ((f"s{i}", algebra.encode(params, s_i)) for i, s_i in enumerate(s))
    u = algebra.pairings(params.q, algebra.decode_matrix(params, expanded), s)
    difference = algebra.residue(params, u, message, signature)
    if params.is_whipped:
        difference = remainder_mod_f(params, difference)
    yield "P_of_s", (difference ^ int.from_bytes(t, "little")).to_bytes(len(t), "little")


def compare_values(trace: Trace, path: Path) -> tuple[list[ValueComparison], list[str]]:
    """Compare a file of `name = hex` lines, or JSON, with the trace, in the trace's order.

    Also return the names in the file that the trace does not have.
    """
    ours = dict(_by_attempt(trace.steps))
    spellings = {_plain(name): name for name, _ in ours}
    # R and r are different values, so another letter case counts only where it is unambiguous.
    lower = Counter(name.lower() for name in spellings)
    spellings |= {key.lower(): name for key, name in spellings.items() if lower[key.lower()] == 1}
    given, unknown = [], []
    for name, value in _read_values(path):
        if known := spellings.get(_plain(name), spellings.get(_plain(name).lower())):
            given.append((known, value))
        else:
            unknown.append(name)
    once = {name for name, attempt in ours if attempt is None}
    theirs = dict(_by_attempt(given, once))
    if not theirs:
        examples = ", ".join(islice(dict.fromkeys(name for name, _ in ours), 12))
        raise InputError(f"{path} has no value with a name from the trace, such as {examples}")
    try:
        found = [
            ValueComparison(*key, _difference(trace.params, key[0], theirs[key], value))
            for key, value in ours.items()
            if key in theirs
        ]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    extra = "signing has no such attempt, or the value is given twice"
    found += [ValueComparison(*key, extra) for key in theirs if key not in ours]
    return found, list(dict.fromkeys(unknown))


def _plain(name: str) -> str:
    return re.sub(r"[_\[\]]", "", name)


def _by_attempt(
    steps: Steps, once: set[str] | None = None
) -> Iterator[tuple[tuple[str, int | None], str]]:
    """Key each value by its name and its attempt: the last `ctr`, or else how often it has come."""
    ctr: int | None = None
    seen: Counter[tuple[str, int | None]] = Counter()
    for name, value in steps:
        if name == "ctr":
            ctr = int(value) if re.fullmatch("[0-9]{1,3}", value) else ctr
        is_once = (ctr is None or name == "signature") if once is None else name in once
        group = None if is_once else ctr
        repeats = seen[name, group]
        seen[name, group] += 1
        yield (name, None if is_once and not repeats else (ctr or 0) + repeats), value


def _read_values(path: Path) -> list[tuple[str, str]]:
    with open_text(path) as file:
        reader = KatReader(file, str(path))
        if not reader.is_json:
            matches = map(_LINE.fullmatch, islice(reader.lines(), _MAX_VALUES + 1))
            pairs = [(match[1], match[2].strip()) if match else None for match in matches]
            if len(pairs) > _MAX_VALUES:
                raise InputError(f"{path} is past the limit of {_MAX_VALUES:,} lines")
            return list(filter(None, pairs))
        try:
            document = load_json(reader.first_line, file)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    values = []
    for each in document if isinstance(document, list) else [document]:
        if not isinstance(each, dict):
            raise InputError(f"{path} must hold an object of names and values, or a list of them")
        is_row = {"name", "value"} <= each.keys()
        items = [(each["name"], each["value"])] if is_row else each.items()
        values += [(str(name), str(value)) for name, value in items]
    return values


def _difference(params: ParameterSet, name: str, theirs: str, ours: str) -> str | None:
    if ours.startswith("none") or theirs.lower().startswith("none"):
        is_same = ours.startswith("none") and theirs.lower().startswith("none")
        return None if is_same else "only one of us finds that A has full rank"
    if name == "ctr":
        return None if theirs.lstrip("0") == ours.lstrip("0") else f"it is {shorten(theirs)}"
    if _ABRIDGED.search(theirs):
        return None if theirs.upper() == abridged(ours).upper() else "its start or its hash differs"
    try:
        found = bytes.fromhex(re.sub(r"\b0[xX]|[\s:,]+", "", theirs))
    except ValueError:
        raise InputError(f"{name} is not a string of hex bytes") from None
    expected = bytes.fromhex(ours)
    elements = algebra.decode(params, expected).tobytes()
    # A program may hold one element in each byte. An odd number of them has no spare nibble.
    if found in (expected, elements) or (params.q == 16 and found + b"\0" == elements):
        return None
    if len(found) != len(expected):
        return f"it has {len(found):,} bytes, not {len(expected):,}"
    array = np.frombuffer(found, np.uint8)
    if (array << 4 | array >> 4).tobytes() == expected:
        return "the two nibbles of each byte are swapped; the low one comes first"
    byte = first_difference(found, expected)
    return f"byte {byte} is {found[byte]:02X}, not {expected[byte]:02X}"
