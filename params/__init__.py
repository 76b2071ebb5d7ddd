"""What a parameter set is: dimensions, sizes, validity and the catalogue of named sets."""

from mayolab.params.catalogue import named_sets, tradeoff_sets
from mayolab.params.completion import with_polynomial
from mayolab.params.mayo import MayoParameters
from mayolab.params.parsing import SetLike, parameter_set
from mayolab.params.proof import ProofLoss, proof_loss, restart_bound
from mayolab.params.sets import ParameterSet, Sizes
from mayolab.params.uov import UovParameters

__all__ = [
    "MayoParameters",
    "ParameterSet",
    "ProofLoss",
    "SetLike",
    "Sizes",
    "UovParameters",
    "named_sets",
    "parameter_set",
    "proof_loss",
    "restart_bound",
    "tradeoff_sets",
    "with_polynomial",
]
