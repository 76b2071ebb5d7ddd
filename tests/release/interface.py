"""Describe mayolab's public interface, so that today's can be held against a release's.

With a release's source first on PYTHONPATH, `python tests/release/interface.py` prints its record.
"""

import csv
import inspect
import io
import json
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from importlib import import_module

import click

import mayolab
from mayolab.cli import main

SUBPACKAGES = "params estimators search kat hardware reproduce experiments scheme attacks"
PACKAGES = ["mayolab", *(f"mayolab.{name}" for name in SUBPACKAGES.split())]
TOY = "n=10,m=6,o=3,k=2"  # With ko = m, the edge vectors soon find their retries.
# Release 0.1.0 took these through **options.
SEARCH_OPTIONS = {
    **{"bits": None, "scheme": "mayo", "round": "2", "q": None, "rules": "current", "margin": 0},
    **{"evidence": "conjectural", "max_public_key": None, "max_signature": None, "max_m": None},
    **{"max_restart": None, "any_n": False, "signable": False, "extra_attacks": ()},
}

# Expressions for what the public calls return, evaluated in an empty folder.
OBJECTS = [
    "mayolab.parameter_set('MAYO1')",
    "mayolab.parameter_set('UOV-Ip')",
    "mayolab.parameter_set('MAYO1').sizes",
    "mayolab.estimate(TOY)",
    "mayolab.estimate(TOY).to_dict()",
    "mayolab.estimate(TOY).to_frame()",
    "dict(mayolab.estimate(TOY).security)",
    "mayolab.estimate(TOY)['direct']",
    "mayolab.table('uov-sizes')",
    "mayolab.table('uov-sizes').to_frame()",
    "mayolab.profile('MAYO1', targets='fpga')",
    "mayolab.profile('MAYO1', targets='fpga', by_kernel=True).to_frame()",
    "mayolab.bench(TOY, backends='portable', seconds=0.001)",
    "mayolab.bench(TOY, backends='portable', seconds=0.001).to_frame()",
    "mayolab.signer(TOY, 'portable')",
    "mayolab.signer(TOY, 'sage')",
    "params.proof_loss('MAYO1', 2**10, 2**64)",
    "dict.fromkeys(params.named_sets())",
    "dict.fromkeys(estimators.ATTACKS)",
    "estimators.ATTACKS['wedge']",
    "estimators.CostModel()",
    "estimators.xl(8, 10, 16)",
    "estimators.Strategy(estimators.Work())",
    "estimators.Work()",
    "estimators.Elimination(4, 4, 2.8)",
    "optimiser_of_an_attack()",
    "search.search(bits=30, max_m=16)",
    "search.sensitivity(TOY, 'n', [10, 11])",
    "kat.Drbg(bytes(48))",
    "next(kat.nist_requests())",
    "kat.published_digests()['MAYO1-r2']",
    "kat.Mismatch(0, 'sm')",
    "kat.edge_vectors(mayolab.signer(TOY, 'portable'), retry_budget=0)",
    "kat.edge_vectors(mayolab.signer(TOY, 'portable'), retry_budget=0).cases[0]",
    "checked_responses()",
    "hardware.fpga_costs('MAYO1')[0]",
    "hardware.compare_with_papers()[0]",
    "reproduce.reproduce('out', only='tables/uov-sizes', jobs=1)",
    "xl_experiment()",
    "xl_experiment().trials[0]",
    "xl_experiment().to_frame()",
    "xl_experiment().summary()",
    "scheme.random_key(scheme.finite_field(16), 6, 4, 2)[0]",
    "scheme.Trapdoor.from_oil_space(*scheme.random_key(scheme.finite_field(16), 6, 4, 2))",
    "scheme.whipping_of(TOY)",
    "attacks.Budget()",
    "attacks.run_attack('claw', TOY)",
    "{name: dict.fromkeys(sets) for name, sets in attacks.toy_sets().items()}",
]

# Command lines whose JSON and CSV fields are recorded. The last of a sequence is the one recorded.
_RSP = f"kat generate {TOY} --backend portable --count 2 --jobs 1 -o toy.rsp"
COMMAND_LINES = [
    "sets",
    f"estimate {TOY},level=1 --signatures 2^10 --polynomial",
    "estimate n=20,m=8,q=256,level=1 --attacks spec",
    "table",
    "table uov-sizes",
    "search --bits 30 --max-m 16 --cost fpga",
    f"sensitivity {TOY} --values 10,11",
    _RSP,
    f"kat generate {TOY} --backend portable --retry-budget 0 -o edge.json",
    f"{_RSP} && kat check toy.rsp --backend portable --jobs 1",
    f"{_RSP} && kat check toy.rsp --backend portable --jobs 1 --set {TOY},salt_bytes=25",
    f"{_RSP} && kat check toy.rsp --backend portable --trace 0",
    "kat check --digests --set MAYO2 --backend portable --count 1",
    f"export {TOY} -o c && make c && kat check --library c/libsign.so --set {TOY} --count 1 "
    "--backend portable",
    f"export {TOY} -o c && make c && bench {TOY} --backend portable --seconds 0.001 "
    "--operation sign --by-kernel --against c/libsign.so",
    "profile MAYO1 --target fpga --by-kernel",
    f"profile {TOY} --target m4-small --operation verify",
    "attack --list",
    f"attack claw {TOY}",
    "experiment xl-degree 4,6 --trials 2 --jobs 1",
    "reproduce -o out --only tables/uov-sizes --jobs 1",
]
# These have keys that depend on the machine, or on which strategy is cheapest.
_FREE_FORM = ("versions", "settings", "quantum_settings", "data_files", "variable_files")


