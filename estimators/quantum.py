"""NIST's quantum thresholds.

Section 4.B.3 of NIST's 2022 call asks for 2^157, 2^221 and 2^285 gates over MAXDEPTH, for MAXDEPTH
from 2^40 to 2^96. Twice the depth halves the threshold, and at most halves an attack's cost, so an
attack's margin never falls as the depth grows. The shallowest depth decides for the whole range.
"""

from mayolab.estimators.cost_models import CostModel, varied

LOG2_LEAST_DEPTH = 40
# The thresholds are the costs of Grover's search for an AES key. With AES-128 that stops falling
# at about this many gates, from a depth of 2^74 on, although NIST's formula goes on down.
LOG2_AES_128_SEARCH = 83
_LOG2_GATES_TIMES_DEPTH = {1: 157, 3: 221, 5: 285}


def log2_quantum_threshold(level: int, log2_depth: int = LOG2_LEAST_DEPTH) -> int:
    """log2 of the quantum gates that an attack of this depth must cost.

    >>> log2_quantum_threshold(1), log2_quantum_threshold(1, 64), log2_quantum_threshold(5, 96)
    (117, 93, 189)
    """
    return _LOG2_GATES_TIMES_DEPTH[level] - log2_depth


def at_least_depth(model: CostModel) -> CostModel:
    return varied(model, log2_depth_limit=float(LOG2_LEAST_DEPTH))
