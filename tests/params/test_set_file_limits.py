"""Limits are met while reading, and the work is linear. Work is counted here, and never timed."""

import subprocess
import sys

import pytest

from mayolab import InputError
from mayolab.params.set_files import read_sets

SHAPES = {
    "rows.csv": lambda count: "name,n,m,remark\n" + "x,9,4,y\n" * count,
    "headers.csv": lambda count: "n,m\n9,4\n" * count,
    "open-quotes.csv": lambda count: "name,n,m\n" + '"x,9,4\n' * count,
    "empty-lines.txt": lambda count: "\n" * count + "MAYO2\n",
    "comments.txt": lambda count: "# n, m\n" * count + "MAYO2\n",
    "names.txt": lambda count: "MAYO2\n" * count,
    "list.json": lambda count: "[" + ",".join(['{"n":9,"m":4}'] * count) + "]",
    "labelled.json": lambda count: "{" + ",".join(f'"s{i}":[9,4]' for i in range(count)) + "}",
    "lines.jsonl": lambda count: '{"n":9,"m":4}\n' * count,
    "tables.toml": lambda count: "[[sets]]\nn=9\nm=4\n" * count,
}


def calls_to_read(path):
    """The calls of Python and C functions that reading takes, and its refusal if there is one."""
    calls, refusal = 0, ""

    def count(_frame, event, _argument):
        nonlocal calls
        calls += event in ("call", "c_call")

    sys.setprofile(count)
    try:
        read_sets(path)
    except InputError as error:
        refusal = str(error)
    finally:
        sys.setprofile(None)
    return calls, refusal


@pytest.mark.parametrize("name", SHAPES)
def test_ten_times_the_sets_take_ten_times_the_work(name, tmp_path):
    work = []
    for count in (2000, 200, 2000):  # The first fills the caches.
        (tmp_path / name).write_text(SHAPES[name](count))
        calls, refusal = calls_to_read(tmp_path / name)
        assert not refusal
        work.append(calls)
    assert work[2] <= 10.5 * work[1]


def test_rows_past_the_limit_cost_no_work(tmp_path):
    work = []
    for count in (10_001, 10_001, 500_000):
        (tmp_path / "many.csv").write_text("name,n,m\n" + "x,9,4\n" * count)
        calls, refusal = calls_to_read(tmp_path / "many.csv")
        assert "limit of 10,000 sets" in refusal
        work.append(calls)
    assert work[2] <= 1.001 * work[1]


# Work inside one regular expression is not counted above. At these sizes, quadratic time is hours.
@pytest.mark.parametrize("blank", ["\n", "\r", " \n", "\r\r\n", "\t"])
@pytest.mark.parametrize("ending", ["txt", "jsonl"])
def test_a_million_empty_lines(blank, ending, tmp_path):
    path = tmp_path / f"a.{ending}"
    blanks = (blank * 1000 + "\n") * 1000
    path.write_text(f'{blanks}"MAYO2"{blanks}"MAYO1"', newline="")
    assert [row.params.name for row in read_sets(path).rows] == ["MAYO2-r2", "MAYO1-r2"]


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    ("name", "start", "row", "count", "limit"),
    [
        ("rows.csv", "name,n,m\n", "x,9,4\n", 5_000_000, "10,000 sets"),
        ("wide.csv", "name,n,m\n", "9,", 15_000_000, "100,000 characters"),
        ("list.json", "[", "[9,4],", 5_000_000, "10,000 sets"),
        ("lines.jsonl", "", '"MAYO2"\n', 4_000_000, "10,000 sets"),
        ("tables.toml", "", "[[s]]\n", 5_000_000, "characters for TOML"),
        ("long.txt", "", "MAYO2\n", 6_000_000, "33,554,432 bytes"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_huge_file_is_refused_within_500_mb(name, start, row, count, limit, tmp_path):
    (tmp_path / name).write_text(start + row * count)
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (500_000_000,) * 2)"
    code = f"{cap}; from mayolab.cli.main import main; main()"
    command = [sys.executable, "-c", code, "estimate", "--from", tmp_path / name]
    done = subprocess.run(command, capture_output=True, text=True)
    (tmp_path / name).unlink()
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert limit in done.stderr
