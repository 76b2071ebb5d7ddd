"""`mayolab search` and `mayolab.search.search`, as users call them."""

import csv
import io
from itertools import pairwise

import pytest

import mayolab
from mayolab import InputError
from mayolab.params import tradeoff_sets
from mayolab.search import search

SMALL = ("search", "--bits", 34, "--max-m", 22)


def small(*options):
    """A small search, in which the options take the place of its own."""
    own = (word for pair in (SMALL[1:3], SMALL[3:]) if pair[0] not in options for word in pair)
    return "search", *own, *options


def shape(row):
    return row["n"], row["m"], row["o"], row["k"]


def test_the_specifications_rule_finds_table_two_two(cli, monkeypatch):
    table = [(params.n, params.m, params.o, params.k) for params in tradeoff_sets()]
    # The catalogue must play no part in finding them.
    monkeypatch.setattr("mayolab.search.front.named_sets", dict)
    rows = cli("search", "--rules", "mayo-r2", "--format", "json").json()
    assert len(table) == 33
    assert list(map(shape, rows)) == [(89, 82, 7, 12), *table]


def test_todays_level_one_front(cli):
    outcome = cli("search", "--level", 1, "--format", "json")
    rows = outcome.json()
    assert not {"MAYO1-r2", "MAYO2-r2"} & {row["name"] for row in rows}
    assert len(rows) >= 8
    assert shape(rows[-1]) == (115, 66, 33, 2)
    for row in rows:
        assert row["security"]["best_known"] >= 143
        assert {verdict["status"] for verdict in row["verdicts"].values()} == {"meets"}
        on_equations = [each for each in row["attacks"] if each["kind"] != "symmetric"]
        binding = min(on_equations, key=lambda each: each["log2_gates_best"] or 1e9)
        assert (row["binding_attack"], row["binding_log2_gates"]) == (
            binding["attack"],
            binding["log2_gates_best"],
        )
    for left, right in pairwise(row["sizes"] for row in rows):
        assert left["public_key"] < right["public_key"]
        assert left["signature"] > right["signature"]


def test_an_official_set_keeps_its_name(cli):
    rows = cli("search", "--level", 1, "--round", 3, "--signable", "--format", "json").json()
    assert rows[0]["name"] == "MAYO1-r3"
    assert {3, 8} <= {row["k"] for row in rows}


@pytest.mark.parametrize(
    "options",
    [
        ("--polynomial",),
        ("--round", "1", "--max-m", 24),
        ("--round", "1n"),
        ("--round", "3", "--signable"),
        ("--scheme", "uov"),
    ],
    ids=str,
)
def test_every_result_is_accepted_by_the_other_commands(options, cli, tmp_path):
    found = cli(*small(*options), "--format", "json")
    rows = found.json()
    assert rows
    for ending in ("json", "csv"):
        path = tmp_path / f"front.{ending}"
        path.write_text(cli(*small(*options), "--format", ending).out)
        read = cli("estimate", "--from", path, "--format", "json").json()
        assert [(e["name"], e["sizes"]) for e in read] == [(r["name"], r["sizes"]) for r in rows]
    for row in rows:
        [estimate] = cli("estimate", row["name"], "--format", "json").json()
        assert all(row[key] == estimate[key] for key in ("name", "sizes", "attacks", "tail"))
        assert (row["tail"] is not None) == ("--polynomial" in options)
        assert cli("sensitivity", row["name"], "--values", row["n"]).status == 0
        mayolab.parameter_set(row["name"]).require_signable()
    path = tmp_path / "answers.rsp"
    name = rows[-1]["name"]
    assert (
        cli("kat", "generate", name, "--backend", "portable", "--count", 1, "-o", path).status == 0
    )
    assert cli("kat", "check", path, "--set", name, "--backend", "portable").status == 0


def test_a_margin_lengthens_the_digest():
    frame = search(1, margin=10, evidence="specification", max_public_key=1500)
    assert min(frame["security_specification"]) >= 153
    assert all(mayolab.parameter_set(name).digest_bytes == 34 for name in frame["name"])


def test_attacks_that_were_not_counted_are_mentioned(cli):
    assert "fall short against attacks" in cli(*SMALL, "--evidence", "specification").out
    assert "fall short" not in cli(*SMALL).out


