"""What `estimate` and `sets` print, and what `mayolab.estimate` returns."""

import csv
import io
import json
import re
import subprocess
import sys

import pytest

import mayolab
from mayolab.params import named_sets

ATTACK_NAMES = {
    *("kipnis-shamir", "reconciliation", "intersection", "direct", "claw", "hash-collision"),
    *("seed-guessing", "rectangular-minrank", "wedge", "truncated-ring", "schur-macaulay"),
    *("geometric", "just-guess", "polynomial-xl"),
}
HOSTILE = [
    "=1+1",
    "@sum(A1)",
    "a|b *c* [d](e) <i>f</i>",
    r"\input{x} 50% $_^&#~}",
    "red\x1b[31m\nline",
    "lone\ud800",
]


def words(text):
    return " ".join(text.split())


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def hostile_file(tmp_path):
    path = tmp_path / "labels.json"
    path.write_text(json.dumps([{"label": label, "n": 12, "m": 4} for label in HOSTILE]))
    return path


def test_json_has_the_promised_fields(cli):
    [found] = cli("estimate", "mayo_2", "--format", "json").json()
    identity = {"name": "MAYO2-r2", "scheme": "mayo", "round": 2, "n": 81, "m": 64, "o": 17, "k": 4}
    assert found.items() >= (identity | {"q": 16}).items()
    assert (
        found["sizes"].items() >= {"public_key": 4912, "secret_key": 24, "signature": 186}.items()
    )
    assert found["security"]["specification"] == pytest.approx(141.05, abs=0.005)
    assert found["security"]["best_known"] == pytest.approx(111.43, abs=0.005)
    attacks = {each["attack"]: each for each in found["attacks"]}
    assert attacks.keys() >= ATTACK_NAMES
    priced, excused = attacks["reconciliation"], attacks["rectangular-minrank"]
    assert priced["log2_gates"] == pytest.approx(167.25, abs=0.005)
    assert priced["log2_gates"] != round(priced["log2_gates"], 6)
    assert priced["log2_memory_bits"] == pytest.approx(47.1, abs=0.05)
    assert priced["settings"] == {"degree": 14, "guesses": 15}
    assert (priced["evidence"], priced["not_applicable"]) == ("specification", None)
    assert (excused["log2_gates"], excused["log2_memory_bits"]) == (None, None)
    assert "n - o < m" in excused["not_applicable"]


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_people_get_the_verdict_and_its_caveats(cli, output_format):
    outcome = cli("estimate", "MAYO2", "--format", output_format)
    assert (outcome.status, outcome.err) == (0, "")
    for phrase in (
        *("MAYO2-r2", "later round, MAYO2-r3", "Public key 4,912 B", "-31.6 bits on level 1"),
        *("UNDER level 1", "Cost model specification", "not modelled", *ATTACK_NAMES),
    ):
        assert phrase in words(outcome.out)


def test_a_narrow_miss_does_not_read_as_zero(cli):
    out = cli("estimate", "UOV-Ip-r3", "--only", "polynomial-xl", "--gates-per-operation", 1085).out
    assert "2^143.0 gates" in out and "UNDER level 1" in out
    assert re.search(r"-0\.0+[1-9] bits on level 1", out)


def test_lengths_that_were_not_given_are_shown(cli):
    assert "Salt and seed 24 B, digest 32 B." in cli("estimate", "24,20,4,5").out


def test_the_specification_s_attacks_alone_claim_no_more(cli):
    [found] = cli("estimate", "MAYO2", "--attacks", "spec", "--format", "json").json()
    assert {each["evidence"] for each in found["attacks"]} == {"specification"}
    assert found["security"]["best_known"] is None
    assert "are left out" in cli("estimate", "MAYO2", "--attacks", "spec").out


@pytest.mark.parametrize("uov", ["UOV-Ip", "112,44,256"])
def test_the_specification_s_verdict_does_not_hide_a_best_cost_under_the_level(cli, uov):
    out = words(cli("estimate", uov, "MAYO1", "--attacks", "spec").out)
    assert out.count("direct's best cost is 2^136.0 gates, which is under it") == 1
    assert out.count("level 1 (UNDER by best costs)") == 1


def test_another_level_moves_the_verdict(cli):
    [found] = cli("estimate", "MAYO2", "--level", 3, "--format", "json").json()
    assert found["verdicts"]["best_known"]["margin"] == pytest.approx(111.43 - 207, abs=0.005)


