"""Time the reading of files of sets, and the refusal of one that is far past the limit.

python benchmarks/set_files.py [--rows N]
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mayolab.params.set_files import read_sets

CAP_BYTES = 500_000_000
# The start, each set, what separates the sets, and the end.
FORMATS = {
    "csv": ("name,n,m,o,k\n", "set {i},{n},20,4,5", "\n", "\n"),
    "json": ("[", '{{"name": "set {i}", "n": {n}, "m": 20, "o": 4, "k": 5}}', ",\n", "]"),
    "toml": ("", '[[sets]]\nname = "set {i}"\nn = {n}\nm = 20\no = 4\nk = 5', "\n", "\n"),
}


def seconds_to_read(folder: Path, ending: str, count: int) -> float:
    """The least of five runs."""
    start, entry, separator, end = FORMATS[ending]
    path = folder / f"sets.{ending}"
    entries = (entry.format(i=i, n=24 + i % 1000) for i in range(count))
    path.write_text(start + separator.join(entries) + end)
    times = []
    for _ in range(5):
        before = time.process_time()
        rows = read_sets(path).rows
        times.append(time.process_time() - before)
        assert sum(row.params is not None for row in rows) == count
    return min(times)


def time_refusal(folder: Path, rows: int) -> None:
    path = folder / "huge.csv"
    with path.open("w") as file:
        file.write("name,n,m\n")
        file.writelines("x,9,4\n" for _ in range(rows))
    before = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "mayolab", "estimate", "--from", path],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES)),
    )
    seconds = time.perf_counter() - before
    assert done.returncode == 2 and "limit of 10,000 sets" in done.stderr, done.stderr
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(f"{rows:,} rows: refused in {seconds:.2f} s and {peak:.0f} MB, under a cap of 500 MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000, help="rows of the file to refuse")
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        time_refusal(Path(name), rows)
        for ending in FORMATS:
            few, many = (seconds_to_read(Path(name), ending, count) for count in (1000, 10_000))
            print(f"{ending}: 1,000 sets {few:.3f} s, 10,000 {many:.3f} s, ratio {many / few:.1f}")


if __name__ == "__main__":
    main()
