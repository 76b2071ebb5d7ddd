"""`mayolab bench`: what is run and how it is summed up. No test asserts a speed."""

import shutil
import sys
from pathlib import Path

import pytest

from mayolab import parameter_set
from mayolab._signer import OPERATIONS
from mayolab.c_bridge.build import find_compiler
from mayolab.c_bridge.foreign.child import Child
from mayolab.c_bridge.targets import PHASES
from mayolab.c_bridge.timing.benchmark import Benchmark, Measurement, PeerTiming
from mayolab.c_bridge.timing.harness import Harness, Job, Spread, kernel_shares
from mayolab.report.bench import bench_figure, bench_table
from support.toy_sets import TOY_MAYO, TOY_UOV

needs_elf = pytest.mark.skipif(sys.platform != "linux", reason="only ELF libraries can be read")
BRIEFLY = ("--seconds", "0.001")


def test_every_operation_is_timed_and_described(cli, tmp_path):
    plot = tmp_path / "bench.png"
    outcome = cli("bench", TOY_MAYO, TOY_UOV, *BRIEFLY, "--format", "json", "--plot", plot)
    rows = outcome.json()
    assert [row["operation"] for row in rows] == [*OPERATIONS, "keygen", "sign", "verify"]
    for row in rows:
        assert row["lower_quartile_ticks"] <= row["median_ticks"] <= row["upper_quartile_ticks"]
        assert row["calls"] >= 41
        assert row["backend"] != "auto"
        assert row["cpu"]
        assert row["compiler"] == find_compiler().version
        assert "-O3" in row["flags"]
        assert "speedup" not in row
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_a_kernel_that_does_not_run_has_no_share(cli):
    outcome = cli("bench", TOY_UOV, *BRIEFLY, "--by-kernel", "--format", "json")
    rows = {row["operation"]: row for row in outcome.json()}
    for row in rows.values():
        assert sum(row[f"{phase}_share"] for phase in PHASES) == pytest.approx(1)
    assert rows["verify"]["aes_share"] == rows["verify"]["elimination_share"] == 0
    assert rows["keygen"]["elimination_share"] == 0


@needs_elf
def test_each_set_meets_the_peers_that_implement_it(cli, link, tmp_path):
    peers = {
        "plain.so": link(TOY_MAYO),
        "attached.so": link(TOY_MAYO, hide=["signature", "verify"]),
        "oqs.so": link(TOY_MAYO, "like_liboqs.c", names="sound_{}"),
        "system.so": link(TOY_MAYO, "randombytes.c", flags=["-Wl,-Bsymbolic"]),
        "other-round.so": link(TOY_MAYO + ",round=1"),
    }
    for name, path in peers.items():
        shutil.copy(path, tmp_path / name)
    outcome = cli("bench", TOY_MAYO, TOY_UOV, "--against", tmp_path, *BRIEFLY, "--format", "json")
    compared = [row for row in outcome.json() if row["speedup"] is not None]
    assert [row["operation"] for row in compared] == ["keygen", "sign", "verify"]
    for row in compared:
        medians = {peer["peer"]: peer["median_ticks"] for peer in row["peers"]}
        assert list(medians) == ["attached.so", "oqs.so:MAYO-2", "plain.so", "system.so"]
        assert medians[row["peer"]] == min(medians.values())
        assert row["speedup"] == medians[row["peer"]] / row["median_ticks"]
    assert "Keygen and sign of system.so include the library's own random" in outcome.err
    assert "results that differ from ours: other-round.so." in outcome.err
    assert f"No peer implements {parameter_set(TOY_UOV)}" in outcome.err


@needs_elf
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("accepts_everything", "no library given to --against implements"),
        ("exits", "cannot time"),
        ("overruns", "wrote past the end"),
    ],
)
def test_a_faulty_peer_is_not_timed(refusal, faulty, fault, words):
    assert words in refusal("bench", TOY_MAYO, "--against", faulty(TOY_MAYO, fault))


@needs_elf
def test_peers_with_dependencies_of_one_name_are_refused(refusal, link, tmp_path):
    (tmp_path / "core.c").write_text("int core;")
    arguments = []
    for folder in (tmp_path / "a", tmp_path / "b"):
        folder.mkdir()
        find_compiler().run(["-shared", tmp_path / "core.c", "-o", folder / "libcore.so"])
        flags = [f"-L{folder}", "-Wl,--no-as-needed", "-lcore"]
        arguments += ["--against", shutil.copy(link(TOY_MAYO, flags=flags), folder)]
    assert "share a name" in refusal("bench", TOY_MAYO, *arguments)


