"""Print CryptographicEstimators' figures for some sets, one JSON object a line.

Run it with a Python that has that package; it does not import mayolab. A set is n,m,o,k,q for MAYO
or n,m,q for UOV. With no set it takes those of tests/estimators/cryptographic_estimators.jsonl,
which it wrote.

A figure is log2 of the field operations, in a list with the settings if the tests use those. It is
null where the algorithm finds no settings, and the name of the error where it fails or runs out of
time. An algorithm that refuses the set is left out.
"""

import json
import random
import signal
import sys
from functools import lru_cache
from importlib.metadata import version
from math import ceil, isfinite, log2

from cryptographic_estimators.MAYOEstimator import MAYOEstimator
from cryptographic_estimators.MQEstimator import MQEstimator, witness_degree
from cryptographic_estimators.MQEstimator.MQAlgorithms import crossbred
from cryptographic_estimators.UOVEstimator import UOVEstimator

CPU_SECONDS_EACH = 8
# Count operations, and where gates must be converted take 2 log2(q)^2 + log2(q) for each.
PRICES = {"bit_complexities": 0, "theta": None}
WITH_SETTINGS = ("Crossbred", "Hashimoto", "WedgeAttack", "ClawFinding", "CollisionAttack")
FIELDS = (2, 3, 4, 5, 7, 9, 16, 31, 127, 243, 256, 65521, 2**32)
NAMED = """
    66,64,8,9,16 78,64,18,4,16 99,96,10,11,16 133,128,12,12,16 86,78,8,10,16 81,64,17,4,16
    118,108,10,11,16 154,142,12,12,16 112,44,256 160,64,16 184,72,256 244,96,256
    77,50,13,4,256 107,58,29,2,16 141,47,256 62,46,16,3,243 100,44,44,1,256
    38,30,8,4,31 60,24,256 24,20,4,5,16 28,24,5,5,16 45,30,8,4,31 40,24,6,4,2
    260,100,3 200,84,4 300,150,2
"""


def varied_set(rng, q, m):
    """n runs from just over m to 10 m. One MAYO set in five has k = 1."""
    n = m + max(1, round(m * rng.choice((0, 0.1, 0.25, 0.5, 1, 1.3, 1.6, 2, 3, 5, 9))))
    if rng.random() < 0.3:
        return n, m, q
    k = rng.choice((1, 1, 2, 2, 3, 4, 6, 8, 10, 12))
    return n, m, ceil(m / k) + (k > 1) * rng.randrange(2), k, q


def recorded_sets():
    """Small sets over each field, and some of about level 1. Both tools must accept each."""
    rng = random.Random(0)
    sets = [varied_set(rng, q, rng.randint(10, 36)) for q in FIELDS * 27]
    sets += [tuple(map(int, text.split(","))) for text in NAMED.split()]
    for q in reversed(FIELDS[4:]):  # Over smaller fields the tool is too slow for more sets.
        sets.append(varied_set(rng, q, round(160 / log2(q) ** 0.7) + rng.randrange(8)))
    return [s for s in dict.fromkeys(sets) if len(s) == 3 or is_whipped_set(*s)]


def is_whipped_set(n, m, o, k, _q):
    return k < n - o and k * (k + 1) // 2 <= m


def remembered(function):
    """The tool takes any decorated method for one of its settings, so the cache is hidden."""
    cached = lru_cache(2**16)(function)
    return lambda *args, **kwargs: cached(*args, **kwargs)


def out_of_time(_signal, _frame):
    raise TimeoutError


def figure(algorithm):
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_EACH)
    try:
        cost = float(algorithm.time_complexity())
        settings = algorithm.optimal_parameters()
    except (TimeoutError, ArithmeticError, ValueError, IndexError, KeyError, TypeError) as error:
        return type(error).__name__
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    if not isfinite(cost):
        return None
    if type(algorithm).__name__ in WITH_SETTINGS:
        return [round(cost, 3), settings]
    return round(cost, 3)


def figures(estimator):
    """Both schemes' direct attacks only call the MQ estimator, which is recorded by itself."""
    named = {type(algorithm).__name__: algorithm for algorithm in estimator.algorithms()}
    return {name: figure(each) for name, each in named.items() if name != "DirectAttack"}


def record(numbers):
    if len(numbers) == 5:
        n, m, o, k, q = numbers
        scheme = MAYOEstimator(n=n, m=m, o=o, k=k, q=q, **PRICES)
    else:
        n, m, q = numbers
        o, k = m, 1
        scheme = UOVEstimator(n=n, m=m, q=q, **PRICES)
    return {
        "version": version("cryptographic_estimators"),
        "set": numbers,
        "scheme": figures(scheme),
        "forgery": figures(MQEstimator(n=k * n, m=m, q=q, **PRICES)),
        # What is left of the reconciliation system once any surplus variables are guessed.
        "reconciliation": figures(MQEstimator(n=min(n - o, m), m=m, q=q, **PRICES)),
    }


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, out_of_time)
    # The tool spends most of its time computing the same series again.
    for owner, name in (
        (witness_degree, "quadratic_system"),
        (crossbred.NMonomialSeries, "nmonomials_of_degree"),
        (crossbred, "NMonomialSeries"),
        (crossbred.Crossbred, "_ncols_in_preprocessing_step"),
    ):
        setattr(owner, name, remembered(getattr(owner, name)))
    given = [tuple(map(int, argument.split(","))) for argument in sys.argv[1:]]
    for numbers in given or recorded_sets():
        print(json.dumps(record(numbers), separators=(",", ":")), flush=True)
