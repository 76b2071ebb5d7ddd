"""What a run writes: the files, the manifest and the report."""

import csv
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from html import unescape

import pytest

from mayolab.kat import published_digests
from mayolab.params import parameter_set
from mayolab.report.result import Column, Table
from mayolab.reproduce import Reproduction, estimates, reproduce
from mayolab.reproduce.parts import PARTS, plan
from mayolab.reproduce.step import Checks, Findings
from mayolab.tables.index import TABLES


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("quick", [True, False])
def test_both_modes_plan_every_part_table_and_figure(quick):
    steps = plan([], quick)
    names = [step.name for step in steps]
    assert len(set(names)) == len(names)
    assert list(dict.fromkeys(step.part for step in steps)) == list(PARTS)
    assert {f"tables/{name}" for name in [*TABLES, "parameters", "security"]} <= set(names)
    assert "search/qr-uov-level-1" in names
    assert sum(step.part == "figures" for step in steps) >= 4


def test_a_table_is_the_commands_own_and_the_report_shows_both_values(run, cli, folder):
    outcome = run("tables/uov-security")
    assert outcome.status == 0
    assert outcome.out.startswith("PASS: no unexplained difference (quick mode, chosen parts only)")
    for suffix, form in (("csv", "csv"), ("tex", "latex")):
        written = (folder / f"tables/uov-security.{suffix}").read_text()
        assert written == cli("table", "uov-security", "--format", form).out
    (step,) = outcome.manifest["steps"]
    assert (step["compared"], len(step["explained"]), step["unexplained"]) == (24, 1, [])
    words = re.sub(r"<[^>]*>", " ", (folder / "report.html").read_text())
    assert re.search(r"computed\s+191.77\s+145.59.*?published\s+192\s+145 \(a\)", words, re.S)


def test_the_manifest_has_the_hash_of_every_file(run, folder, snapshot):
    manifest = run("tables/uov-sizes", "figures/uov-level-1-front", "fpga").manifest
    assert (manifest["format"], manifest["version"]) == ("mayolab-reproduction", 1)
    assert manifest["skipped"] == []
    assert {"mayolab", "python", "numpy", "compiler"} <= set(manifest["versions"])
    found = {name: sha256(content) for name, content in snapshot(folder).items()}
    del found["manifest.json"]
    assert found == manifest["data_files"] | manifest["variable_files"]
    assert list(manifest["variable_files"]) == ["report.html"]
    listing = "".join(f"{found[name]}  {name}\n" for name in sorted(manifest["data_files"]))
    assert manifest["data_sha256"] == sha256(listing.encode())

    page = (folder / "report.html").read_text()
    targets = re.findall(r'(?:src|href)="([^"]{1,14})', page)
    assert targets.count("data:image/png") == 1
    assert all(target.startswith(("#", "data:")) for target in targets)
    assert not re.search(r"<script|<link|url\(|@import", page)
    assert str(folder.parent) not in page + json.dumps(manifest)


@pytest.mark.slow
def test_two_processes_write_the_same_data(tmp_path, snapshot):
    (tmp_path / "matplotlibrc").write_text("lines.linewidth: 9\nsavefig.facecolor: red\n")
    only = "tables/uov-security,search/uov-level-1,experiments/xl-degree,kat/arm,arm/m4"
    for jobs, extra in (("1", {}), ("2", {"MATPLOTLIBRC": str(tmp_path)})):
        command = ["reproduce", "--quick", "--only", only, "--jobs", jobs, "-o", tmp_path / jobs]
        environment = os.environ | {"PYTHONHASHSEED": jobs} | extra
        subprocess.run([sys.executable, "-m", "mayolab", *command], env=environment, check=True)
    first, second = snapshot(tmp_path / "1"), snapshot(tmp_path / "2")
    assert "experiments/xl-degree.pdf" in first
    assert first == second
    digests = rows(tmp_path / "1/kat/arm.csv")
    assert [row["backend"] for row in digests] == ["neon", "m4", "m4-small"]
    assert {row["computed"] for row in digests} == {published_digests()["MAYO1-r2"].single}
    assert {row["cycles_basis"] for row in rows(tmp_path / "1/arm/m4.csv")} == {"modelled"}


