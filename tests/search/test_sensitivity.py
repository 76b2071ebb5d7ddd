"""`mayolab sensitivity` and `mayolab.search.sensitivity`."""

import pytest

import mayolab
from mayolab.report.sweeps import sweep_figure
from mayolab.search import sensitivity
from mayolab.search.sweep import sweep

SHAPE = {"n": 40, "m": 30, "o": 9, "k": 4}
SET = "40,30,9,4"


@pytest.mark.parametrize(("dimension", "value"), [("n", 43), ("m", 33), ("o", 12), ("k", 6)])
def test_a_row_is_the_estimate_of_the_moved_set(dimension, value):
    frame = sensitivity(SET, dimension, [value, SHAPE[dimension]], model="omega=2.5")
    assert frame[dimension].tolist() == [SHAPE[dimension], value]
    report = mayolab.estimate(SHAPE | {dimension: value}, model="omega=2.5")
    row = frame.iloc[1].dropna()
    assert {each.attack: row.get(each.attack) for each in report.attacks} == {
        each.attack: each.log2_gates for each in report.attacks
    }


def test_a_moved_set_loses_its_name_and_polynomial_and_keeps_its_level():
    frame = sensitivity("MAYO2", "m", [62, 64], attacks="spec")
    assert frame["name"].tolist() == ["n=81,m=62,o=17,k=4,round=2,level=1", "MAYO2-r2"]


def test_uovs_oil_follows_m():
    assert sensitivity("UOV-Ip", "m", [43, 45], attacks="spec")["o"].tolist() == [43, 45]


def test_the_table_shows_every_attack_and_why_a_value_is_missing(cli):
    text = cli("sensitivity", "MAYO2", "--vary", "o", "--values", "15..18").out
    rows = {line.split()[0]: line.split()[1:] for line in text.splitlines() if line}
    assert rows["wedge"] == ["113.2", "112.6", "106.9"]
    assert rows["rectangular-minrank"] == ["-", "-", "189.2"]
    assert rows["cheapest"] == ["112.0", "111.4", "106.9"]
    assert "o = 15: the rule ko >= m is broken" in text


def test_a_long_range_is_split_and_loses_no_value(cli):
    text = cli("sensitivity", SET, "--attacks", "spec").out
    headings = [line.split()[1:] for line in text.splitlines() if line.startswith("n  ")]
    assert headings == [list(map(str, range(32, 42))), list(map(str, range(42, 49)))]
    assert text.count("Cost model") == 1


@pytest.mark.parametrize("values", ["40..44:2", "40,42,44", "44, 40, 42, 40", "40-44:2"])
def test_ways_to_give_values(values, cli):
    rows = cli("sensitivity", SET, "--values", values, "--attacks", "spec", "--format", "json")
    assert [row["n"] for row in rows.json()] == [40, 42, 44]


@pytest.mark.parametrize("quantum", [False, True])
def test_the_plot_has_a_line_for_each_attack_that_applies(quantum):
    swept = sweep(SET, "n", [39, 40], quantum=quantum)
    [axes] = sweep_figure(swept).axes
    lines = {line.get_label(): line for line in axes.lines}
    ranked = swept.evaluations[40].ranked()
    assert lines.keys() == {each.attack for each in ranked} | {"the set itself"}
    for each in ranked:
        cost = each.log2_quantum_gates if quantum else each.log2_gates_best
        assert lines[each.attack].get_xydata()[-1].tolist() == [40, cost]


def test_the_plot_is_written(cli, tmp_path):
    assert cli("sensitivity", SET, "--vary", "k", "--plot", tmp_path / "k.png").status == 0
    assert (tmp_path / "k.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("UOV-Ip", "--vary", "k"), "vary n or m"),
        ((SET, "--vary", "q"), "unknown dimension"),
        ((SET, "--values", "9..3"), "--values takes"),
        ((SET, "--values", "1..999999999"), "1 to 256 values"),
        ((SET, "--values", "3"), "no value of n gives a valid set"),
        ((SET, "--depth-limit", "2^40"), "only quantum costs"),
    ],
)
def test_bad_options_are_refused(options, cause, refusal):
    assert cause in refusal("sensitivity", *options)
