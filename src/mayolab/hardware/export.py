"""The accelerator as a folder of Verilog, with a test bench that checks it against the C code."""

import hashlib
import re
from importlib.metadata import version
from importlib.resources import files
from string import Template

from mayolab.c_bridge.signer import c_signer
from mayolab.c_bridge.targets import resolve_target
from mayolab.hardware import protocol
from mayolab.hardware.configuration import Accelerator
from mayolab.hardware.protocol import WORD_BYTES, Status
from mayolab.hardware.simulator import cycle_limit
from mayolab.hardware.verilog import TOP_MODULE, verilog_file
from mayolab.params import ParameterSet

# Longer than a block of SHAKE256, and not a whole number of words.
_MESSAGE_BYTES = 141
_TEMPLATES = ("testbench.v", "README.md", "Makefile")


def rtl_files(design: Accelerator) -> dict[str, str]:
    """The name and the text of each file of the folder."""
    p = design.params
    verilog = verilog_file(design).read_text(encoding="ascii")
    exchanges = _known_answers(p)
    requests = [each for request, _, _ in exchanges for each in _hex_words(request)]
    # A ninth digit in front is `out_last`.
    responses = [
        line
        for _, data, status in exchanges
        for line in (*("0" + each for each in _hex_words(data)), f"1{status:08x}")
    ]
    fields = {
        # A name that the caller chose must not be able to end a comment.
        "name": re.sub(r"[^\w=,.-]", "_", p.name, flags=re.ASCII),
        "version": version("mayolab"),
        "top": TOP_MODULE,
        "lanes": design.lanes,
        "aes": "pipelined" if design.pipelined_aes else "iterative",
        "request_words": len(requests),
        "response_words": len(responses),
        "cycle_limit": cycle_limit(design, WORD_BYTES * len(requests)),
        "seed_bytes": p.seed_bytes,
        "salt_bytes": p.salt_bytes,
        "randomness": p.randomness_name,
        "public_key_bytes": p.sizes.public_key,
        "signature_bytes": p.sizes.signature,
    }
    folder = files("mayolab.hardware") / "data"
    return {
        f"{TOP_MODULE}.v": verilog,
        "requests.hex": "\n".join([*requests, ""]),
        "responses.hex": "\n".join([*responses, ""]),
        **{
            name: _Template((folder / f"{name}.in").read_text(encoding="utf-8")).substitute(fields)
            for name in _TEMPLATES
        },
    }


class _Template(Template):
    delimiter = "%%"  # Verilog and make have their own uses for $ and @.


def _known_answers(params: ParameterSet) -> list[tuple[bytes, bytes, int]]:
    """Requests, each with the data and the status of its response. The design has no part in them.

    The count of attempts is left out of the status, and the test bench does not compare it.
    """
    reference = c_signer(params, resolve_target("portable"))
    seed, randomness, message = (
        hashlib.shake_256(f"mayolab test bench {length} {label}".encode()).digest(length)
        for label, length in enumerate((params.seed_bytes, params.salt_bytes, _MESSAGE_BYTES))
    )
    public_key, secret_key = reference.keygen(seed)
    signature = reference.sign(secret_key, message, randomness)
    exchanges: list[tuple[bytes, bytes, int]] = [
        (protocol.keygen_request(seed), public_key, Status.OK),
        (protocol.sign_request(seed, message, randomness), signature, Status.OK),
    ]
    forged = bytes([signature[0] ^ 1]) + signature[1:]
    for text, claimed in ((message, signature), (message, forged), (b"", signature)):
        status = Status.OK if reference.verify(public_key, text, claimed) else Status.FAILED
        exchanges.append((protocol.verify_request(public_key, text, claimed), b"", status))
    return [*exchanges, (protocol.word(0), b"", Status.UNKNOWN_COMMAND)]


def _hex_words(data: bytes) -> list[str]:
    whole = protocol.padded(data)
    return [whole[at : at + WORD_BYTES][::-1].hex() for at in range(0, len(whole), WORD_BYTES)]
