"""Read vectors from JSON: one object, a list, one object a line, or groups that share a key."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

from mayolab._errors import InputError, shorten
from mayolab.kat.records import MAX_RECORDS
from mayolab.kat.vectors import Vector, field_named, missing_field, parse_field, to_vector

MAX_FILE_CHARACTERS = 2**28
# Each parsed value takes far more memory than its text, so their number is limited too.
MAX_VALUES = 2**22
_MAX_DEPTH = 16
_CONTENT = {"seed", "pk", "sk", "msg", "sig", "sm"}
_SPACE = re.compile(r"[\s\x1a]*")


def load_json(first_line: str, rest: TextIO) -> Any:
    """Parse a file whose first line has been read. Several documents in a row become a list."""
    text = f"{first_line}\n{rest.read(MAX_FILE_CHARACTERS)}"
    if len(text) > MAX_FILE_CHARACTERS:
        raise InputError(f"it is longer than the limit of {MAX_FILE_CHARACTERS:,} characters")
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise InputError(f"JSON is limited to {MAX_VALUES:,} values")
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    documents, position = [], 0
    while position < len(text):
        try:
            document, end = decoder.raw_decode(text, position)
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not valid JSON: {error}") from None
        if not isinstance(document, dict | list):
            raise InputError(f"it is not valid JSON: there is stray text at character {position}")
        documents.append(document)
        position = end + len(_SPACE.match(text, end)[0])  # type: ignore[index]
    return documents[0] if len(documents) == 1 else documents


def json_vectors(document: Any) -> tuple[list[Vector], list[str]]:
    """Return every vector in parsed JSON, and the names of their fields that are not understood."""
    vectors, ignored = [], set()
    # A group's key is parsed once, and its bytes are shared, however many vectors it serves.
    parsed: dict[tuple[str, int], Any] = {}
    for position, given in enumerate(islice(_objects(document, {}, 0), MAX_RECORDS + 1)):
        if position == MAX_RECORDS:
            raise InputError(f"a file is limited to {MAX_RECORDS:,} records")
        fields: dict[str, Any] = {}
        for name, value in given.items():
            field = field_named(name)
            if field is None:
                ignored.add(name)
            elif field != "comment":
                try:
                    if (field, id(value)) not in parsed:
                        parsed[field, id(value)] = parse_field(field, value)
                    fields[field] = parsed[field, id(value)]
                except InputError as error:
                    raise InputError(f"{field} of vector {position} {error}") from None
        if missing := missing_field(fields, may_be_keys_alone=True):
            raise InputError(f"vector {position} has no {missing}")
        vectors.append(to_vector(fields))
    if not vectors:
        raise InputError("it is JSON, but no object in it has fields such as pk, msg and sig")
    return vectors, sorted(ignored)


def _objects(node: Any, shared: dict[str, Any], depth: int) -> Iterator[dict[str, Any]]:
    """Yield the fields of each vector below a node, with those that its groups share."""
    if depth > _MAX_DEPTH:
        raise InputError(f"JSON is limited to {_MAX_DEPTH} levels")
    if isinstance(node, list):
        for item in node:
            yield from _objects(item, shared, depth + 1)
    elif isinstance(node, dict):
        own, groups = _split(node)
        has_own = bool(own.keys() & {"sig", "sm"}) or (not groups and bool(own.keys() & _CONTENT))
        if has_own:
            yield shared | own
        # A seed that stands alone above a group is that of the whole file, not of a key.
        inherited = {"pk", "sk", "msg"} | ({"seed"} if own.keys() & {"pk", "sk"} else set())
        shared = shared | {name: own[name] for name in inherited & own.keys()}
        for group in groups:
            yield from _objects(group, shared, depth + 1)


def _split(node: dict[str, Any]) -> tuple[dict[str, Any], list[Any]]:
    """Separate an object's own fields from the groups of vectors within it.

    An inner object that is only a part of a vector, as {"key": {"pk": ...}} is, counts as own.
    """
    own: dict[str, Any] = {}
    groups = []
    for name, value in node.items():
        if not _holds_objects(value):
            members = {name: value}
        elif isinstance(value, dict) and _is_part(value):
            members = {key: item for key, item in value.items() if field_named(key)}
        else:
            groups.append(value)
            continue
        for key, item in members.items():
            field = field_named(key) or key
            if item is not None and field != "comment" and own.setdefault(field, item) != item:
                raise InputError(f"one object gives two values for {shorten(field)}")
    return own, groups


def _holds_objects(value: Any) -> bool:
    is_list = isinstance(value, list) and any(isinstance(item, dict | list) for item in value)
    return is_list or isinstance(value, dict)


def _is_part(inner: dict[str, Any]) -> bool:
    fields = set(map(field_named, inner))
    is_vector = "msg" in fields and bool(fields & {"sig", "sm"})
    return not is_vector and not any(map(_holds_objects, inner.values()))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"{shorten(key)} is given twice")
        fields[key] = value
    return fields
