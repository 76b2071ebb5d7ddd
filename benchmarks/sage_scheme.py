"""Compare the Sage back end with MAYO-sage: keygen + sign + verify, from compact keys.

    python benchmarks/sage_scheme.py FOLDER [--set MAYO1] [--runs 5]

FOLDER holds MAYO-sage's preparsed `sagelib` package, which must import in this Python. The two
take turns on NIST's first records and must give the same bytes. Exits with 1 if mayolab is not at
least twice as fast.
"""

import argparse
import statistics
import sys
import time
from importlib import import_module

import mayolab
from mayolab.kat.records import answer, nist_requests
from mayolab.report.result import Column, Table

LEAST_SPEEDUP = 2


def ours(signer, request):
    record = answer(signer, request)
    return record.pk, record.sm, signer.open(record.pk, record.sm) == request.msg


def theirs(peer, request):
    peer.set_drbg_seed(request.seed)
    secret_key, public_key = peer.compact_key_gen()
    signed = peer.sign(request.msg, peer.expand_sk(secret_key))
    valid = peer.verify(signed[: -len(request.msg)], request.msg, peer.expand_pk(public_key))
    return public_key, signed, valid


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder")
    parser.add_argument("--set", default="MAYO1", choices=["MAYO1", "MAYO2", "MAYO3", "MAYO5"])
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()

    signer = mayolab.signer(options.set, "sage")
    sys.path.append(options.folder)
    peer = getattr(import_module("sagelib.mayo"), options.set.capitalize())
    our_times, their_times = [], []
    for request in nist_requests(options.runs):
        our_time, our_result = timed(ours, signer, request)
        their_time, their_result = timed(theirs, peer, request)
        if our_result != their_result or not our_result[2]:
            sys.exit(f"the two disagree on record {request.count}")
        our_times.append(our_time)
        their_times.append(their_time)

    row = {"ours": statistics.median(our_times), "theirs": statistics.median(their_times)}
    row["speedup"] = row["theirs"] / row["ours"]
    columns = [
        Column("ours", "mayolab (s)", ".3f"),
        Column("theirs", "MAYO-sage (s)", ".3f"),
        Column("speedup", "Speed-up", ".1f"),
    ]
    title = f"{signer.params.name}: median CPU time of {options.runs} runs, same bytes in each"
    print(Table(columns, [row], title).render("text"), end="")
    return 0 if row["speedup"] >= LEAST_SPEEDUP else 1


if __name__ == "__main__":
    sys.exit(main())
