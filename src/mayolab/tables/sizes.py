"""The specifications' tables of sizes, regenerated."""

from collections.abc import Callable, Iterator
from math import ceil

from mayolab.estimators.evaluation import estimate_attack
from mayolab.estimators.published import published_tables
from mayolab.params import MayoParameters, ParameterSet, named_sets, tradeoff_sets, with_polynomial
from mayolab.params.completion import polynomial_text
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report import paper_tables
from mayolab.report.comparison import Cell, RegeneratedTable
from mayolab.report.set_names import dimensions
from mayolab.search.pareto import ParetoSearch
from mayolab.search.query import Query

_KB = 1024
_MAYO_HEADINGS = {
    "secret_key": "secret key (B)",
    "public_key": "public key (B)",
    "signature": "signature (B)",
    "expanded_secret_key": "expanded sk (KB)",
    "expanded_public_key": "expanded pk (KB)",
}
_UOV_HEADINGS = {
    "expanded_public_key": "pk (B)",
    "expanded_secret_key": "sk (B)",
    "compact_public_key": "cpk (B)",
    "signature": "sig + salt (B)",
}
_TRADEOFF_QUANTITIES = ("public_key", "signature", "expanded_secret_key", "expanded_public_key")
_HALF_BYTE = "nk is odd, and the table drops the half-filled byte: it is one byte short."
_WITHOUT_OIL = (
    "The table counts P1 and L alone. The formula of section 2.1.1 adds the seed and the oil space."
)


def mayo_round_two() -> RegeneratedTable:
    cells, notes = [], []
    for name, printed in published_tables()["mayo-r2-sizes"].items():
        params = with_polynomial(name)
        notes.append(f"{name}: f(z) = {polynomial_text(params)}, checked.")
        for quantity, value in printed.items():
            if quantity.startswith("expanded"):
                cells.append(_kilobytes(name, params, quantity, value, round))
            else:
                cells.append(_bytes(name, params, quantity, value))
    rounding = "A KB is 1,024 bytes, rounded to nearest; Table 2.2 rounds the same keys up."
    return RegeneratedTable(
        title="Parameters and sizes of MAYO, round 2 (Table 2.1 of the specification)",
        headings=_MAYO_HEADINGS,
        cells=cells,
        notes=[rounding, *notes],
        latex_layout=paper_tables.mayo_sizes_layout,
    )


def uov() -> RegeneratedTable:
    return RegeneratedTable(
        title="Parameters and sizes of UOV (Table 1 of Beullens et al.)",
        headings=_UOV_HEADINGS,
        cells=[
            _bytes(name, named_sets()[name], quantity, value)
            for name, printed in published_tables()["uov-sizes"].items()
            for quantity, value in printed.items()
        ],
        notes=[
            "The paper's compact secret key is two seeds, 48 bytes. The NIST submission, which "
            "mayolab follows, derives both from one seed of 32."
        ],
        latex_layout=paper_tables.uov_sizes_layout,
    )


def mayo_tradeoffs() -> RegeneratedTable:
    """Table 2.2. The search finds its sets by the specification's rule."""
    found = {
        (level, params.k): params
        for level in LEVEL_LOG2_GATES
        for params in ParetoSearch(Query(level=level, rules="mayo-r2")).front()
    }
    cells: list[Cell] = []
    printed_rows = published_tables()["mayo-r2-tradeoffs"]["rows"]
    for params, printed in zip(tradeoff_sets(), printed_rows, strict=True):
        by_rule = found.pop((params.level or 0, params.k), None)
        cells += _tradeoff_cells(params, by_rule, printed)
    intersections = ", ".join(
        f"{estimate_attack('intersection', params, quantum=False).log2_gates:.1f}"
        for params in tradeoff_sets()
        if params.k == 2
    )
    notes = [
        "A KB is 1,024 bytes, rounded up; Table 2.1 rounds the same keys to nearest.",
        f"The rows with k = 2 lack the stated margin against intersection ({intersections}).",
        *(
            f"The rule also gives {dimensions(params)} at level {level}, which the table omits."
            for (level, _), params in found.items()
        ),
    ]
    return RegeneratedTable(
        title="Additional parameter sets of MAYO, round 2 (Table 2.2 of the specification)",
        headings={"parameters": "(n, m, o, k, q)"}
        | {quantity: _MAYO_HEADINGS[quantity] for quantity in _TRADEOFF_QUANTITIES},
        cells=cells,
        notes=notes,
        latex_layout=paper_tables.tradeoff_layout,
    )


def _tradeoff_cells(
    params: MayoParameters, by_rule: ParameterSet | None, printed: list[int]
) -> Iterator[Cell]:
    name = f"level {params.level}, k = {params.k}"
    shape = dimensions(by_rule) if by_rule else "none"
    published_shape = dimensions(params)
    yield Cell(name, "parameters", "", shape, published_shape, shape == published_shape)
    public_key, signature, expanded_secret, expanded_public = printed
    yield _bytes(name, params, "public_key", public_key)
    is_short = params.has_spare_nibble and signature == params.sizes.signature - 1
    yield _bytes(name, params, "signature", signature, _HALF_BYTE if is_short else None)
    yield _kilobytes(name, params, "expanded_secret_key", expanded_secret, ceil)
    yield _kilobytes(name, params, "expanded_public_key", expanded_public, ceil)


def _bytes(
    name: str, params: ParameterSet, quantity: str, printed: int, explanation: str | None = None
) -> Cell:
    size = getattr(params.sizes, quantity)
    return Cell(name, quantity, "B", size, printed, size == printed, explanation)


def _kilobytes(
    name: str, params: ParameterSet, quantity: str, printed: int, rounded: Callable[[float], int]
) -> Cell:
    size = getattr(params.sizes, quantity) / _KB
    agrees = rounded(size) == printed
    lacks_oil = (
        quantity == "expanded_secret_key"
        and rounded((params.p1_bytes + params.p2_bytes) / _KB) == printed
    )
    explanation = _WITHOUT_OIL if lacks_oil and not agrees else None
    return Cell(name, quantity, "KB", size, printed, agrees, explanation)