def test_timings_are_kept_apart_from_the_data(run, folder):
    alone = run("tables/uov-sizes").manifest
    timed = run("tables/uov-sizes", "timings").manifest
    assert timed["data_sha256"] == alone["data_sha256"]
    assert {"timings/native.csv", "timings/native.png"} <= set(timed["variable_files"])
    assert {row["operation"] for row in rows(folder / "timings/native.csv")} == {
        *("keygen", "sign", "verify")
    }


def test_text_stays_text_in_the_report(run, folder, monkeypatch):
    text = "<b>$body & co</b>"
    table = Table([Column("a", text)], [{"a": text}], text, [text])
    result = Findings(table, checks=Checks(2, [text], [text]))
    monkeypatch.setattr(estimates, "_sets", lambda: result)
    run("tables/sets")
    page = (folder / "report.html").read_text()
    assert "<b>" not in page
    assert unescape(page).count(text) == 7


def test_the_report_opens_with_the_sets_that_fall_short(run, folder, monkeypatch):
    sets = [parameter_set(name) for name in ("MAYO2-r3", "QR-UOV-1q127L3", "UOV-Is", "MAYO2-r2")]
    today = replace(TABLES["security-today"], sets=lambda: sets)
    monkeypatch.setitem(TABLES, "security-today", today)
    outcome = run("tables/security-today")
    sentence = (
        "Of 4 named sets, 2 are under the level claimed: UOV-Is-r2, MAYO2-r2. "
        "A further 1 is disputed: MAYO2-r3."
    )
    assert outcome.status == 0 and sentence in " ".join(outcome.out.split())
    body = (folder / "report.html").read_text().partition("<body>")[2]
    opening = " ".join(re.sub(r"<[^>]*>", " ", body.partition("PASS")[0]).split())
    assert sentence in opening and "UOV-Is-r2 UNDER level 1 claw 141.0 143" in opening
    assert "QR-UOV-1q127L3" not in opening

    # A run that judged nothing must not seem to have found nothing.
    assert run("tables/uov-sizes").manifest["finding"] is None
    assert "no finding on security" in (folder / "report.html").read_text()


def test_a_manifest_without_a_finding_is_still_summed_up(run, folder):
    manifest = run("tables/uov-sizes").manifest
    del manifest["finding"]
    assert Reproduction(folder, manifest).summary().title.startswith("PASS")


def test_the_python_call(folder):
    result = reproduce(str(folder), only="Tables/UOV-sizes")
    assert (result.passed, result.report) == (True, folder / "report.html")
    assert result.manifest == json.loads((folder / "manifest.json").read_text())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--only", "tabels"], "did you mean tables?"),
        (["--only", ""], "unknown part"),
        (["--only", "tables/uov-size"], "did you mean tables/uov-sizes?"),
        (["--quick", "--only", "attacks/uov-small"], "step of the quick mode"),
        (["--jobs", "0"], "jobs must be from 1"),
    ],
)
def test_bad_options_are_refused_before_any_work(refusal, folder, options, cause):
    assert cause in refusal("reproduce", "-o", folder, *options)
    assert not folder.exists()


@pytest.mark.slow
def test_the_whole_quick_mode_passes_twice_with_the_same_data(tmp_path):
    first, second = (reproduce(tmp_path / name, quick=True) for name in "ab")
    assert (first.passed, first.manifest["skipped"]) == (True, [])
    assert first.manifest["data_files"] == second.manifest["data_files"]
    if shutil.which("pdflatex"):
        inputs = "".join(rf"\input{{{path}}}\clearpage" for path in tmp_path.glob("a/*/*.tex"))
        paper = rf"\documentclass{{article}}\begin{{document}}{inputs}\end{{document}}"
        (tmp_path / "paper.tex").write_text(paper)
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
        subprocess.run(command, cwd=tmp_path, check=True)
