"""What a row shows is the whole set: read back, it is the same set, with the same verdict."""

import csv
import io
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mayolab
from mayolab.params import parameter_set
from mayolab.report.estimates import Reports

# These depend on every length and on the round, and are quick.
ATTACKS = ["claw", "hash-collision", "seed-guessing", "kipnis-shamir"]
SHAPES = ("n,m,o,k,q", "q,v,m,l", "n,m,q")
LENGTHS = st.integers(8, 70)


def described(required, **optional):
    optional |= {"level": st.sampled_from([1, 3, 5]), "salt_bytes": LENGTHS}
    return st.fixed_dictionaries(required, optional=optional | {"name": st.just("Mine_1")})


SETS = st.one_of(
    described(
        {"n": st.integers(70, 90), "m": st.just(64), "o": st.integers(16, 20), "k": st.just(4)},
        q=st.sampled_from([16, 31, 256]),
        round=st.sampled_from(["1", "1n", "2", "3"]),
        digest_bytes=LENGTHS,
    ),
    described(
        {"n": st.integers(100, 120), "m": st.just(44), "q": st.sampled_from([16, 256])},
        round=st.sampled_from(["1", "2", "3"]),
        keys=st.sampled_from(["pkc", "pkc-skc"]),
        aes_rounds=st.just(4),
    ),
    described(
        {"q": st.just(127), "v": st.just(150), "m": st.just(60), "l": st.sampled_from([3, 10])}
    ),
).map(parameter_set)


def from_cell(heading, cell):
    """The set of a first column's cell: a name, the dimensions, and further options."""
    keys = next(shape for shape in SHAPES if shape in heading.replace(" ", "")).split(",")
    values, options = re.search(r"\(([\d, ]+)\)(.*)", cell).groups()
    pairs = [f"{key}={value}" for key, value in zip(keys, values.split(", "), strict=True)]
    return parameter_set(",".join([*pairs, *re.findall(r"\w+=[\w.-]+", options)]))


def latex_sets(latex):
    """The sets of every table that has a row a set."""
    for table in latex.split(r"\begin{table}"):
        flat = re.sub(r"\\(begin|end)\{tabular\}(\{@\{\}.@\{\}\})?|\\", "", table)
        heading, *cells = [line.split("&")[0] for line in flat.split("\n") if "&" in line] or [""]
        if "Parameter set" in heading:
            yield from (from_cell(heading, cell) for cell in cells)


def first_cells(text, form):
    """The first column of each table: its heading, and its cells."""
    if form == "markdown":
        for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
            heading, _, *cells = (line.split("|")[1] for line in table.splitlines())
            yield heading, [cell.strip().replace("\\", "") for cell in cells]
        return
    for above, rule, below in re.findall(r"((?:^.+\n)+?)^(-+)  [- ]+\n((?:.+\n)+)", text, re.M):
        heading, cells = ([x[: len(rule)].strip() for x in y.splitlines()] for y in (above, below))
        yield " ".join(heading), cells


def assert_same(found, params):
    assert found, "no row was read"
    unnamed = replace(params, own_name=None)
    expected = mayolab.estimate(params, only=ATTACKS).to_dict()["verdicts"]
    for each in {replace(each, own_name=None) for each in found}:
        assert each == unnamed
        assert mayolab.estimate(each, only=ATTACKS).to_dict()["verdicts"] == expected


@settings(max_examples=40)
@given(SETS)
def test_the_security_table_and_the_summary(params):
    table = mayolab.table("security", params, only=ATTACKS)
    summary = Reports([mayolab.estimate(params, only=ATTACKS)] * 2)
    for result in (table, summary):
        assert_same(list(latex_sets(result.render("latex"))), params)
        rows = [*csv.DictReader(io.StringIO(result.render("csv"))), *result.records()]
        assert_same([parameter_set(row["description"]) for row in rows], params)
    for form in ("text", "markdown"):
        heading, cells = next(first_cells(table.render(form), form))
        assert_same([from_cell(heading, " ".join(cells))], params)
        text = summary.render(form).partition("Summary")[2]
        defined = dict(re.findall(r"(Mine_1) is\s+(\S+)\.", text.replace("\\", "")))
        names = [name for _, cells in first_cells(text, form) for name in cells]
        assert_same([parameter_set(defined.get(name, name)) for name in names], params)


@settings(max_examples=25)
@given(SETS)
def test_the_parameters_table(params):
    table = mayolab.table("parameters", params)
    cells = dict(re.findall(r"^(\w+|security level)  +(\S+)$", repr(table), re.M))
    cells["level"] = cells.pop("security level")
    options = {k: v for k, v in cells.items() if v != "-" and not k.endswith("_seed_bytes")}
    completed = mayolab.design(params).params
    assert_same(
        [parameter_set(options), parameter_set(table.records()[0]["definition"])], completed
    )


@pytest.mark.parametrize("scheme", ["mayo", "uov", "qr-uov"])
def test_a_front_keeps_its_lengths_in_every_format(cli, scheme):
    only = [word for name in ATTACKS for word in ("--only", name)]
    line = ("search", "--scheme", scheme, "--level", 1, "--margin", 8, *only, "--format")
    sets = [parameter_set(row["description"]) for row in cli(*line, "json").json()]
    assert {params.digest_bytes for params in sets} == {34 if scheme == "mayo" else 0}
    assert list(latex_sets(cli(*line, "latex").out)) == sets
    for form in ("text", "markdown"):
        [(_, cells)] = first_cells(cli(*line, form).out, form)
        assert list(map(parameter_set, cells)) == sets


def test_a_sweep_and_a_profile_define_a_set_that_they_call_by_its_own_name(cli):
    description = "n=81,m=64,o=17,k=4,round=2,digest_bytes=34"
    for line in ("sensitivity --only claw", "profile --target fpga"):
        out = cli(*line.split(), f"{description},name=Mine").out
        assert f"Mine is {description}." in out