def test_the_proof_s_losses_on_request(cli):
    out = cli("estimate", "MAYO1", "--attacks", "spec", "--signatures", "2^10").out
    assert "loses a factor 1.364. It adds 2^-118.0 (salt), 2^-126.4 (seed)" in words(out)


def test_csv_has_the_figures_of_json(cli):
    arguments = ("estimate", "MAYO2", "60,24,256", "--format")
    rows = csv_rows(cli(*arguments, "csv").out)
    for row, found in zip(rows, cli(*arguments, "json").json(), strict=True):
        assert (row["name"], int(row["signature"])) == (found["name"], found["sizes"]["signature"])
        for each in found["attacks"]:
            assert row[each["attack"]] == str(each["log2_gates"] or "")


@pytest.mark.parametrize("output_format", ["json", "csv"])
def test_the_output_reads_back_as_input(cli, tmp_path, output_format):
    sets = ("MAYO2-r1n", "UOV-Ip-pkc-aes4-r3", "n=24,m=20,o=4,k=5,salt_bytes=9", "n=9,m=4,keys=pkc")
    options = ("--attacks", "spec", "--format", output_format)
    path = tmp_path / f"saved.{output_format}"
    path.write_text(cli("estimate", *sets, *options).out)
    again = cli("estimate", "--from", path, *options)
    assert (again.status, again.out) == (0, path.read_text())


def test_a_bad_row_is_reported_and_the_others_are_printed(cli, tmp_path):
    path = tmp_path / "sets.csv"
    path.write_text("name,n,m,o,k\nfirst,24,20,4,5\nbad,24,20,3,5\nlast,28,24,5,5\n")
    outcome = cli("estimate", "--from", path, "--format", "json")
    assert outcome.status == 2
    assert [found["label"] for found in outcome.json()] == ["first", "last"]
    assert outcome.err == f"mayolab: {path}, line 3: the rule ko >= m is broken: ko = 15, m = 20\n"


def test_labels_stay_text(cli, hostile_file):
    def printed(output_format):
        outcome = cli("estimate", "--from", hostile_file, "--format", output_format)
        assert outcome.status == 0
        assert outcome.out.replace("\n", "").isprintable()
        return outcome.out

    assert "red [31m line" in printed("text")
    assert [found["label"] for found in json.loads(printed("json"))][:4] == HOSTILE[:4]
    assert [row["label"] for row in csv_rows(printed("csv"))][:2] == ["'=1+1", "'@sum(A1)"]
    assert r"a\|b \*c\* \[d\](e) \<i\>f\</i\>" in printed("markdown")
    assert "<i>" not in printed("markdown")
    assert r"\textbackslash{}input\{x\} 50\%" in printed("latex")
    assert r"\input" not in printed("latex")


def test_the_python_report(cli):
    report = mayolab.estimate("MAYO2")
    assert f"{report!r}\n" == cli("estimate", "MAYO2").out
    assert [report.to_dict()] == cli("estimate", "MAYO2", "--format", "json").json()
    frame = report.to_frame().set_index("attack")
    assert frame.loc["wedge", "log2_gates"] == pytest.approx(112.59, abs=0.005)
    assert set(frame.index) >= ATTACK_NAMES
    assert "<table>" in report._repr_html_() and "n - o &lt; m" in report._repr_html_()
    with pytest.raises(mayolab.InputError, match="did you mean wedge"):
        report["wedg"]


def test_sets_lists_every_name(cli):
    assert [row["name"] for row in cli("sets", "--format", "json").json()] == list(named_sets())
    assert [row["name"] for row in csv_rows(cli("sets", "--format", "csv").out)] == [*named_sets()]
    assert "MAYO1-r2 1 86 78 8 10 16 1,420 24 454" in words(cli("sets").out)
    assert "| MAYO1-r2 | 1 | 86 |" in words(cli("sets", "--format", "markdown").out)


@pytest.mark.parametrize("line", ["estimate MAYO2 --polynomial", "table mayo-r2-security", "sets"])
def test_nothing_heavy_is_imported(line, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "mayolab", *line.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {row.rpartition("|")[2].strip().split(".")[0] for row in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"sage", "numpy", "pandas", "matplotlib", "scipy", "dask"}