def optimiser_of_an_attack():
    from mayolab.estimators import Attack

    seen = []
    attack = Attack(name="spy", strategies=lambda _, optimiser: seen.append(optimiser) or ())
    mayolab.estimate(TOY, attacks="spec", extra_attacks=[attack])
    return seen[0]


def checked_responses():
    from mayolab import kat

    kat.write_responses(mayolab.signer(TOY, "portable"), "toy.rsp", kat.nist_requests(1))
    return kat.check_file("toy.rsp", lambda params: mayolab.signer(params, "portable"), TOY)


def xl_experiment():
    from mayolab.experiments import run_experiment

    return run_experiment("xl-degree", [(4, 6)], trials=2, jobs=1)


def evaluate(expression):
    code = compile(expression, "<sample>", "eval")
    used = {name for name in SUBPACKAGES.split() if name in code.co_names}
    return eval(code, globals() | {name: import_module(f"mayolab.{name}") for name in used})


def _is_literal(value):
    if isinstance(value, tuple):
        return all(map(_is_literal, value))
    return value is None or isinstance(value, str | bytes | int | float)


def arguments(value):
    """The parameters of a call as `name`, `name=default`, `*name` and `*`; None for other values.

    A default that is no literal is written `...`.
    """
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return None
    written = []
    for each in inspect.signature(value).parameters.values():
        if each.kind is each.VAR_KEYWORD:
            assert value.__name__ == "search", f"{value} hides its arguments"
            written += [f"{name}={default!r}" for name, default in SEARCH_OPTIONS.items()]
            continue
        if each.kind is each.KEYWORD_ONLY and not any(word[0] == "*" for word in written):
            written.append("*")
        if each.kind is each.VAR_POSITIONAL:
            written.append("*" + each.name)
        elif each.default is each.empty:
            written.append(each.name)
        else:
            default = repr(each.default) if _is_literal(each.default) else "..."
            written.append(f"{each.name}={default}")
    return written


def package_names(package):
    module = import_module(package)
    return {name: arguments(getattr(module, name)) for name in module.__all__}


def members(value):
    """An object's attributes and methods, a DataFrame's columns, or a dictionary's fields."""
    if isinstance(value, dict):
        return dict.fromkeys(json_fields(value))
    if type(value).__name__ == "DataFrame":
        return dict.fromkeys([*value.columns, *(f"attrs.{key}" for key in value.attrs)])
    found = {}
    for name in dir(value):
        if not name.startswith("_") or name in ("__call__", "__getitem__"):
            member = getattr(value, name)
            # Sage's matrices and polynomials are callable, but are values here.
            is_call = callable(member) and not type(member).__module__.startswith("sage.")
            found[name] = arguments(member) if is_call else None
    return found


def json_fields(value, path=""):
    """Every path in a JSON value, and again with its type where it is not null."""
    found = {path} - {""}
    if isinstance(value, dict):
        for key, item in value.items():
            inner = f"{path}.{key}".lstrip(".")
            found.update([inner] if key in _FREE_FORM else json_fields(item, inner))
    elif isinstance(value, list | tuple):
        for item in value:
            found.update(json_fields(item, path + "[]"))
    elif value is not None:
        found.add(f"{path}:{'number' if type(value) in (int, float) else type(value).__name__}")
    return sorted(found)


def output_fields(command_line):
    found = {}
    *before, last = (part.split() for part in command_line.split(" && "))
    for words in before:
        if words[0] == "make":
            subprocess.run(["make", "-sC", words[1], "libsign.so"], check=True)
        else:
            _printed(words)
    found["json"] = json_fields(json.loads(_printed([*last, "--format", "json"])))
    found["csv"] = next(csv.reader(io.StringIO(_printed([*last, "--format", "csv"]))))
    return found


def _printed(words):
    with redirect_stdout(io.StringIO()) as out:
        # Not `run`, which would turn a missing extra into an exit status.
        main._mayolab.main(words, "mayolab", standalone_mode=False)
    return out.getvalue()


def commands(command=main._mayolab, path=()):
    """Each command, by the words that call it."""
    if not isinstance(command, click.Group):
        return {" ".join(path): command}
    found = {}
    for name in command.list_commands(None):
        found |= commands(command.get_command(None, name), (*path, name))
    return found


def flags(command):
    """Each spelling of each option, and each argument by its position."""
    found = {}
    positions = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        facts = {
            "values": 0 if getattr(each, "is_flag", False) else each.nargs,
            "repeats": each.multiple,
            "required": each.required,
            "default": each.default if _is_literal(each.default) else None,
            "choices": list(getattr(each.type, "choices", ())),
        }
        for name in [f"argument {positions.index(each)}"] if each in positions else each.opts:
            found[name] = {key: fact for key, fact in facts.items() if fact or key == "values"}
    return json.loads(json.dumps(found))


def _in_empty_folder(function, argument):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return function(argument)


def _print_record():
    record = {
        "names": {package: package_names(package) for package in PACKAGES},
        "objects": {each: members(_in_empty_folder(evaluate, each)) for each in OBJECTS},
        "flags": {name: flags(command) for name, command in commands().items()},
        "fields": {each: _in_empty_folder(output_fields, each) for each in COMMAND_LINES},
    }
    sections = (
        f'"{section}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        for section, entries in record.items()
    )
    sys.stdout.write("{\n" + "\n},\n".join(sections) + "\n}\n}\n")


if __name__ == "__main__":
    _print_record()
