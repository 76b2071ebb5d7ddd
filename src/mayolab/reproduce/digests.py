"""The steps that sign NIST's records, and compare their digests with the published ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from mayolab._backends import signer
from mayolab.c_bridge.targets import EMULATED_TARGETS
from mayolab.kat.digests import KINDS, published_digests, published_for
from mayolab.kat.generate import compute_digests
from mayolab.kat.records import NIST_RECORDS
from mayolab.params import parameter_set
from mayolab.report.kat import conformance_table
from mayolab.report.result import Document, flat_table
from mayolab.reproduce.step import Checks, Findings, Step

_SAMPLE = ("MAYO1-r1", "MAYO1-r2", "MAYO2-r3", "UOV-Ip-pkc-skc-r2")


def kat_steps(quick: bool) -> Iterator[Step]:
    for scheme in ("mayo", "uov"):
        names = [name for name in published_digests() if parameter_set(name).scheme == scheme]
        # Compiling is most of the work, and the quick mode can afford it for the first level only.
        sets = [name for name in names if not quick or parameter_set(name).level == 1]
        work = partial(_check, f"{scheme.upper()} in C", sets, ["auto"], NIST_RECORDS)
        yield Step(f"kat/{scheme}-native", work, ("compiler",))
        sets = [name for name in names if not quick or name in _SAMPLE]
        work = partial(_check, f"{scheme.upper()} in SageMath", sets, ["sage"], 1)
        yield Step(f"kat/{scheme}-sage", work, ("sage",))
    arm = ["MAYO1-r2"] if quick else _SAMPLE
    yield Step("kat/arm", partial(_check, "emulated Arm code", arm, EMULATED_TARGETS, 1), ("arm",))


def _check(what: str, sets: Sequence[str], backends: Sequence[str], records: int) -> Findings:
    signers = (signer(name, backend) for name in sets for backend in backends)
    results = [(each, compute_digests(each, records)) for each in signers]
    rows = [
        {
            "set": each.params.name,
            "backend": each.backend,
            "digest": kind,
            "computed": getattr(digests, kind),
            "published": getattr(published_for(each.params), kind),
            "agrees": digests.compare(published_for(each.params)).get(kind),
        }
        for each, digests in results
        for kind in KINDS
        if getattr(digests, kind)
    ]
    line = "{set} on {backend}, digest '{digest}': computed {computed}, published {published}"
    checks = Checks(
        compared=sum(row["agrees"] is not None for row in rows),
        unexplained=[line.format(**row) for row in rows if row["agrees"] is False],
    )
    title = f"KAT digests of {what}, {'record 0' if records == 1 else f'{records} records'}"
    table = replace(conformance_table(results), title=title)
    return Findings(Document([table], flat_table(rows)), checks=checks)
