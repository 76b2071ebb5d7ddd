"""The names that `import mayolab` gives."""

import re
import subprocess
import sys

import pytest

import mayolab


def test_importing_loads_nothing_else():
    code = "import sys, mayolab; print(*(m for m in sys.modules if m.startswith('mayolab.')))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_every_public_name_exists_and_is_in_the_manual(request):
    page = (request.config.rootpath / "docs/reference/python.md").read_text(encoding="utf-8")
    for name in dir(mayolab):
        assert getattr(mayolab, name).__name__ == name
        assert re.search(rf"`{name}\b", page), name
    assert not hasattr(mayolab, "estimat")


@pytest.mark.parametrize("form", ["text", "json", "csv", "markdown", "latex"])
def test_tables_are_what_the_commands_print(cli, form):
    assert (
        mayolab.table("uov-sizes").render(form) == cli("table", "uov-sizes", "--format", form).out
    )
    printed = cli("profile", "MAYO1", "--target", "fpga", "--by-kernel", "--format", form).out
    assert mayolab.profile("MAYO1", targets="fpga", by_kernel=True).render(form) == printed


def test_bench_times_what_it_is_asked_to():
    frame = mayolab.bench("MAYO1", backends="portable", operations="sign", seconds=0.01).to_frame()
    assert frame[["set", "operation", "backend"]].to_numpy().tolist() == [
        ["MAYO1-r2", "sign", "portable"]
    ]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mayolab.table("uov-size"), "did you mean uov-sizes"),
        (lambda: mayolab.table("uov-sizes", model="omega=2.37"), "takes no cost model"),
        (lambda: mayolab.table("uov-sizes").render("tex"), "unknown format"),
        (lambda: mayolab.profile(), "at least one parameter set"),
        (lambda: mayolab.profile("MAYO1", targets=[]), "at least one target"),
        (lambda: mayolab.profile("MAYO1", "fpga"), "fpga"),
        (lambda: mayolab.bench("MAYO1", backends="sage"), "not C"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(mayolab.InputError, match=cause):
        call()
