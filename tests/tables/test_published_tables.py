"""The published tables are regenerated, and a difference without a known cause fails."""

import copy
import csv
import io
from collections import Counter
from dataclasses import replace

import pytest

from mayolab.estimators.published import published_tables
from mayolab.params import parameter_set
from mayolab.tables import security, sizes
from mayolab.tables.index import TABLES, PublishedTable

PUBLISHED = [name for name, entry in TABLES.items() if isinstance(entry, PublishedTable)]


def differences(cli, name):
    outcome = cli("table", name, "--format", "json")
    assert outcome.status == 0
    cells = outcome.json()
    return len(cells), [cell for cell in cells if not cell["agrees"]]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("mayo-r2-security", 32), ("mayo-r1-security", 36), ("uov-sizes", 16)],
)
def test_tables_without_a_difference(cli, name, cells):
    assert differences(cli, name) == (cells, [])


def test_mayo_s_sizes_differ_by_the_oil_space_in_three_secret_keys(cli):
    count, cells = differences(cli, "mayo-r2-sizes")
    assert (count, [cell["set"] for cell in cells]) == (20, ["MAYO2-r2", "MAYO3-r2", "MAYO5-r2"])
    for cell in cells:
        assert cell["quantity"] == "expanded_secret_key"
        assert 0.5 < cell["computed"] - cell["published"] < 1


def test_uov_s_table_differs_in_one_rounding(cli):
    count, [cell] = differences(cli, "uov-security")
    assert (count, cell["set"], cell["quantity"]) == (24, "UOV-Ip-r2", "direct")
    assert (round(cell["computed"], 2), cell["published"]) == (145.59, 145)
    assert "rounds this cost down" in cell["explanation"]


def test_the_tradeoffs_differ_in_half_bytes_and_secret_keys(cli):
    count, cells = differences(cli, "mayo-r2-tradeoffs")
    assert count == 33 * 5
    assert Counter(cell["quantity"] for cell in cells) == {
        "signature": 7,
        "expanded_secret_key": 26,
    }
    for cell in cells:
        excess = cell["computed"] - cell["published"]
        assert excess == 1 if cell["quantity"] == "signature" else 0 < excess < 4


def test_the_tradeoffs_name_the_missing_row_and_the_thin_margins(cli):
    out = cli("table", "mayo-r2-tradeoffs").out
    assert "(146.9, 207.1, 276.7)" in out
    assert out.count("The rule also gives") == out.count("(89, 82, 7, 12, 16) at level 1") == 1


@pytest.mark.parametrize(
    ("name", "place", "change"),
    [
        ("mayo-r2-security", ("MAYO1-r2", "direct", 0), -1),
        ("mayo-r2-security", ("MAYO2-r2", "reconciliation", 2), 1),
        ("mayo-r1-security", ("MAYO5-r1", "hashimoto", 0), 1),
        ("uov-security", ("UOV-Ip-r2", "direct", 0), -1),
        ("uov-security", ("UOV-V-r2", "direct", 0), -1),
        ("uov-sizes", ("UOV-Is-r2", "signature"), 1),
        ("mayo-r2-sizes", ("MAYO1-r2", "public_key"), 1),
        ("mayo-r2-sizes", ("MAYO1-r2", "expanded_secret_key"), 1),
        ("mayo-r2-tradeoffs", ("rows", 0, 1), -1),
        ("mayo-r2-tradeoffs", ("rows", 1, 1), -1),
        ("mayo-r2-tradeoffs", ("rows", 1, 2), -1),
    ],
)
def test_a_planted_wrong_value_exits_1(cli, monkeypatch, name, place, change):
    """Some are planted where an explanation is at hand, which must not stretch to cover them."""
    tables = copy.deepcopy(dict(published_tables()))
    holder = tables[name]
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] += change
    for module in (security, sizes):
        monkeypatch.setattr(module, "published_tables", lambda: tables)
    outcome = cli("table", name)
    assert outcome.status == 1
    assert "and 1 unexplained" in outcome.out and "UNEXPLAINED" in outcome.out
    [message] = outcome.err.splitlines()
    assert str(holder[place[-1]]) in message.partition("published")[2]
    assert cli("table", name, "--format", "latex").status == 1


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_format_shows_every_published_value(cli, name):
    cells = cli("table", name, "--format", "json").json()
    rows = list(csv.DictReader(io.StringIO(cli("table", name, "--format", "csv").out)))
    for key in ("computed", "published"):
        assert [row[key] for row in rows] == [str(cell[key]) for cell in cells]
    for output_format in ("text", "markdown"):
        out = cli("table", name, "--format", output_format).out
        assert all(str(cell["published"]) in out for cell in cells)
        assert all(cell["explanation"] in out for cell in cells if cell["explanation"])


def test_without_a_name_the_tables_are_listed(cli):
    assert [row["name"] for row in cli("table", "--format", "json").json()] == [
        *TABLES,
        "parameters",
        "security",
    ]


def test_today_s_table_counts_the_sets_under_their_level(cli, monkeypatch):
    sets = [parameter_set("MAYO2-r2"), parameter_set("UOV-III-r3"), parameter_set("MAYO2-r3")]
    monkeypatch.setitem(
        TABLES, "security-today", replace(TABLES["security-today"], sets=lambda: sets)
    )
    out = " ".join(cli("table", "security-today").out.split())
    assert "MAYO2-r2 schur-macaulay* 111.4 UNDER level 1" in out
    assert "MAYO2-r2 4,912 186 141.0 112.6 111.4" in out
    assert "1 of 3 are under their level, and 1 more disputed" in out
    options = ("--gates-per-operation", 72, "--format", "json")
    repriced = cli("table", "security-today", *options).json()
    assert repriced[0]["security"]["best_known"] == pytest.approx(112.43, abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rows"), [("security-today", 35), ("mayo-r2-tradeoffs-today", 33)]
)
def test_today_s_tables_in_full(cli, name, rows):
    found = cli("table", name, "--format", "json").json()
    assert len(found) == rows
    assert all(100 < row["security"]["best_known"] <= 273 for row in found)
