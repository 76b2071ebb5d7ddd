"""Any result can be written in any format, and only one module knows the formats."""

import json
import re
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import pytest

import mayolab
from mayolab.report.formats import notes_left_out
from mayolab.report.result import Column, Document, Heading, Table

TABLE = Table([Column("x", "Cost", ".1f")], [{"x": 1.25, "more": [1]}], "Title", ["A note."])
DOCUMENT = Document([Heading("a_b"), "50% of 2^10\nsecond line", TABLE], TABLE)


@pytest.mark.parametrize(
    ("output_format", "start"),
    [
        ("text", "a_b\n===\n50% of 2^10\nsecond line\n\nTitle\n"),
        ("markdown", "## a\\_b\n\n50% of 2^10\n\nsecond line\n\n**Title**\n"),
        ("latex", "\\subsection*{a\\_b}\n\\begin{flushleft}\n50\\% of 2$^{10}$\\par\nsecond line"),
    ],
)
def test_people_get_every_block_with_its_notes(output_format, start):
    text = DOCUMENT.render(output_format)
    assert text.startswith(start) and "A note." in text and "1.25" not in text
    assert not notes_left_out(DOCUMENT, output_format)


def test_programs_get_unrounded_values_and_the_notes_apart():
    stamp = {"mayolab_version": version("mayolab")}
    assert json.loads(DOCUMENT.render("json")) == [{"x": 1.25, "more": [1]} | stamp]
    assert DOCUMENT.render("csv") == f"x,mayolab_version\n1.25,{version('mayolab')}\n"
    assert DOCUMENT.to_frame().to_dict("records") == [{"x": 1.25} | stamp]
    assert notes_left_out(DOCUMENT, "json") == notes_left_out(DOCUMENT, "csv") == ["A note."]


def test_every_page_of_a_long_table_has_its_label():
    latex = replace(TABLE, rows=TABLE.rows * 60, label="long").render("latex")
    assert re.findall(r"\\label\{(.*?)\}", latex) == ["tab:long", "tab:long/2"]


def test_one_module_branches_on_the_format():
    root = Path(mayolab.__file__).parent
    sources = [path for package in ("cli", "report") for path in (root / package).glob("*.py")]
    branching = re.compile(r'(==|!=| in) \(?"(text|json|csv|markdown|latex)"')
    assert [path.name for path in sources if branching.search(path.read_text())] == ["formats.py"]