def test_several_processes_find_the_same_front(cli):
    options = ("--memory-access", "cube-root", "--format", "json")
    assert cli(*small(*options), "--jobs", 2).json() == cli(*small(*options)).json() != []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--max-public-key", 50), "50 bytes (--max-public-key): the smallest secure key has"),
        (("--max-signature", 30), "30 bytes (--max-signature): the shortest secure signature"),
        (("--max-total", 100), "100 bytes on key plus signature (--max-total): the least is"),
        (("--max-signature", 30, "--signable"), "with --signable and --max-m"),
        (("--max-public-key", 415, "--max-signature", 55), "the two size limits together"),
        (("--max-m", 8), "the limit m <= 8"),
        (("--max-m", 2), "no valid set"),
        (("--q", 31, "--signable"), "a set that can sign (--signable)"),
        (("--scheme", "uov", "--max-restart", "2^-12"), "the restart probability (--max-restart)"),
        (("--bits", 300), "hash-collision: no length"),
        (("--bits", 300, "--scheme", "uov"), "UOV's seed has a fixed length"),
    ],
)
def test_an_empty_result_names_the_constraint(options, cause, cli, tmp_path):
    outcome = cli(*small(*options), "--plot", tmp_path / "front.png")
    assert (outcome.status, outcome.out) == (1, "")
    [line] = outcome.err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_sorting_and_limiting_by_key_plus_signature(cli):
    def totals(*options):
        rows = cli(*small("--round", 3, *options), "--format", "json").json()
        assert all(
            r["total_bytes"] == r["sizes"]["public_key"] + r["sizes"]["signature"] for r in rows
        )
        return [row["total_bytes"] for row in rows]

    ordered = totals("--sort", "total")
    assert len(ordered) > 2 and ordered == sorted(totals())
    assert totals("--sort", "signature") == totals()[::-1]
    assert totals("--sort", "total", "--max-total", ordered[1]) == ordered[:2]


def test_an_official_set_that_just_misses_the_restart_limit_is_named(cli):
    options = ("--level", 1, "--max-restart", "2^-12", "--evidence", "specification")
    assert "among them MAYO1-r2 (2^-11.9)" in " ".join(cli("search", *options).out.split())


def test_an_empty_result_is_still_json(cli):
    assert cli(*small("--max-m", 8), "--format", "json").json() == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "give --level"),
        (("--level", 2), "1, 3 or 5"),
        (("--level", 1, "--bits", 100), "either a level or a number of bits"),
        (("--bits", "nan"), "bits must be from"),
        (("--level", 1, "--margin", -1), "margin must be from"),
        (("--level", 1, "--round", 4), "round must be"),
        (("--level", 1, "--q", 12), "prime power"),
        (("--level", 1, "--max-signature", 0), "at least 1"),
        (("--level", 1, "--max-restart", 2), "from 2^-512 to 1"),
        (("--level", 1, "--scheme", "uov", "--any-n"), "does not apply to UOV"),
        (("--level", 1, "--scheme", "uov", "--polynomial"), "only for MAYO"),
        (("--rules", "mayo-r2", "--margin", 5), "no choice of margin"),
        (("--rules", "mayo-r2", "--evidence", "paper"), "no choice of evidence"),
        (("--level", 1, "--plot", "front.gif"), ".png, .svg or .pdf"),
        (("--level", 1, "--plot", "nowhere/front.png"), "no folder"),
        (("--level", 1, "--max-m", 2, "--jobs", 0), "jobs"),
    ],
)
def test_bad_options_are_refused(options, cause, refusal):
    assert cause in refusal("search", *options)


def test_the_data_frame_holds_what_csv_does(cli):
    frame = search(bits=34, max_m=22)
    rows = list(csv.DictReader(io.StringIO(cli(*SMALL, "--format", "csv").out)))
    assert list(frame.columns) == list(rows[0])
    assert frame["name"].tolist() == [row["name"] for row in rows]
    assert frame["geometric"].tolist() == [float(row["geometric"]) for row in rows]
    assert frame.attrs["empty_because"] is None


def test_an_empty_data_frame_warns():
    with pytest.warns(UserWarning, match="public key limit"):
        frame = search(bits=34, max_m=22, max_public_key=50)
    assert frame[["name", "public_key"]].empty
    assert "public key limit" in frame.attrs["empty_because"]


def test_a_scheduler_needs_no_number_of_jobs(monkeypatch):
    pytest.importorskip("distributed")
    workers = []

    def in_this_process(function, tasks, **options):
        workers.append(options)
        return map(function, tasks)

    monkeypatch.setattr("mayolab._parallel.parallel_map", in_this_process)
    assert search(bits=34, scheduler="cluster.invalid:8786").equals(search(bits=34))
    assert workers == [{"jobs": None, "scheduler": "cluster.invalid:8786"}]


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(InputError, match="did you mean margin"):
        search(1, margn=5)


@pytest.mark.parametrize("output_format", ["text", "markdown", "latex"])
def test_tables_name_the_cost_model(output_format, cli):
    text = " ".join(cli(*SMALL, "--omega", 2.5, "--format", output_format).out.split())
    assert "specification,omega=2.5" in text
    assert "Known but not modelled" in text


@pytest.mark.parametrize(
    ("ending", "start"), [("PNG", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_plot_files(ending, start, cli, tmp_path):
    path = tmp_path / f"front.{ending}"
    assert cli(*SMALL, "--plot", path).status == 0
    assert path.read_bytes().startswith(start)
