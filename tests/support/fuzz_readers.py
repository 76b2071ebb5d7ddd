"""Seeds and oracles for fuzzing the readers of vectors and keys.

The quick suite feeds the oracles from Hypothesis. For a long, coverage-guided run, install Atheris:

    PYTHONPATH=tests python -m support.fuzz_readers vectors|keys SECONDS
"""

import base64
import json
import re
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["mayolab", "pyasn1"]):
        import mayolab.kat.dimensions
        import mayolab.kat.keys.operations
        import mayolab.kat.trace

import mayolab
from mayolab import InputError, kat
from mayolab.kat.check import open_vectors
from mayolab.kat.keys.encodings import ENCODINGS, encode_keys
from mayolab.kat.keys.reading import read_public_key, read_secret_key
from mayolab.kat.records import answer

_TOYS = ("n=21,m=14,o=5,k=3", "n=19,m=7,q=256,keys=pkc-skc")
_SAMPLES = Path(__file__).parents[1] / "keys" / "samples"


@cache
def signer_for(params):
    """Only sets that the seeds have, so that no input waits for a compiler."""
    if params not in map(mayolab.parameter_set, (*_TOYS, "MAYO1")):
        raise InputError("this set is not built while fuzzing")
    return mayolab.signer(params, "portable")


@cache
def _records():
    signers = [signer_for(mayolab.parameter_set(toy)) for toy in _TOYS]
    return {s.params: [answer(s, request) for request in kat.nist_requests(2)] for s in signers}


@cache
def vector_seeds():
    """Files that pass, and files in which the second record has another's signature."""
    seeds = []
    for params, records in _records().items():
        for is_forged in (False, True):
            signatures = [params.detach(records[0 if is_forged else i].sm)[1] for i in range(2)]
            rows = [
                {"sk": r.sk.hex(), "pk": r.pk.hex(), "msg": r.msg.hex(), "sig": signature.hex()}
                for r, signature in zip(records, signatures, strict=True)
            ]
            nist = "\n".join(record.text() for record in records)
            if is_forged:
                forged = params.attach(records[1].msg, signatures[1])
                nist = nist.replace(records[1].sm.hex().upper(), forged.hex().upper())
            groups = [
                {"key": {"pk": row["pk"]}, "tests": [{"tcId": 1, "result": "valid"} | row]}
                for row in rows
            ]
            lines = "".join(f"{name} = {value}\n" for row in rows for name, value in row.items())
            seeds += [f"# {params.name}\n\n{nist}", nist, lines]
            seeds += [json.dumps(rows, indent=1), json.dumps({"testGroups": groups})]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "edge.json"
        kat.write_edge_vectors(kat.edge_vectors(signer_for(params)), path)
        edge = json.loads(path.read_text())
    seeds.append(json.dumps(edge | {"cases": [edge["cases"][i] for i in (0, 1, -1)]}))
    return [seed.encode() for seed in seeds]


def try_vectors(path, data):
    """A file may be refused or fail. It may pass only if all that it claims is genuine."""
    path.write_bytes(data)
    for params in (None, *_TOYS):
        try:
            result = kat.check_file(path, signer_for, params)
        except InputError as error:
            assert "\n" not in str(error)
            continue
        if not result.passed or result.kind == "edge":
            continue
        assert result.records >= len(re.findall(rb"(?m)^(?:sig|sm) = ", data))
        with open_vectors(path) as file:
            for vector in filter(lambda each: each.valid, file.vectors):
                assert any(_is_part_of(vector, r, p) for p, rs in _records().items() for r in rs)


def _is_part_of(vector, record, params):
    genuine = vars(record) | {"sig": params.detach(record.sm)[1]}
    fields = ("pk", "sk", "msg", "sig", "sm", "mlen", "smlen")
    return all(getattr(vector, name) in (None, genuine[name]) for name in fields)


@cache
def key_seeds():
    signer = signer_for(mayolab.parameter_set("MAYO1"))
    keys = signer.keygen(bytes(range(24)))
    ours = [key for encoding in ENCODINGS for key in encode_keys(signer.params, *keys, encoding)]
    paths = [*_SAMPLES.glob("*mayo1/p*"), *_SAMPLES.glob("*/private.der")]
    return [*ours, *(path.read_bytes() for path in sorted(set(paths)))]


def try_key(path, data):
    """A file may be refused. Otherwise the key has its set's length, and stands in the file."""
    path.write_bytes(data)
    for params in (None, mayolab.parameter_set("MAYO1")):
        for size, read in (
            ("public_key", read_public_key),
            ("secret_key", lambda *arguments: read_secret_key(*arguments, signer_for)),
        ):
            try:
                key = read(path, params)
            except InputError as error:
                assert "\n" not in str(error)
                continue
            assert all(len(key.data) == getattr(each.sizes, size) for each in key.sets)
            assert any(key.data in reading for reading in _readings(data))


def _readings(data):
    yield data
    text = data.replace(b"\0", b"").decode("ascii", "ignore")
    with suppress(ValueError):
        yield bytes.fromhex(re.sub(r"0[xX]|[^0-9A-Fa-f]", "", text))
    for block in text.split("KEY-----"):
        with suppress(ValueError):
            yield base64.b64decode(block.partition("-----")[0])


if __name__ == "__main__":
    seeds, oracle = {"vectors": (vector_seeds, try_vectors), "keys": (key_seeds, try_key)}[
        sys.argv[1]
    ]
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as scratch:
        for number, seed in enumerate(seeds()):
            Path(corpus, str(number)).write_bytes(seed)
        options = [f"-max_total_time={sys.argv[2]}", "-timeout=60", "-print_final_stats=1"]
        atheris.Setup([sys.argv[0], corpus, *options], lambda d: oracle(Path(scratch, "input"), d))
        atheris.Fuzz()
