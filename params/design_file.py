"""The file that `design` writes: one set, with nothing left to a default."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mayolab._errors import InputError, shorten
from mayolab._files import read_bytes, text_encoding
from mayolab.params.sets import ParameterSet

FORMAT, VERSION = "mayolab parameter set", 1
MAX_DESIGN_BYTES = 2**20


def design_text(params: ParameterSet, remarks: list[str]) -> str:
    """TOML, with the remarks as comments. JSON spells these values as TOML does."""
    fields = {"format": FORMAT, "version": VERSION, "scheme": params.scheme}
    fields |= {"name": params.official_name} if params.official_name else {}
    lines = [f"# {remark}" for remark in remarks]
    for key, value in (fields | params.full_options()).items():
        if key == "whipping":
            rows = (f"    {list(row)}," for row in params.whipping_exponents)
            lines += ["whipping = [", *rows, "]"]
        else:
            lines.append(f"{key} = {json.dumps(value)}")
    return "\n".join([*lines, ""])


def is_design(document: Mapping[str, Any]) -> bool:
    return document.get("format") == FORMAT


def read_design(path: Path) -> dict[str, Any]:
    """The options in a file, with its `scheme`."""
    data = read_bytes(path, MAX_DESIGN_BYTES)
    try:
        document = tomllib.loads("\n".join(data.decode(text_encoding(data)).splitlines()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    document_keys = [key.lower() for key in document]
    if len(set(document_keys)) < len(document):
        raise InputError(f"{path} gives a key twice, in different letter case")
    options = dict(zip(document_keys, document.values(), strict=True))
    if not is_design(options):
        raise InputError(
            f"{path} is not a set that `mayolab design` wrote; for a list of sets use --from"
        )
    del options["format"]
    version = options.pop("version", None)
    if str(version) != str(VERSION):
        raise InputError(
            f"{path} has version {shorten(version)}, and this mayolab reads version {VERSION}"
        )
    return options | {"scheme": str(options.get("scheme")).lower()}
