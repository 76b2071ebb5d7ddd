"""Files that release 0.1.0 wrote still open whole. Never write those in stored/ again."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from mayolab import MissingDependencyError

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", ["edge-mayo.json", "edge-uov.json"])
def test_edge_vectors_are_all_checked(name, cli, tmp_path):
    vectors = json.loads((STORED / name).read_text())
    assert vectors["version"] == 1
    (result,) = cli("kat", "check", STORED / name, "--format", "json").json()
    assert (result["passed"], result["records"]) == (True, len(vectors["cases"]))

    vectors["cases"][-1]["valid"] = True
    vectors["cases"][-1] |= {key: vectors["cases"][0][key] for key in ("randomness", "attempts")}
    (tmp_path / name).write_text(json.dumps(vectors))
    assert cli("kat", "check", tmp_path / name).status == 1


@pytest.mark.parametrize(
    ("name", "sizes"), [("xl-degree", ["4,6", "5,7"]), ("claw", ["n=8,m=4,o=2,k=2"])]
)
def test_a_journal_resumes_with_all_its_trials(name, sizes, tmp_path):
    from mayolab.experiments import run_experiment

    journal = Path(shutil.copy(STORED / f"{name}.jsonl", tmp_path))
    written = journal.read_bytes()
    header, *trials = map(json.loads, written.splitlines())
    assert header["version"] == 1
    try:
        results = run_experiment(name, sizes, trials=3, output=journal, jobs=1)
    except MissingDependencyError as error:
        pytest.skip(str(error))
    assert (results.resumed, len(results.trials)) == (len(trials), 3 * len(sizes))
    found = {(each.size, each.trial): each for each in results.trials}
    for trial in trials:
        assert {key: getattr(found[trial["size"], trial["trial"]], key) for key in trial} == trial
    assert journal.read_bytes().startswith(written)


@pytest.fixture
def reproduction(tmp_path):
    return Path(shutil.copytree(STORED / "reproduction", tmp_path / "results"))


def test_a_reproduction_can_be_added_to(reproduction, cli):
    old = json.loads((reproduction / "manifest.json").read_text())
    assert old["version"] == 1
    assert cli("reproduce", "-o", reproduction, "--only", "tables/sets", "--jobs", 1).status == 0
    new = json.loads((reproduction / "manifest.json").read_text())
    assert new.keys() >= old.keys()
    assert new["earlier_files"] == old["data_files"]
    for name, digest in old["data_files"].items():
        assert hashlib.sha256((reproduction / name).read_bytes()).hexdigest() == digest


def test_a_reproduction_can_be_repeated_unless_it_was_edited(reproduction, cli, refusal, tmp_path):
    edited = shutil.copytree(reproduction, tmp_path / "edited")
    (edited / "tables/uov-sizes.csv").write_text("mine")
    step = ("--only", "tables/uov-sizes", "--jobs", 1)
    assert cli("reproduce", "-o", reproduction, *step).status == 0
    assert "uov-sizes.csv" in refusal("reproduce", "-o", edited, *step)
