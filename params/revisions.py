"""What changes between the rounds of a scheme, as data."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from mayolab.params.whipping import Exponents, default_table


@cache
def load_data(name: str) -> dict[str, Any]:
    """Read one of the TOML files under params/data."""
    return tomllib.loads((files("mayolab.params") / "data" / name).read_text(encoding="utf-8"))


class Counts(NamedTuple):
    """Which variant of each attack a revision's own documents count."""

    direct: str
    claw: str
    intersection: str = "two-vectors"
    polynomial_xl: str = "square"
    kipnis_shamir: str = "pencils"
    further_attacks: tuple[str, ...] = ()  # Those of later papers that they count too.


class Revision(NamedTuple):
    """A version of a scheme. `label` is what follows the r in a name such as MAYO1-r1n."""

    label: str
    round: int
    counts: Counts
    counts_caveat: str | None = None
    bitsliced: bool = False
    linear_term: bool = False
    tabulated_exponents: bool = False
    allows_few_vinegar: bool = False  # Whether its designers accept n < m + o.
    signs: bool = True
    draws_public_seed: bool = False  # Whether it is drawn, and not derived from the secret seed.
    superseded: bool = False  # Whether its sets are of historical interest only.
    # The settings that its security table prints beside the cost of each attack.
    printed_settings: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def whipping_exponents(self, k: int) -> Exponents:
        """Return the symmetric table Z for which E_ij is multiplication by z^Z[i][j].

        >>> REVISIONS["2"].whipping_exponents(3)
        ((2, 1, 0), (1, 4, 3), (0, 3, 5))
        """
        if self.tabulated_exponents:
            return default_table(k)
        table = [[0] * k for _ in range(k)]
        pairs = ((i, j) for i in range(k) for j in reversed(range(i, k)))
        for exponent, (i, j) in enumerate(pairs):
            table[i][j] = table[j][i] = exponent
        return tuple(map(tuple, table))


def by_label(*revisions: Revision) -> dict[str, Revision]:
    return {revision.label: revision for revision in revisions}


_ROUND_ONE = Counts(direct="furue-nakamura-takagi", claw="plain")
_ROUND_TWO = Counts(direct="hashimoto", claw="up-to-scalars")
_UOV = Counts(
    direct="one-equation-fewer",
    claw="plain",
    intersection="any-vectors",
    polynomial_xl="one-equation-fewer",
)
_BORROWED = "round 2's formula, as round 3's own analysis was not available"

_XL = ("degree", "guesses")
_FIRST = Revision(
    "1",
    1,
    _ROUND_ONE,
    allows_few_vinegar=True,
    superseded=True,
    printed_settings=(("reconciliation", _XL), ("intersection", _XL), ("direct", _XL)),
)
_MAYO_SETTINGS = (("reconciliation", _XL), ("intersection", _XL), ("direct", ("l", "a")))
_UOV_SETTINGS = (("direct", ("guesses",)), ("intersection", ("vectors",)))

# A name or a set that gives no round means this one, if its scheme has it.
DEFAULT_LABEL = "2"
REVISIONS = by_label(
    _FIRST._replace(bitsliced=True),
    _FIRST._replace(label="1n"),
    Revision("2", 2, _ROUND_TWO, printed_settings=_MAYO_SETTINGS),
    Revision(
        "3",
        3,
        _ROUND_TWO,
        _BORROWED,
        linear_term=True,
        tabulated_exponents=True,
        printed_settings=_MAYO_SETTINGS,
    ),
)
UOV_REVISIONS = by_label(
    Revision(
        "1",
        1,
        _UOV,
        signs=False,
        draws_public_seed=True,
        superseded=True,
        printed_settings=_UOV_SETTINGS,
    ),
    Revision("2", 2, _UOV, printed_settings=_UOV_SETTINGS),
    Revision("3", 3, _UOV, printed_settings=_UOV_SETTINGS),
)
_QR_UOV = Counts(
    direct="hashimoto-2021",
    claw="plain",
    polynomial_xl="thomae-wolf",
    kipnis_shamir="invariant-subspaces",
    further_attacks=("polynomial-xl", "rectangular-minrank"),
)
_FIRST_VERSION = "version 1.0's formula, as round 3's specification was not available"
QR_UOV_REVISIONS = by_label(Revision("3", 3, _QR_UOV, _FIRST_VERSION, signs=False))
