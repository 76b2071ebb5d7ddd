"""One entry of a file of sets, before it is understood."""

from typing import Any, NamedTuple


class Fields(list[tuple[str, Any]]):
    """An entry's (heading, value) pairs. Unlike a dict, it keeps a heading that is given twice."""


class Entry(NamedTuple):
    """`value` is `Fields`, a list, a string, a design's path, or the `InputError` for a bad row.

    `place` is its line, or its number where the parser gives no lines.
    """

    place: str
    value: Any
    label: str | None = None
    shares_headings: bool = False
