"""A fault planted in each kind of check fails the run; a missing tool skips, and says so."""

from copy import deepcopy
from dataclasses import replace

import pytest

from mayolab import _errors
from mayolab._errors import MissingDependencyError
from mayolab.attacks import predictions, runner
from mayolab.experiments import Results
from mayolab.experiments.journal import Trial
from mayolab.hardware import costs
from mayolab.kat import records
from mayolab.reproduce import digests, forgeries
from mayolab.reproduce.trials import judge
from mayolab.tables import security


def assert_fails(outcome, folder, words):
    assert (outcome.status, outcome.manifest["passed"]) == (1, False)
    assert outcome.out.startswith("FAIL")
    assert words in " ".join(outcome.out.split())
    page = (folder / "report.html").read_text()
    assert '<p class="fail">' in page
    assert words in page


def test_a_planted_published_value(run, folder, monkeypatch):
    tables = deepcopy(dict(security.published_tables()))
    tables["mayo-r2-security"]["MAYO1-r2"]["claw"][0] += 1
    monkeypatch.setattr(security, "published_tables", lambda: tables)
    outcome = run("tables/mayo-r2-security", "tables/uov-sizes")
    assert_fails(outcome, folder, "MAYO1-r2, claw: computed 169.19, published 170")
    assert "1 unexplained difference " in outcome.out


def test_a_planted_fault_in_the_kat_records(run, folder, monkeypatch):
    monkeypatch.setattr(digests, "_SAMPLE", ["MAYO1-r2"])
    assert run("kat/mayo-sage").manifest["steps"][0]["compared"] == 1
    text = records.Record.text
    monkeypatch.setattr(records.Record, "text", lambda record: text(record).replace("A", "B"))
    assert_fails(run("kat/mayo-sage"), folder, "MAYO1-r2 on sage, digest")


def test_a_planted_fault_in_the_fpga_model(run, folder, monkeypatch):
    monkeypatch.setattr(costs.FpgaCost, "cycles", property(lambda c: 1.2 * sum(c.steps.values())))
    assert_fails(run("fpga/mayo-against-paper"), folder, "MAYO1-r1, iterative-aes, sign: modelled")


def test_a_forgery_that_a_verifier_rejects(run, folder, monkeypatch):
    wedge_only = {"wedge": forgeries.toy_sets()["wedge"]}
    monkeypatch.setattr(forgeries, "toy_sets", lambda: wedge_only)
    assert run("attacks/mayo-tiny").status == 0
    assert "seconds" not in (folder / "attacks/mayo-tiny.csv").read_text()
    monkeypatch.setattr(runner, "_verdicts", lambda *_: {"sage": True, "c": False})
    assert_fails(run("attacks/mayo-tiny"), folder, "the forgery was rejected by c")


def test_a_planted_fault_in_a_prediction(run, folder, monkeypatch):
    assert run("experiments/wedge-kernel").status == 0
    series = predictions.kernel_dimension
    monkeypatch.setattr(predictions, "kernel_dimension", lambda *shape: series(*shape) + 1)
    assert_fails(run("experiments/wedge-kernel"), folder, "mean 43, predicted 44")


@pytest.mark.parametrize(
    ("experiment", "size", "predicted", "values", "finding"),
    [
        ("xl-degree", "N=4,M=6,q=16", 4, [4, 4, 4], None),
        ("xl-degree", "N=4,M=6,q=16", 4, [4, 4, 5], "generic rank"),
        ("xl-degree", "N=4,M=6,q=16", 4, [4, 5], "unexplained"),
        ("xl-degree", "N=4,M=6,q=16", 4, [4, 4, 3], "unexplained"),
        ("xl-degree", "N=4,M=6,q=16", 4, [3, 3, 3], "unexplained"),
        ("xl-degree", "N=4,M=5,q=16", 6, [5, 5, 5], "one equation more"),
        ("xl-degree", "N=4,M=5,q=16", 6, [4, 4, 4], "unexplained"),
        ("kipnis-shamir", "n=17,m=8", 16, [16] * 20, None),
        ("kipnis-shamir", "n=17,m=8", 16, [26] * 20, "Chance"),
        ("kipnis-shamir", "n=17,m=8", 16, [32] * 20, "unexplained"),
        ("kipnis-shamir", "n=17,m=8", 16, [6] * 20, "unexplained"),
        ("kipnis-shamir", "n=16,m=8", 1, [1, 2] * 50, "With n = 2o"),
        ("kipnis-shamir", "n=16,m=8", 1, [2, 3] * 50, "unexplained"),
        ("claw", "n=15,m=6", 1500, [100] * 20, "up to a scalar"),
        ("claw", "n=15,m=6", 1500, [10] * 20, "unexplained"),
        ("claw", "n=10,m=6,o=3,k=2", 1500, [100] * 20, "unexplained"),
    ],
)
def test_a_cause_explains_only_what_it_predicts(experiment, size, predicted, values, finding):
    quantity = "degree" if experiment == "xl-degree" else "trials"
    trials = tuple(
        Trial(size, number, 0, 1, "done", {quantity: value}, {quantity: predicted})
        for number, value in enumerate(values)
    )
    checks = judge(Results(experiment, 0, trials), quantity)
    assert len(checks.unexplained) == (finding == "unexplained")
    assert [finding in line for line in checks.explained] == [True] * (
        finding not in (None, "unexplained")
    )
    cut_short = (*trials, replace(trials[0], status="out-of-budget", measured={}))
    assert "ran out of budget" in judge(Results(experiment, 0, cut_short), quantity).unexplained[0]


def test_without_a_compiler_its_steps_are_skipped_and_named(run, folder, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    outcome = run("tables/uov-sizes", "kat/uov-native", "timings")
    assert outcome.status == 0
    skipped = outcome.manifest["skipped"]
    assert [entry["step"] for entry in skipped] == ["kat/uov-native", "timings/native"]
    for text in (outcome.out, (folder / "report.html").read_text()):
        assert "2 steps skipped" in text
        assert "Skipped kat/uov-native, timings/native: the C back ends need a C compiler" in text


def test_without_an_extra_its_steps_are_skipped_and_named(run, monkeypatch):
    monkeypatch.setattr(_errors, "find_spec", lambda _name: None)
    skipped = run("tables/uov-sizes", "arm/m4", "experiments/xl-degree").manifest["skipped"]
    assert [entry["reason"].split("'")[1] for entry in skipped] == ["experiments", "arm"]


def test_a_run_that_skips_everything_is_no_pass(refusal, folder, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    assert "nothing can run" in refusal("reproduce", "-o", folder, "--only", "timings")


def test_code_that_does_not_build_is_an_error_and_not_a_skip(run, folder, monkeypatch):
    def broken(*_):
        raise MissingDependencyError("cc could not build the C code")

    monkeypatch.setattr(digests, "signer", broken)
    assert run("tables/uov-sizes", "kat/uov-native").status == 2
    assert not folder.exists()
