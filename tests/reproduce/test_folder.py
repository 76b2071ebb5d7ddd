"""Nothing of the user's is lost, and no half-written result is left."""

import json
import os
from itertools import count
from pathlib import Path

import pytest

from mayolab.reproduce import estimates

STEP, OTHER = "tables/uov-sizes", "tables/mayo-r2-sizes"


def test_the_users_files_stay_and_a_second_run_replaces_the_first(run, folder, snapshot):
    (folder / "tables").mkdir(parents=True)
    mine = {"notes.txt": b"a", "tables/uov-sizes.aux": b"b", "tables/mine.csv": b"c"}
    for name, content in mine.items():
        (folder / name).write_bytes(content)
    assert run(STEP).status == 0
    first = snapshot(folder)
    assert run(STEP).status == 0
    assert snapshot(folder) == first
    assert mine.items() <= first.items()


def test_files_of_an_earlier_run_stay_and_are_not_passed_off_as_checked(run, folder):
    run(STEP)
    outcome = run(OTHER)
    assert "2 files of an earlier run" in outcome.out
    assert list(outcome.manifest["earlier_files"]) == [f"{STEP}.csv", f"{STEP}.tex"]
    assert run(STEP, OTHER).manifest["earlier_files"] == {}


@pytest.mark.parametrize("earlier_run", [False, True])
@pytest.mark.parametrize("name", ["report.html", "manifest.json", f"{STEP}.tex"])
def test_a_file_in_the_way_is_refused_before_any_work(
    run, refusal, folder, snapshot, name, earlier_run
):
    if earlier_run:
        run(STEP)
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    (folder / name).write_text('{"my": "own"}')
    before = snapshot(folder)
    assert name in refusal("reproduce", "-o", folder, "--only", STEP)
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"\xff\xfe{", b"[" * 10**5, b'{"format": "mayolab-reproduction", "version": 2}'],
    ids=["empty", "list", "binary", "deep", "later"],
)
def test_an_unreadable_manifest_is_named(refusal, folder, content):
    folder.mkdir()
    (folder / "manifest.json").write_bytes(content)
    assert "not a manifest of this version" in refusal("reproduce", "-o", folder, "--only", STEP)


def test_a_manifest_saved_on_windows_is_read_and_odd_names_in_it_are_dropped(run, folder):
    manifest = run(STEP).manifest
    digest = manifest["data_files"][f"{STEP}.csv"]
    odd = [f"../results/{STEP}.csv", str(folder / f"{STEP}.csv"), "x" * 5000, "a\0b", "tables"]
    manifest["earlier_files"] = dict.fromkeys(odd, digest)
    text = json.dumps(manifest, indent=1)
    (folder / "manifest.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert run(STEP).manifest["earlier_files"] == {}


def test_a_link_or_a_file_where_a_result_belongs_is_refused(refusal, folder, tmp_path):
    folder.mkdir()
    (folder / "tables").write_text("mine")
    assert "is not a folder" in refusal("reproduce", "-o", folder, "--only", STEP)
    assert "is not a folder" in refusal("reproduce", "-o", folder / "tables/deeper", "--only", STEP)
    (folder / "report.html").symlink_to(tmp_path / "nowhere")
    assert "report.html" in refusal("reproduce", "-o", folder, "--only", "fpga")


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_folder_is_refused(refusal, folder):
    folder.mkdir(mode=0o500)
    assert "no permission" in refusal("reproduce", "-o", folder, "--only", STEP)


def test_a_file_saved_during_the_run_is_not_overwritten(run, folder, snapshot, monkeypatch):
    build = estimates.build_table

    def save_then_build(name, sets):
        folder.mkdir()
        (folder / "report.html").write_text("mine")
        return build(name, sets)

    monkeypatch.setattr(estimates, "build_table", save_then_build)
    assert run(STEP).status == 2
    assert snapshot(folder) == {"report.html": b"mine"}


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (OSError, 2)])
def test_a_stop_at_any_move_leaves_the_earlier_result(
    run, folder, snapshot, monkeypatch, error, status
):
    run(STEP)
    before, move = snapshot(folder), Path.replace
    # Four old files go out, and six new ones come in.
    for last in range(10):

        def move_then_stop(source, target, moves=count(), last=last):  # noqa: B008
            move(source, target)
            if next(moves) == last:
                raise error

        monkeypatch.setattr(Path, "replace", move_then_stop)
        assert run(STEP, OTHER).status == status
        assert snapshot(folder) == before
        assert sorted(os.listdir(folder)) == ["manifest.json", "report.html", "tables"]  # noqa: PTH208
