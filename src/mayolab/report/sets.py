"""The list of named parameter sets."""

from dataclasses import asdict

from mayolab.params import named_sets
from mayolab.report.result import Column, Table


def table_of_sets() -> Table:
    fields = ("name", "scheme", "round", "level", "n", "m", "o", "k", "q")
    rows = []
    for params in named_sets().values():
        sizes = asdict(params.sizes)
        rows.append({key: getattr(params, key) for key in fields} | sizes | {"sizes": sizes})
        rows[-1]["l"] = getattr(params, "l", None)
    columns = [
        Column("name", "Set"),
        Column("level", "Level"),
        *(Column(key, key) for key in "nmokq"),
        Column("public_key", "Public key", ","),
        Column("secret_key", "Secret key", ","),
        Column("signature", "Signature", ","),
        Column("l", "l"),
    ]
    note = (
        "Sizes are in bytes, and l is QR-UOV's block size. "
        "The level is what a set claims; `mayolab table security-today` shows "
        "what it reaches. A name without a round means round 2."
    )
    return Table(columns, rows, "The named sets", [note], label="sets")
