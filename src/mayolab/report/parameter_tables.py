"""Any sets in the layout of the specification's Table 2.1, with all that defines them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from mayolab.params import ParameterSet
from mayolab.params.completion import polynomial_text
from mayolab.params.proof import log2_restart_bound
from mayolab.params.sets import PUBLIC_SEED_BYTES
from mayolab.params.whipping import table_origin
from mayolab.report import paper_style
from mayolab.report.design import Design
from mayolab.report.latex_text import broken
from mayolab.report.result import Column, Document, LatexTable, Result, Table, flat_table

_KB = 1024
_SETS_PER_LINE = 4
_NAME_EMS, _FORMULA_EMS = 11, 44
_ORIGINS = {
    "submitters": "submitters'",
    "reconstructed-rule": "reconstructed",
    "repair-search": "repair search",
    "user": "given",
}
_NOTE = (
    "Sizes are in bytes (B), or in kilobytes (KB) of 1,024 bytes, to the nearest. The level is the "
    "one that a set claims, which this table does not check."
)

# A heading, and a cell for each set.
_Row = list[str]


def parameters_result(designs: Sequence[Design]) -> Result:
    """What `table parameters` prints: a table for each scheme, then the whipping tables."""
    schemes: dict[str, list[Design]] = {}
    for design in designs:
        schemes.setdefault(design.params.scheme, []).append(design)
    text = [
        _text_table(group[start : start + _SETS_PER_LINE])
        for group in schemes.values()
        for start in range(0, len(group), _SETS_PER_LINE)
    ]
    whipping = list(_whipping_tables(designs))
    return Document(
        [*text, *whipping],
        flat_table([_options(each) | dict(each.flat().rows[0]) for each in designs]),
        [_options(each) | each.to_dict() for each in designs],
        [*map(_latex_table, schemes.values()), *whipping],
    )


def _options(design: Design) -> dict[str, Any]:
    """The scheme's own dimensions and options too, and f(z) as text."""
    params = design.params
    own = {key: getattr(params, key) for key in (*params.dimensions, *params.own_options)}
    polynomial = polynomial_text(params) if _has_polynomial(params) else None
    return {"name": params.name, "scheme": params.scheme} | own | {"polynomial": polynomial}


def _has_polynomial(params: ParameterSet) -> bool:
    return bool(params.tail) and params.q == 16


def _title(sets: Sequence[ParameterSet]) -> str:
    return f"Parameters and sizes of {sets[0].title}"


def _polynomials(sets: Sequence[ParameterSet]) -> dict[str, str]:
    """The subscript that names each f(z): its degree, and a number if two have one degree."""
    degrees = {polynomial_text(params): params.m for params in sets if _has_polynomial(params)}
    names = {}
    for text, m in degrees.items():
        alike = [other for other in degrees if degrees[other] == m]
        names[text] = f"{m},{alike.index(text) + 1}" if len(alike) > 1 else str(m)
    return names


def _groups(sets: Sequence[ParameterSet], polynomial: str) -> list[list[_Row]]:
    """The rows as plain text. `polynomial` is the format of f(z)'s name."""

    def row(heading: str, cells: Iterator[object]) -> _Row:
        return [heading, *("-" if cell is None else str(cell) for cell in cells)]

    def attribute(key: str) -> _Row:
        return row(key, (getattr(params, key) for params in sets))

    def size(heading: str, key: str, unit: str = "B") -> _Row:
        amounts = (getattr(params.sizes, key) for params in sets)
        shown = (f"{round(a / _KB)} KB" if unit == "KB" and a >= _KB else f"{a} B" for a in amounts)
        return row(heading, shown)

    first, names = sets[0], _polynomials(sets)
    options = [key for key in first.own_options if key not in ("tail", "whipping")]
    inputs = [
        *map(attribute, (*first.dimensions, "salt_bytes", *options)),
        row("pk_seed_bytes", (PUBLIC_SEED_BYTES for _ in sets)),
        row("sk_seed_bytes", (params.seed_bytes for params in sets)),
    ]
    if first.is_whipped:
        subscripts = (_has_polynomial(p) and names[polynomial_text(p)] for p in sets)
        inputs.append(row("f(z)", (polynomial.format(s) if s else None for s in subscripts)))
        tails = (params.tail and ".".join(map(str, params.tail)) for params in sets)
        inputs.append(row("tail", tails))
    if any(params.revision.tabulated_exponents for params in sets):
        inputs.append(row("whipping table", map(_origin, sets)))
    sizes = [
        size("secret key size", "secret_key"),
        size("public key size", "public_key"),
        size("signature size", "signature"),
        size("expanded sk size", "expanded_secret_key", "KB"),
        size("expanded pk size", "expanded_public_key", "KB"),
        row("log2 restart bound", (f"{log2_restart_bound(params):.1f}" for params in sets)),
    ]
    claims = [
        row("security level", (params.level for params in sets)),
        row("round", (params.revision.label for params in sets)),
    ]
    return [claims, inputs, sizes]


