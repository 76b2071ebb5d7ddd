"""The examples in the README and the manual are run, and their links are followed."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    return re.findall(r"^```(pycon|console)\n(.*?)^```", page.read_text(), re.M | re.S)


def run_console(block, cli):
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
        line, _, shown = example.partition("\n")
        program, *arguments = shlex.split(line, comments=True)
        if program == "cat":  # Shows an input file, which the commands after it need.
            Path(arguments[0]).write_text(shown)
            continue
        assert program == "mayolab", f"use an sh block for: {line}"
        outcome = cli(*arguments)
        assert outcome.status == 0, f"{line}\n{outcome.err}"
        if shown.strip():
            matches = doctest.OutputChecker().check_output(shown, outcome.out, OPTIONS)
            assert matches, f"{line}\n{outcome.out}"


def run_python(block, page, names):
    test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
    report = []
    result = doctest.DocTestRunner(optionflags=OPTIONS).run(
        test, out=report.append, clear_globs=False
    )
    assert not result.failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name_of)
def test_examples_give_what_the_page_shows(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in examples(page):
        if language == "console":
            run_console(block, cli)
        else:
            run_python(block, page, names)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {index.parent / name for name in re.findall(r"\]\(([^)#]+)", index.read_text())}
    assert set(PAGES[1:]) - listed == {index}


def test_pages_that_the_code_and_notebooks_mention_exist():
    folders = ["benchmarks", "c_bridge", "estimators", "kat", "notebooks", "params", "sage", "src"]
    files = [
        ROOT / "CITATION.cff",
        *(f for each in [*folders, "tests"] for f in (ROOT / each).rglob("*")),
    ]
    for file in files:
        if file.suffix in (".py", ".c", ".h", ".md", ".in", ".html", ".ipynb", ".cff"):
            for name, anchor in re.findall(r"(docs/[\w/-]+\.md)#?([\w-]*)", file.read_text()):
                assert (ROOT / name).exists(), f"{file}: {name}"
                assert not anchor or anchor in anchors(ROOT / name), f"{file}: {anchor}"
