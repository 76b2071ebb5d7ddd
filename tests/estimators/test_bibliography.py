"""The bibliography is well formed, `cite` prints it, and BibTeX typesets all of it."""

import re
import runpy
import shutil
import subprocess
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import pytest

import mayolab
from mayolab.estimators import ATTACKS
from mayolab.estimators.bibliography import SEEN, references

ROOT = Path(__file__).resolve().parents[2]


def keys_in(bibtex):
    return re.findall(r"^@\w+\{(.*),$", bibtex, re.M)


@pytest.mark.parametrize("reference", references().values(), ids=references())
def test_an_entry_is_well_formed(reference):
    assert reference.seen in SEEN
    assert reference.bibtex().isascii()
    assert reference.link is None or reference.link.startswith("https://")
    assert reference.eprint is None or re.fullmatch(r"20\d\d/\d{3,4}", reference.eprint)


def test_short_citations_tell_the_sources_apart():
    assert len({reference.short for reference in references().values()}) == len(references())
    assert references()["just-guess"].short == "May, Ostuzzi and Ressler, ePrint 2025/1788"
    assert references()["uov"].short == "Beullens et al., ePrint 2023/059"


@pytest.mark.skipif(not shutil.which("bibtex"), reason="bibtex is not installed")
@pytest.mark.parametrize("style", ["plain", "alpha"])
def test_bibtex_typesets_every_entry_without_a_warning(tmp_path, style):
    (tmp_path / "all.bib").write_text(mayolab.cite())
    (tmp_path / "page.tex").write_text(
        r"\documentclass{article}\begin{document}\nocite{*}"
        rf"\bibliographystyle{{{style}}}\bibliography{{all}}\end{{document}}"
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page"]
    for command in (latex, ["bibtex", "page"], latex):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert "Warning" not in (tmp_path / "page.blg").read_text()
    typeset = (tmp_path / "page.bbl").read_text()
    assert typeset.count(r"\bibitem") == len(references()) + 1
    for text in (
        r"Oil \& Vinegar",
        r"Sof{\'i}a",
        "Sujoy Sinha~Roy",
        "2025/1143",
        "{The mayolab project}",
    ):
        assert text in " ".join(typeset.split())


def test_with_no_attack_it_cites_this_version_and_every_source(cli):
    printed = cli("cite").out
    assert keys_in(printed) == ["mayolab", *references()]
    assert f"version {version('mayolab')}" in printed
    assert printed == mayolab.cite()


@pytest.mark.parametrize("name", ATTACKS)
def test_every_attack_has_sources(name):
    assert keys_in(mayolab.cite(name)) == list(ATTACKS[name].references) != []
    assert mayolab.cite(ATTACKS[name]) == mayolab.cite(name)


def test_a_source_is_printed_once_and_can_be_named_by_its_key(cli):
    printed = cli("cite", "Schur_Macaulay", "wedge", "li-tao", "mayolab", "WEDGE").out
    assert keys_in(printed) == ["merz-ran", "li-tao", "wedge", "mayolab"]


def test_a_source_that_was_not_read_says_so():
    assert mayolab.cite("wedge").startswith("@misc{wedge,")
    assert re.match("% .* someone else's account", mayolab.cite("truncated-ring"))


def test_a_misspelt_name_is_refused(refusal):
    assert "did you mean wedge?" in refusal("cite", "direct", "wedg")


@pytest.mark.parametrize(
    ("subject", "cause"),
    [
        (["wedge"], "an attack or its name"),
        (replace(ATTACKS["wedge"], references=()), "lists no references"),
        (replace(ATTACKS["wedge"], references=("my-paper",)), "unknown source 'my-paper'"),
    ],
)
def test_what_cannot_be_cited_is_refused(subject, cause):
    with pytest.raises(mayolab.InputError, match=cause):
        mayolab.cite(subject)


def test_the_manuals_page_is_that_of_the_bibliography():
    script = runpy.run_path(str(ROOT / "scripts" / "references_page.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/references_page.py"


def test_every_eprint_number_in_the_manual_and_the_estimators_is_in_the_bibliography():
    known = {reference.eprint for reference in references().values()}
    for file in [*(ROOT / "docs").rglob("*.md"), *(ROOT / "estimators").glob("*.py")]:
        cited = set(re.findall(r"(?<![\w/.])20[12]\d/\d{3,4}\b", file.read_text("utf-8")))
        assert cited <= known, file
