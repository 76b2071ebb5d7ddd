"""LaTeX output has the paper's layout, and compiles without any package."""

import json
import re
import shutil
import subprocess

import pytest

from mayolab.tables.index import TABLES, PublishedTable

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def compile_page(folder, body):
    """Return pdflatex's log. It fails on an error."""
    source = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (folder / "page.tex").write_text(source)
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "page"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def rows_of(latex):
    flat = re.sub(r"\\begin\{tabular\}\{@\{\}c@\{\}\}|\\end\{tabular\}|\\\\", "", latex)
    return [[cell.strip() for cell in line.split("&")] for line in flat.split("\n") if "&" in line]


@pytest.mark.parametrize("line", ["table mayo-r2-security", "estimate MAYO1 --attacks spec"])
def test_the_layout_is_table_5_1_s(cli, line):
    header, first, *_ = rows_of(cli(*line.split(), "--format", "latex").out)
    assert header == [
        *("Parameter set $(n,m,o,k,q)$", "Kipnis- Shamir", "Reconciliation $(D,k)$"),
        *("Intersection $(D,k)$", r"Direct attack $(\ell,a)$", "Claw- finding"),
    ]
    assert first == [
        *("MAYO$_1$-r2 (86, 78, 8, 10, 16)", "303", "197 (17, 17)"),
        *("355 (9, 1)", "156 (20, 22)", "169"),
    ]


def test_a_difference_is_shown_with_its_footnote(cli):
    out = cli("table", "uov-security", "--format", "latex").out
    assert r"146 {\scriptsize[145]$^a$}" in out and "(a) The paper rounds" in out


@needs_latex
def test_every_table_compiles_and_fits_its_page(cli, tmp_path):
    lines = [f"table {name}" for name, entry in TABLES.items() if isinstance(entry, PublishedTable)]
    lines += ["table", "sets", "estimate MAYO2 60,24,256 40,32,20,2", "estimate MAYO2 --hashes 2^9"]
    body = "".join(cli(*line.split(), "--format", "latex").out for line in lines)
    assert body.count(r"\begin{table}") > len(lines)
    log = compile_page(tmp_path, body)
    assert "too large" not in log and "Overfull" not in log


@needs_latex
def test_many_sets_with_any_labels_compile(cli, tmp_path):
    labels = [r"\undefined{ 5% $_^&#~", "[1em]", "*", "\xe9\xfe\u4e2d\U0001f600\x00", "!` --"] * 12
    path = tmp_path / "sets.json"
    path.write_text(json.dumps([{"label": label, "n": 12, "m": 4} for label in labels]))
    outcome = cli("estimate", "--from", path, "--format", "latex")
    assert outcome.status == 0 and outcome.out.isascii()
    assert "too large" not in compile_page(tmp_path, outcome.out)
