"""Each notebook runs, and what it stores is what it prints today."""

import ast
import re
import runpy
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

FOLDER = Path(__file__).resolve().parents[2] / "notebooks"
REFRESH = runpy.run_path(str(FOLDER / "refresh.py"))
each_notebook = pytest.mark.parametrize("path", REFRESH["NOTEBOOKS"], ids=lambda path: path.stem)


def cells(notebook, kind="code"):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def printed(cell):
    """The words of its output. Pictures differ between machines, so only their presence counts."""
    return [
        "picture"
        if "image/png" in output.get("data", ())
        else (output.get("text") or output.data["text/plain"]).split()
        for output in cell.outputs
        if output.get("name") != "stderr"
    ]


def test_there_are_six():
    assert [path.name[0] for path in REFRESH["NOTEBOOKS"]] == list("123456")


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * (path.name[0] in "35"))
        for path in REFRESH["NOTEBOOKS"]
    ],
)
def test_it_runs_and_prints_what_it_stores(path):
    stored, fresh = nbformat.read(path, as_version=4), REFRESH["executed"](path)
    for old, new in zip(cells(stored), cells(fresh), strict=True):
        assert printed(new) == printed(old), f"if this is meant, run notebooks/refresh.py {path}"


@each_notebook
def test_it_is_stored_small_and_clean(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert path.stat().st_size < 150_000
    code = cells(notebook)
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        assert ("bench(" in cell.source) == ("timing" in cell.metadata.get("tags", ()))
        assert all(output.get("name") != "stderr" for output in cell.outputs)
        assert not re.search(r"(?<![\w)])/\w+/\w|0x[0-9a-f]{8}", str(printed(cell)))


@each_notebook
def test_it_holds_no_logic_and_uses_only_public_names(path):
    logic = ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.For, ast.While, ast.If, ast.comprehension
    for cell in cells(nbformat.read(path, as_version=4)):
        for node in ast.walk(ast.parse(TransformerManager().transform_cell(cell.source))):
            assert not isinstance(node, logic), cell.source
            if isinstance(node, ast.ImportFrom) and node.module.startswith("mayolab."):
                assert node.module.count(".") == 1
                public = import_module(node.module).__all__
                assert {alias.name for alias in node.names} <= set(public)


@each_notebook
def test_its_links_lead_somewhere(path):
    prose = "\n".join(cell.source for cell in cells(nbformat.read(path, 4), "markdown"))
    links = re.findall(r"\]\(([^)]+)\)", prose)
    assert links
    assert [link for link in links if not (FOLDER / link).exists()] == []
