"""The fields that mayolab writes about sets, so that `estimate --from` knows them again."""

import csv
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from mayolab import api
from mayolab.params.columns import key_of
from mayolab.report.result import Result

_TOY = "n=10,m=6,o=3,k=2,level=1"


@cache
def own_fields() -> frozenset[str]:
    """They are taken from small results, so that a new field needs no entry in a list."""
    keys: set[str] = set()
    for result in _samples():
        records = json.loads(result.render("json"))
        keys.update(next(csv.reader(result.render("csv").splitlines())))
        keys.update(*([records] if isinstance(records, dict) else records))
    return frozenset(map(key_of, keys))


def _samples() -> Iterator[Result]:
    from mayolab.report.fronts import front_result
    from mayolab.report.sweeps import sweep_result
    from mayolab.search.front import find_front
    from mayolab.search.query import Query
    from mayolab.search.sweep import sweep

    yield replace(api.estimate(_TOY, signatures=1), label="sample")
    yield front_result([find_front(Query(bits=10, max_m=6, evidence="specification"))])
    yield sweep_result(sweep(_TOY, "n", [10], quantum=True))
    yield api.design(_TOY)
    yield api.table("uov-sizes")
    yield api.profile("MAYO1", targets="fpga", by_kernel=True)
