"""Complete a set with its f(z), on request: estimating never waits for it."""

from dataclasses import replace

from mayolab._errors import InputError
from mayolab.params.mayo import MayoParameters
from mayolab.params.parsing import SetLike, parameter_set
from mayolab.params.sets import ParameterSet


def with_polynomial(params: SetLike) -> MayoParameters:
    """The set with its `tail` found or, if it has one, checked.

    >>> with_polynomial("n=80,m=64,o=17,k=4").tail
    (8, 0, 2, 8)
    """
    from mayolab.params.polynomial import reduction_tail

    found = parameter_set(params)
    if not isinstance(found, MayoParameters):
        raise InputError(f"{found.title} has no f(z)")
    return replace(found, tail=reduction_tail(found))


def polynomial_text(params: ParameterSet) -> str:
    """f(z) as the specification writes it, with x the generator of GF(16).

    >>> polynomial_text(parameter_set("MAYO3"))
    'z^108 + (x^2 + x + 1) z^3 + z^2 + x^3'
    """
    terms = [_power("z", params.m)]
    for degree, coefficient in reversed(list(enumerate(params.tail or ()))):
        bits = [_power("x", i) for i in reversed(range(4)) if coefficient >> i & 1]
        factor = " + ".join(bits) if len(bits) == 1 or not degree else f"({' + '.join(bits)})"
        if bits and degree:
            terms.append(f"{factor} {_power('z', degree)}".removeprefix("1 "))
        elif bits:
            terms.append(factor)
    return " + ".join(terms)


def _power(symbol: str, exponent: int) -> str:
    return "1" if exponent == 0 else symbol if exponent == 1 else f"{symbol}^{exponent}"
