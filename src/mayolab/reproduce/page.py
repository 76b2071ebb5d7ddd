"""The report: one HTML file that loads nothing else."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import Any

from mayolab.report.findings import finding_table
from mayolab.report.formats import grid
from mayolab.report.result import Column, Table
from mayolab.reproduce.parts import JUDGING_TABLE, PARTS
from mayolab.reproduce.step import Section
from mayolab.reproduce.summary import summary_table

_LINES_SHOWN = 8


def report_page(sections: Sequence[Section], manifest: Mapping[str, Any]) -> str:
    summary = summary_table({**manifest, "finding": None})
    links, body = [], []
    for part, group in groupby(sections, lambda section: section.step.part):
        heading = escape(PARTS[part].heading)
        links.append(f'<a href="#{part}">{heading}</a>')
        body.append(f'<h2 id="{part}">{heading}</h2>')
        body += [block for section in group for block in _section(section)]
    template = (files("mayolab.reproduce") / "page.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        state="fail" if not manifest["passed"] else "partial" if manifest["skipped"] else "pass",
        finding=_finding(manifest["finding"]),
        verdict=escape(summary.title),
        summary=_grid(summary) + _list(summary.notes),
        links="\n".join(links),
        body="\n".join(body),
        manifest="\n".join(_manifest(manifest)),
    )


def _finding(found: Mapping[str, Any] | None) -> str:
    if found is None:
        return f"<p>This run left out tables/{JUDGING_TABLE}, so it has no finding on security.</p>"
    table = finding_table(found)
    style = "fail" if table.rows else "pass"
    sentence = f'<p class="{style}"><strong>{escape(table.title)}</strong></p>'
    link = f'<p><a href="#tables/{JUDGING_TABLE}">All the named sets, and what was counted</a></p>'
    return sentence + _grid(table) * bool(table.rows) + _list(table.notes, "notes") + link


def _section(section: Section) -> Iterator[str]:
    name, checks = section.step.name, section.checks
    yield f'<h3 id="{escape(name)}">{escape(section.title)}</h3>'
    yield f'<p class="files">{escape(", ".join(section.files))}</p>'
    yield _list((f"Unexplained: {line}" for line in checks.unexplained), "fail")
    if picture := section.files.get(f"{name}.png"):
        source = f"data:image/png;base64,{b64encode(picture).decode()}"
        yield f'<img alt="{escape(section.title)}" src="{source}" width="{_width(picture)}">'
    for table in section.tables:
        if table.title and table.title != section.title:
            yield f"<h4>{escape(table.title)}</h4>"
        yield _grid(table) + _list(table.notes, "notes")
    if checks.explained:
        caption = f"Explained differences: {len(checks.explained)}"
        yield _folded(caption, _list(checks.explained), len(checks.explained) <= _LINES_SHOWN)


def _width(png: bytes) -> int:
    """Show every PNG at two thirds of its width, so that text is the same size in all."""
    return int.from_bytes(png[16:20], "big") * 2 // 3


def _manifest(manifest: Mapping[str, Any]) -> Iterator[str]:
    hashes = {key: manifest[key] for key in ("source_sha256", "data_sha256")}
    seeds = {f"seed of {name}": seed for name, seed in manifest["seeds"].items()}
    yield _pairs("Item", "Value", manifest["versions"] | seeds | hashes)
    listed = manifest["data_files"] | manifest["variable_files"]
    yield _folded(f"The hashes of {len(listed)} files", _pairs("File", "SHA-256", listed))


def _pairs(left: str, right: str, values: Mapping[str, object]) -> str:
    rows = [{"key": key, "value": str(value)} for key, value in values.items()]
    return _grid(Table([Column("key", left), Column("value", right)], rows))


def _grid(table: Table) -> str:
    return f'<div class="grid">{grid(table, "html")}</div>'


def _list(lines: Iterable[str], style: str = "") -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return f'<ul class="{style}">{items}</ul>' if items else ""


def _folded(caption: str, content: str, is_open: bool = False) -> str:
    return f"<details{' open' * is_open}><summary>{escape(caption)}</summary>{content}</details>"
