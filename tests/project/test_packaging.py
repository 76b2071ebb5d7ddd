"""The version, the bounds on dependencies, and what `make run` does when an install fails."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = {
    name: wanted for name, wanted in PROJECT["optional-dependencies"].items() if name != "all"
}
BOUNDS = {
    each.name.lower(): each.specifier
    for wanted in (PROJECT["dependencies"], *EXTRAS.values())
    for each in map(Requirement, wanted)
}


def test_the_citation_names_this_version():
    assert f'\nversion: "{PROJECT["version"]}"\n' in (ROOT / "CITATION.cff").read_text()


def test_every_dependency_is_pinned_within_its_bounds():
    lines = (ROOT / "constraints.txt").read_text().lower().splitlines()
    pins = dict(line.split("==") for line in lines if "==" in line)
    assert [name for name in BOUNDS if name not in pins or pins[name] not in BOUNDS[name]] == []


@pytest.mark.parametrize(("name", "bad"), [("capstone", "6.0.0a5"), ("distributed", "2024.6.2")])
def test_versions_known_to_misbehave_are_excluded(name, bad):
    assert not BOUNDS[name].contains(bad, prereleases=True)


@pytest.fixture
def make(tmp_path):
    """Run make with a stand-in for pip, which fails if its arguments match a shell pattern."""
    if not shutil.which("make"):
        pytest.skip("make is not installed")
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    scripts = tmp_path / ".venv" / "bin"
    scripts.mkdir(parents=True)
    for name, body in (
        ("pip", 'case "$*" in $FAILS) echo "no wheel" >&2; exit 1;; esac'),
        ("mayolab", 'echo "ran $1"'),
    ):
        (scripts / name).write_text(f"#!/bin/sh\n{body}\n")
        (scripts / name).chmod(0o755)

    def run(target, fails):
        environment = {"PATH": os.environ["PATH"], "FAILS": fails}
        command = ["make", target, "PYTHON=true"]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def test_run_names_each_extra_and_goes_on_without_one(make, tmp_path):
    first = make("run", fails="*sage*")
    assert (first.returncode, first.stdout) == (0, "ran estimate\n")
    assert [name for name in EXTRAS if f"Installing the {name} extra" not in first.stderr] == []
    assert first.stderr.count("Going on without") == 1
    assert "without the sage extra" in first.stderr
    assert (tmp_path / ".venv" / "sage.log").read_text() == "no wheel\n"
    assert make("run", fails="*").stderr == ""


def test_run_takes_other_versions_if_the_pinned_ones_have_no_wheels(make):
    outcome = make("run", fails="*constraints*")
    assert (outcome.returncode, outcome.stdout) == (0, "ran estimate\n")
    assert "Going on without" not in outcome.stderr


@pytest.mark.parametrize(("target", "fails"), [("run", "*"), ("test", "*all]*")])
def test_a_missing_core_stops_run_and_a_missing_extra_stops_the_tests(make, target, fails):
    outcome = make(target, fails)
    assert (outcome.returncode, outcome.stdout) == (2, "")
    assert "no wheel" in outcome.stderr
