"""Choose the files that `export` writes."""

from collections.abc import Sequence

from mayolab._backends import BACKENDS, signer
from mayolab._errors import unknown
from mayolab.c_bridge.export import LAYOUTS
from mayolab.c_bridge.export.liboqs import liboqs_files, liboqs_targets
from mayolab.c_bridge.export.nist import nist_files
from mayolab.c_bridge.export.pqm4 import pqm4_files
from mayolab.c_bridge.export.sources import ExportRequest, Files
from mayolab.c_bridge.targets import resolve_target
from mayolab.kat import compute_digests
from mayolab.params import ParameterSet


def verilog_files(params: ParameterSet, lanes: int | None, iterative_aes: bool) -> Files:
    from mayolab.hardware.configuration import accelerator
    from mayolab.hardware.export import rtl_files

    return rtl_files(accelerator(params, lanes, iterative_aes))


def c_files(
    params: ParameterSet, layout: str, backends: Sequence[str], prefix: str | None, arithmetic: str
) -> Files:
    if layout not in LAYOUTS:
        raise unknown("layout", str(layout), LAYOUTS)
    for backend in backends:
        if backend not in BACKENDS:
            raise unknown("back end", str(backend), BACKENDS)
    targets = list(dict.fromkeys(map(resolve_target, backends)))
    request = ExportRequest(params, targets, arithmetic, prefix)
    return {"nist": nist_files, "liboqs": _for_liboqs, "pqm4": pqm4_files}[layout](request)


def _for_liboqs(request: ExportRequest) -> Files:
    liboqs_targets(request)  # Refuses before the digests, which take a build and 100 signatures.
    digests = compute_digests(signer(request.params))
    assert digests.single and digests.all
    return liboqs_files(request, digests.single, digests.all)