def _origin(params: ParameterSet) -> str | None:
    if not params.revision.tabulated_exponents:
        return None
    return _ORIGINS[table_origin(params.whipping_exponents)]


def _notes(sets: Sequence[ParameterSet]) -> list[str]:
    notes = [_NOTE]
    if any(map(_has_polynomial, sets)):
        notes.append(
            "GF(16) is GF(2)[x]/(x^4 + x + 1). The tail lists the low coefficients of f(z), the "
            "constant first."
        )
    if any(params.is_whipped and not _has_polynomial(params) for params in sets):
        notes.append("f(z) is found and checked only for q = 16.")
    return notes


def _text_table(designs: Sequence[Design]) -> Table:
    sets = [design.params for design in designs]
    headings = ["Parameter set", *(params.name for params in sets)]
    columns = [Column(str(index), heading) for index, heading in enumerate(headings)]
    rows = [
        {str(index): cell for index, cell in enumerate(row)}
        for group in _groups(sets, "f_{}(z)")
        for row in group
    ]
    formulas = [f"f_{name}(z) = {text}" for text, name in _polynomials(sets).items()]
    return Table(columns, rows, _title(sets), [*formulas, *_notes(sets)], is_compact=True)


def _latex_table(designs: Sequence[Design]) -> LatexTable:
    sets = [design.params for design in designs]

    def cell(text: str) -> str:
        is_formula = text in (*sets[0].dimensions, "f(z)") or text.startswith("f_{")
        return f"${text}$" if is_formula else "--" if text == "-" else paper_style.text_cell(text)

    names = (map(paper_style.set_name, broken(params.name, _NAME_EMS)) for params in sets)
    claims, *groups = (
        [list(map(cell, row)) for row in group] for group in _groups(sets, "f_{{{}}}(z)")
    )
    header = [["Parameter set", *(paper_style.stacked(*name) for name in names)], *claims]
    formulas = [
        [f"${line}$"]
        for text, name in _polynomials(sets).items()
        for line in broken(f"f_{{{name}}}(z) = {_braced(text)}", _FORMULA_EMS)
    ]
    return LatexTable(
        "l|" + "c" * len(sets),
        [header, *groups, *[formulas] * bool(formulas)],
        _title(sets),
        _notes(sets),
        paper_style.label_for("parameters", sets),
    )


def _braced(polynomial: str) -> str:
    return re.sub(r"\^(\d\d+)", r"^{\1}", polynomial)


def _whipping_tables(designs: Sequence[Design]) -> Iterator[Table]:
    for design in designs:
        params = design.params
        if params.revision.tabulated_exponents:
            indices = range(params.k)
            columns = [
                Column("i", ""),
                *(Column(str(j), str(j) if j else "j = 0") for j in indices),
            ]
            rows = [
                {"i": f"i = {i}"} | {str(j): exponent for j, exponent in enumerate(row)}
                for i, row in enumerate(params.whipping_exponents)
            ]
            yield Table(
                columns,
                rows,
                f"Whipping table of {params.name}: E(i, j) multiplies by z to this power",
                design.flat().notes,
                label=paper_style.label_for("whipping", [params]),
                is_compact=True,
            )
