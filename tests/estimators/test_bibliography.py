"""The bibliography is well formed, and BibTeX typesets all of it."""

import re
import shutil
import subprocess

import pytest

from mayolab.estimators.bibliography import SEEN, references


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
    (tmp_path / "all.bib").write_text("".join(each.bibtex() for each in references().values()))
    (tmp_path / "page.tex").write_text(
        r"\documentclass{article}\begin{document}\nocite{*}"
        rf"\bibliographystyle{{{style}}}\bibliography{{all}}\end{{document}}"
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page"]
    for command in (latex, ["bibtex", "page"], latex):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert "Warning" not in (tmp_path / "page.blg").read_text()
    typeset = (tmp_path / "page.bbl").read_text()
    assert typeset.count(r"\bibitem") == len(references())
    for text in (r"Oil \& Vinegar", r"Sof{\'i}a", "Sujoy Sinha~Roy", "2025/1143"):
        assert text in " ".join(typeset.split())
