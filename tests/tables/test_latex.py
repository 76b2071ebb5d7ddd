"""LaTeX output has the paper's layout, has labels, and fits a plain article without any package."""

import json
import re
import shutil
import subprocess

import pytest

from mayolab.report.latex_text import label_key
from mayolab.report.result import Column, Table
from mayolab.tables.index import TABLES, PublishedTable

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
LONG_NAME = "W" * 30 + "_" + "M" * 33
SETS = (
    f"MAYO2 n=40,m=30,o=9,k=4,round=3,salt_bytes=100,name={LONG_NAME} 40,32,20,2 60,24,256 "
    "n=30,m=20,o=7,k=3,q=4294967296 scheme=qr-uov,q=31,v=30,m=12,l=3"
)
COMMANDS = [
    *(f"table {name}" for name, entry in TABLES.items() if isinstance(entry, PublishedTable)),
    *("table", "sets", f"estimate {SETS}", "estimate MAYO2 --hashes 2^9"),
    *(f"table parameters {SETS}", f"table security {SETS}", "table security MAYO2 --only wedge"),
    "table security-today --only claw --only hash-collision",
    "table mayo-r2-tradeoffs-today --only claw",
    *("search --bits 34 --max-m 22 --polynomial --cost fpga", "search --bits 34 --max-m 24"),
    *("sensitivity 40,30,9,4 --values 1..43", "sensitivity 40,30,9,4 --vary k --quantum"),
    *("design MAYO2-r3", "design n=40,m=30,o=6,k=5,round=3", "explain 40,30,9,4"),
    f"profile MAYO1 n=81,m=64,o=17,k=4,name={LONG_NAME} --target fpga --by-kernel",
    "bench MAYO1 --backend portable --seconds 0.001",
]


def complaints(folder, body, options=""):
    """What pdflatex says does not fit, or is labelled twice. It fails on an error."""
    source = rf"\documentclass[{options}]{{article}}\begin{{document}}{body}\end{{document}}"
    (folder / "page.tex").write_text(source)
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "page"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    labels = re.findall(r"\\newlabel\{(tab:.*?)\}", (folder / "page.aux").read_text())
    assert len(labels) == body.count(r"\begin{table}")
    assert r"\makebox" not in body, "a box would hide a table's width from TeX"
    twice = [label for label in set(labels) if labels.count(label) > 1]
    return twice + re.findall(r"Overfull.*|Float too large.*", done.stdout)


def latex_of(cli, line):
    outcome = cli(*line.split(), "--format", "latex")
    assert outcome.status == 0, outcome.err
    return outcome.out


def rows_of(latex):
    flat = re.sub(r"\\begin\{tabular\}\{@\{\}c@\{\}\}|\\end\{tabular\}|\\\\", "", latex)
    return [[cell.strip() for cell in line.split("&")] for line in flat.split("\n") if "&" in line]


@pytest.mark.parametrize(
    "line", ["table mayo-r2-security", "estimate MAYO1 --attacks spec", "table security MAYO1"]
)
def test_the_layout_is_table_5_1_s(cli, line):
    header, first, *_ = rows_of(latex_of(cli, line))
    assert header == [
        *("Parameter set $(n,m,o,k,q)$", "Kipnis- Shamir", "Reconciliation $(D,k)$"),
        *("Intersection $(D,k)$", r"Direct attack $(\ell,a)$", "Claw- finding"),
    ]
    assert first == [
        *("MAYO$_1$-r2 (86, 78, 8, 10, 16)", "303", "197 (17, 17)"),
        *("355 (9, 1)", "156 (20, 22)", "169"),
    ]


def test_a_difference_is_shown_with_its_footnote(cli):
    out = latex_of(cli, "table uov-security")
    assert r"146 {\scriptsize[145]$^a$}" in out and "(a) The paper rounds" in out


def test_a_heading_with_a_newline_is_stacked():
    latex = Table([Column("a", "Public\nkey")], [{"a": 1}]).render("latex")
    assert r"\begin{tabular}{@{}r@{}}Public\\ key\end{tabular}" in latex


def test_a_label_says_what_was_asked_and_ignores_the_figures(cli):
    assert r"\label{tab:security:MAYO2-r2}" in latex_of(cli, "table security MAYO2")
    first, second = (
        re.findall(r"\\label\{.*", Table([Column("a", "A")], [{"a": a}], "T").render("latex"))
        for a in (1, 2)
    )
    assert first == second != []


def test_different_names_get_different_safe_labels():
    names = [
        "a_b",
        "a-b",
        "A-b",
        "a b",
        "a}b",
        "a%b",
        "a\\b",
        "\u03b1",
        "\u03b2",
        "x" * 99,
        "x" * 98,
    ]
    keys = set(map(label_key, names))
    assert len(keys) == len(names)
    assert all(re.fullmatch(r"tab:[A-Za-z0-9:.+-]{1,60}", key) for key in keys)


@needs_latex
def test_the_check_notices_a_wide_table_and_a_repeated_label(tmp_path):
    table = Table([Column("a", "A")], [{"a": "wide"}], label="x").render("latex")
    found = complaints(tmp_path, table + table.replace("wide", r"\rule{346pt}{1pt}"))
    assert [each.split()[0] for each in found] == ["tab:x", "Overfull"]


@needs_latex
def test_every_table_compiles_and_fits_its_page(cli, tmp_path):
    body = "".join(latex_of(cli, line) + r"\clearpage" for line in COMMANDS)
    assert body.count(r"\begin{table}") > len(COMMANDS)
    assert complaints(tmp_path, body) == complaints(tmp_path, body, "12pt,a4paper") == []


@needs_latex
def test_any_plain_table_fits_and_loses_no_cell(tmp_path):
    """The commands that check and attack keys give such tables, with digests and paths in them."""
    printable = [chr(code) for code in range(33, 127)] + ["\xe9", "\u4e2d", "\N{EN DASH}"]
    columns = [Column(str(index), f"Heading number {index}") for index in range(14)]
    numbers = [{str(j): 10**6 * (i + 1) + j for j in range(14)} for i in range(70)]
    tables = [
        Table(columns, numbers, "Numbers", [f"Note {index}." for index in range(99)]),
        Table(columns[:3], [{"0": c * 70, "1": c * 70, "2": c * 70} for c in printable], "Texts"),
        Table(columns[:2], [{"0": "key", "1": "0a" * 3000}], "/long/path" * 20, ["f" * 300]),
        Table(columns, [], "Empty"),
    ]
    body = "".join(table.render("latex") for table in tables)
    assert complaints(tmp_path, body) == []
    assert all(f"{value} " in body for row in numbers for value in row.values())


@needs_latex
def test_many_sets_with_any_labels_compile(cli, tmp_path):
    labels = [r"\undefined{ 5% $_^&#~", "[1em]", "*", "\xe9\xfe\u4e2d\U0001f600\x00", "!` --"] * 12
    path = tmp_path / "sets.json"
    path.write_text(json.dumps([{"label": label, "n": 12, "m": 4} for label in labels]))
    outcome = cli("estimate", "--from", path, "--format", "latex")
    assert outcome.status == 0 and outcome.out.isascii()
    assert complaints(tmp_path, outcome.out) == []
