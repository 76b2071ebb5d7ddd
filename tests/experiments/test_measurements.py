"""What the experiments find, with the known disagreements, and how it is summarised."""

import numpy as np
import pytest

from mayolab.attacks import run_attack
from mayolab.experiments import Results, run_experiment
from mayolab.experiments.journal import Trial
from mayolab.experiments.results import confidence_interval


def summary(name, quantity, sizes=None, trials=1):
    results = run_experiment(name, sizes, trials=trials, jobs=1)
    assert {trial.status for trial in results.trials} == {"done"}
    return results.summary([quantity]).set_index("size")


def test_xl_meets_its_degree_but_for_one_spare_equation():
    rows = summary("xl-degree", "degree")
    assert len(rows) >= 20
    for size, row in rows.iterrows():
        variables, equations = (int(part[2:]) for part in size.split(",")[:2])
        one_spare = equations == variables + 1
        assert row["mean"] == row["predicted"] - one_spare, size
        assert row["verdict"] == ("lower" if one_spare else "agrees")


def test_xl_can_need_a_degree_more_where_the_series_has_a_zero():
    degrees = (
        run_experiment("xl-degree", ["10,14"], jobs=1).to_frame().query("quantity == 'degree'")
    )
    assert set(degrees["predicted"]) == {5}
    assert degrees["measured"].tolist() == [5] * 19 + [6]


def test_the_wedge_kernel_on_both_sides_of_its_threshold():
    rows = summary("wedge-kernel", "kernel_dimension", ["mayo-tiny", "uov-tiny"])
    assert rows["mean"].tolist() == [43, 76, 1, 1, 47, 124, 127, 1, 1]
    assert rows["predicted"].tolist() == rows["mean"].tolist()


def test_kipnis_shamir_takes_the_predicted_trials_for_odd_and_even_n():
    sizes = ["n=17,m=8", "n=13,m=12,o=6,k=2", "n=14,m=12,o=6,k=2"]
    rows = summary("kipnis-shamir", "trials", sizes, trials=25)
    assert rows["predicted"].tolist() == [16, 16, 256]
    assert (rows["mean"] / rows["predicted"]).between(0.5, 2).all()


def test_the_claw_saves_a_factor_that_only_mayos_estimate_counts():
    sizes = ["n=8,m=4,o=2,k=2", "n=10,m=6,o=3,k=2", "n=13,m=8,o=4,k=3", "n=16,m=6"]
    rows = summary("claw", "trials", sizes, trials=20)
    assert (rows["mean"] / rows["predicted"] * [1, 1, 1, 15]).between(0.5, 2).all()
    assert rows["verdict"].iloc[-1] == "lower"


def test_a_trials_seed_repeats_it_as_one_attack():
    (trial,) = run_experiment("kipnis-shamir", ["mayo-tiny"], trials=1, seed=5).trials
    again = run_attack("kipnis-shamir", trial.size, seed=trial.seed).measured
    assert again | {"seconds": 0} == trial.measured | {"seconds": 0}


@pytest.mark.parametrize("trials", [2, 30])
@pytest.mark.parametrize("waiting_time", [True, False])
def test_intervals_cover_the_true_mean_about_as_often_as_they_say(waiting_time, trials):
    rng, shape = np.random.default_rng(0), (300, trials)
    samples = rng.geometric(0.01, shape) if waiting_time else rng.normal(100, 9, shape)
    intervals = [confidence_interval(values, waiting_time) for values in samples]
    assert 0.91 <= np.mean([low <= 100 <= high for low, high in intervals]) <= 0.99


def test_a_single_repeat_rules_out_an_attack_that_never_fails():
    assert confidence_interval(np.array([1.0] * 50), True) == (1, pytest.approx(0.025 ** (-1 / 50)))
    assert confidence_interval(np.array([1.0] * 49 + [2]), True)[0] > 1


def test_a_long_wait_has_the_interval_of_an_exponential_law():
    expected = -1e17 / np.log([0.025, 0.975])
    assert confidence_interval(np.array([1e17]), True) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "last_status", "verdict"),
    [
        ([5, 5], "done", "agrees"),
        ([5, 6], "done", "higher"),
        ([4, 6], "done", "scattered"),
        ([5, 5], "out-of-budget", "censored"),
    ],
)
def test_no_disagreement_is_averaged_or_dropped_away(values, last_status, verdict):
    trials = tuple(
        Trial("size", number, 0, 1, status, {"degree": value}, {"degree": 5})
        for number, (value, status) in enumerate(zip(values, ["done", last_status], strict=True))
    )
    assert Results("xl-degree", 0, trials).summary()["verdict"].tolist() == [verdict]


def test_the_plot_draws_the_summary():
    results = run_experiment("xl-degree", ["3,4", "4,6"], trials=2, jobs=1)
    (axes,) = results.plot(["degree"]).axes
    predicted, agreeing, disagreeing = (list(line.get_xdata()) for line in axes.lines)
    assert (predicted, agreeing, disagreeing) == ([5, 4], [4], [4])


def test_the_command_prints_plots_and_saves(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = "xl-degree", "4,6", "N=4, M=6", "--trials", 2, "--jobs", 1
    outcome = cli("experiment", *arguments, "--plot", "p.png", "--format", "json")
    quantities = [row["quantity"] for row in outcome.json()]
    assert quantities == ["degree", "kernel_dimension", "multiplications", "seconds"]
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert "2 were there already" in cli("experiment", *arguments).err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("xl-degre", "did you mean xl-degree?"),
        ("xl-degree 6,6", "N < M"),
        ("xl-degree six", "a shape is"),
        ("xl-degree 199,200", "refused"),
        ("xl-degree --trials 0", "trials"),
        ("xl-degree --trials 999999999", "1,000,000"),
        ("xl-degree --jobs 0", "jobs"),
        ("xl-degree --scheduler nonsense", "tcp://HOST:PORT"),
        ("xl-degree --setting guesses=1", "no settings"),
        ("xl-degree --quantity degre", "did you mean degree?"),
        ("claw mayo-tiny MAYO1", "refused"),
        ("wedge-kernel mayo-tiny/a=7", "from 2 to 6"),
    ],
)
def test_refusals_leave_no_file(refusal, tmp_path, monkeypatch, line, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refusal("experiment", *line.split())
    assert not list(tmp_path.iterdir())


def test_wiedemann_takes_fewer_passes_than_the_estimators_three():
    """With m = 2n the sequence is 1.5 passes, and its spare terms and the evaluation add little."""
    rows = summary("xl-wiedemann", "passes", ["14,28", "14,28,31"])
    assert rows["predicted"].tolist() == [3, 3] and rows["mean"].between(1.5, 1.75).all()


def test_polynomial_xl_leaves_the_predicted_matrix():
    results = run_experiment("polynomial-xl", ["8,8", "8,8,31"], trials=1, jobs=1)
    assert {trial.status for trial in results.trials} == {"done"}
    # (1-t^2)^8 / (1-t)^N starts with 1, 5, 7 for N = 5, and with 1, 6, 13, 8 for N = 6.
    assert results.summary(["columns"])[["predicted", "mean"]].values.tolist() == [
        [13, 13],
        [28, 28],
    ]
    totals = results.summary(["multiplications"])
    assert (totals["mean"] / totals["predicted"]).between(0.5, 1).all()
