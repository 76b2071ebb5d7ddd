"""A full disk, a noexec cache, a missing home and a narrow terminal each get a clear answer."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

TOY = "n=20,m=16,o=4,k=4"
GENERATE = f"kat generate {TOY} --backend portable --count 30 --jobs 1 -o"
needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@pytest.fixture
def mounted(places):
    """The words that run a command with a file system of its own on one of the places."""

    def wrapper(name, options, fill=False):
        folder = shlex.quote(str(places / name))
        script = f"mount -t tmpfs -o {options} tmpfs {folder} || exit 99; "
        script += f"cat /dev/zero >{folder}/filler 2>/dev/null; " * fill
        words = ["unshare", "-rm", "sh", "-c", script + 'cd "$PWD"; exec "$@"', "sh"]
        if not shutil.which("unshare") or subprocess.run([*words, "true"]).returncode:
            pytest.skip("this system lets no process mount a file system of its own")
        return words

    return wrapper


def assert_refused(outcome, *words):
    status, _, err = outcome
    # `reproduce` prints its progress first.
    (line,) = (line for line in err.splitlines() if not line.startswith("["))
    assert status == 2
    assert [str(word) for word in words if str(word) not in line] == [], line


@pytest.mark.parametrize(
    ("line", "path"),
    [
        (f"{GENERATE} a.rsp", "a.rsp"),
        (f"{GENERATE} a.req", "a.req"),
        (f"export {TOY} -o c", "c/api.h"),
        (f"sensitivity {TOY} --values 20,21 --plot a.pdf", "a.pdf"),
        ("experiment xl-degree 4,6 --trials 1 --jobs 1 -o a.jsonl", "a.jsonl"),
        ("reproduce --only tables/uov-sizes --jobs 1 -o results", "results"),
    ],
)
def test_output_on_a_full_disk_names_the_path(line, path, finish, mounted):
    outcome = finish(line, wrapper=mounted("work", "size=16k", fill=True))
    assert_refused(outcome, path, "No space left", "free some space")


def test_output_past_a_limit_on_file_size_names_the_path(finish, places):
    assert finish(f"{GENERATE} /dev/null")[0] == 0  # The build must be in the cache by now.
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))"
    assert_refused(finish(f"{GENERATE} a.rsp", limit), "a.rsp", "too large", "raise the limit")
    assert list((places / "work").iterdir()) == []


@needs_dev_full
def test_a_full_device_is_named(finish, refusal):
    with Path("/dev/full").open("w") as full:
        assert_refused(finish("table", stdout=full), "standard output (/dev/full)", "No space left")
    assert "/dev/full: No space left" in refusal(*GENERATE.split(), "/dev/full")


@pytest.mark.parametrize(
    ("options", "fill", "cause"),
    [("size=16k", True, "No space left"), ("noexec", False, "noexec"), ("ro", False, "Read-only")],
)
def test_a_failure_of_the_cache_names_it(options, fill, cause, finish, mounted, places):
    wrapper, cache = mounted("cache", options, fill), places / "cache"
    outcome = finish(f"{GENERATE} a.rsp", wrapper=wrapper, MAYOLAB_CACHE=str(cache))
    assert_refused(outcome, cause, cache, "MAYOLAB_CACHE")


def test_a_compiler_that_runs_out_of_space_is_not_blamed(finish, mounted, places):
    wrapper = mounted("scratch", "size=16k")
    outcome = finish(f"{GENERATE} a.rsp", wrapper=wrapper, MAYOLAB_CACHE=str(places / "cache"))
    assert_refused(outcome, "No space left", f"{places / 'scratch'}:", "TMPDIR")


def test_an_attack_needs_no_home_folder(finish, places, monkeypatch):
    pytest.importorskip("sage")
    for name in ("DOT_SAGE", "MAYOLAB_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    (places / "file").touch()
    line, nowhere = "attack claw n=10,m=6,o=3,k=2", str(places / "file" / "home")
    status, out, _ = finish(line, HOME=nowhere)
    assert (status, "forged" in out, list((places / "scratch").iterdir())) == (0, True, [])
    assert_refused(finish(line, DOT_SAGE=nowhere), nowhere, "DOT_SAGE")


@pytest.mark.parametrize("encoding", ["latin-1", "ascii", "cp437"])
@pytest.mark.parametrize("output_format", ["text", "csv", "markdown"])
def test_a_label_that_the_terminal_cannot_show(encoding, output_format, finish, places):
    rows = "name,n,m\n\u03b3 \xdcn\xef \u540d,30,12\n\u540d,30,30\n"
    (places / "work/greek-label.csv").write_text(rows, encoding="utf-8")
    line = f"estimate --from greek-label.csv --attacks spec --format {output_format}"
    status, out, err = finish(line, PYTHONIOENCODING=encoding)
    assert (status, len(err.splitlines())) == (2, 1)
    assert "line 3: the rule m < n" in err
    assert "n=30,m=12" in out
    # Click takes ASCII for a mistake, and writes UTF-8.
    assert ("\u540d".encode().decode("latin-1") if encoding == "ascii" else r"\u540d") in out