def test_both_arithmetics_and_both_encodings_in_one_run(cli):
    sets = [f"n=19,m=16,o=4,k=4,round={encoding}" for encoding in ("1", "1n")]
    options = ["--arithmetic", "nibble", "--arithmetic", "bitsliced", "--operation", "verify"]
    rows = cli("bench", *sets, *options, *BRIEFLY, "--format", "json").json()
    assert [(row["set"], row["arithmetic"]) for row in rows] == [
        (sets[0], "nibble"),
        (sets[0], "bitsliced"),
        (sets[1], "nibble"),
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["MAYO1", "--backend", "sage"], "not C"),
        (["MAYO1", "--backend", "m4"], "mayolab profile --target m4"),
        (["MAYO1", "--arithmetic", "bitsliced"], "round 1"),
        (["MAYO1", "--arithmetic", "nibble", "--arithmetic", "bitsliced"], "round 1"),
        (["MAYO1", "MAYO1-r1", "--arithmetic", "bitsliced"], "round 1"),
        (["MAYO1", "--seconds", "0"], "--seconds"),
        (["MAYO1", "--seconds", "nan"], "--seconds"),
        (["MAYO1", "--operation", "verfy"], "did you mean verify"),
        (["MAYO1", "--against", "absent.so"], "no such file"),
        (["MAYO1", "--against", Path(__file__).parent], "no .so file"),
        (["MAYO1", "--plot", "bench.gif"], ".png"),
        ([TOY_UOV, "--operation", "sign-expanded"], "stored expanded"),
    ],
)
def test_bad_input_is_refused(refusal, arguments, words):
    assert words in refusal("bench", *arguments)


RECORDER = """
char calls[1 << 20];
static int count;
int record(long letter) { calls[count++] = letter; return letter == '!'; }
"""


@pytest.fixture
def recorder(tmp_path):
    (tmp_path / "recorder.c").write_text(RECORDER)
    library = tmp_path / "recorder.so"
    find_compiler().run(["-fPIC", "-shared", tmp_path / "recorder.c", "-o", library])
    with Child() as child:

        def job(letters):
            return Job(letters, child.address(library, "record"), [[ord(c)] for c in letters])

        yield Harness(child), job, lambda: child.read(child.address(library, "calls")).decode()


def test_compared_jobs_are_interleaved_and_take_turns_to_go_first(recorder):
    harness, job, calls = recorder
    jobs = [job(letter) for letter in "abxy"]
    harness.run([jobs[:2], jobs[2:]], 1e-12)
    assert [len(each.samples) for each in jobs] == [41] * 4
    # After two calls each to plan, a turn is two warm-up calls and a timed one.
    turns = calls()[8::3]
    assert calls()[8:] == "".join(3 * letter for letter in turns)
    assert {turns[i : i + 2] for i in range(0, 4 * 41, 2)} == {"ab", "ba", "xy", "yx"}


def test_inputs_are_timed_in_their_order(recorder):
    harness, job, calls = recorder
    assert len(harness.time_each(job("mayo"))) == 4
    assert calls() == "mayo"


def test_a_call_that_fails_gives_no_figure(recorder):
    harness, job, _ = recorder
    with pytest.raises(ChildProcessError, match="abcde! reported failure"):
        harness.run([[job("a"), job("abcde!")]], 1e-12)


def test_shares_leave_out_the_cost_of_switching():
    idle = [0] * (len(PHASES) - 2)
    switches = Job("", 0, [], samples=[(640, 640, 0, *idle, 64, 0, *idle)])
    profiled = Job("", 0, [], samples=[(900, 400, 500, *idle, 30, 20, *idle)])
    shares = kernel_shares(profiled, switches)
    assert (shares["other"], shares["aes"], shares["hashing"]) == (0.25, 0.75, 0)


def made_up(operation, ours, *theirs):
    def spread(ticks):
        return Spread.of([ticks - 10, ticks, ticks + 10])

    peers = tuple(PeerTiming(f"{ticks}.so", Path(), spread(ticks), False) for ticks in theirs)
    params = parameter_set("MAYO1")
    return Measurement(params, operation, "avx2", "nibble", "cc", (), spread(ours), {}, peers)


def test_the_summary_uses_the_fastest_peer_of_each_operation():
    rows = made_up("keygen", 100, 900, 800), made_up("sign", 400, 200, 700), made_up("other", 50)
    result = Benchmark("a CPU", "counter", 2 * 10**6, rows)
    table = bench_table(result)
    assert [(row["speedup"], row["peer"]) for row in table.rows] == [
        (8, "800.so"),
        (0.5, "200.so"),
        (None, None),
    ]
    assert table.rows[0]["median_microseconds"] == 50
    assert "2 operations: geometric mean 2.00, minimum 0.50 (MAYO1-r2 sign)" in table.notes[0]
    bars = bench_figure(result).axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx([0.1, 0.8, 0.4, 0.2, 0.05])
