"""A benchmark as a table and as a plot."""

from collections.abc import Iterator
from itertools import groupby
from statistics import geometric_mean
from typing import TYPE_CHECKING, Any

from mayolab.c_bridge.header import ARITHMETICS
from mayolab.c_bridge.timing.benchmark import Benchmark, Measurement
from mayolab.c_bridge.timing.harness import ROUNDS, Spread
from mayolab.c_bridge.timing.workload import MESSAGE_BYTES
from mayolab.report.figures import new_figure
from mayolab.report.result import Column, Table
from mayolab.report.set_names import definitions

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_KERNEL_HEADINGS = {
    "aes": "AES",
    "products": "Products",
    "whipping": "Whipping",
    "elimination": "Elimination",
    "hashing": "Hashing",
    "other": "Other",
}
_PEER = "fastest peer"


def bench_table(result: Benchmark) -> Table:
    """One row for each set, operation and build of ours."""
    measurements = result.measurements
    columns = [
        Column("set", "Set"),
        Column("operation", "Operation"),
        Column("backend", "Back end"),
    ]
    if any(m.arithmetic != ARITHMETICS[0] for m in measurements):
        columns.append(Column("arithmetic", "Arithmetic"))
    columns += [
        Column("median_ticks", "Median", ",.0f"),
        Column("lower_quartile_ticks", "Q1", ",.0f"),
        Column("upper_quartile_ticks", "Q3", ",.0f"),
        Column("median_microseconds", "Microseconds", ",.1f"),
    ]
    if any(m.kernel_shares for m in measurements):
        columns += [Column(f"{key}_share", name, ".0%") for key, name in _KERNEL_HEADINGS.items()]
    compared = any(m.peers for m in measurements)
    if compared:
        columns += [
            Column("peer_median_ticks", "Peer's median", ",.0f"),
            Column("speedup", "Speed-up", ".2f"),
            Column("peer", "Fastest peer"),
        ]
    rows = [_row(result, measurement, compared) for measurement in measurements]
    notes = [*_notes(result), *definitions([each.params for each in measurements])]
    return Table(columns, rows, f"Ticks per call on {result.cpu}", notes)


def _build_name(measurement: Measurement) -> str:
    arithmetic = "" if measurement.arithmetic == ARITHMETICS[0] else f" {measurement.arithmetic}"
    return measurement.backend + arithmetic


def _spread_fields(spread: Spread) -> dict[str, Any]:
    return {
        "median_ticks": spread.median,
        "lower_quartile_ticks": spread.lower_quartile,
        "upper_quartile_ticks": spread.upper_quartile,
        "mean_ticks": spread.mean,
        "calls": spread.calls,
    }


def _row(result: Benchmark, measurement: Measurement, compared: bool) -> dict[str, Any]:
    row = {
        "set": measurement.params.name,
        "operation": measurement.operation,
        "backend": measurement.backend,
        "arithmetic": measurement.arithmetic,
        **_spread_fields(measurement.spread),
        "median_microseconds": 1e6 * measurement.spread.median / result.ticks_per_second,
        **{f"{kernel}_share": share for kernel, share in measurement.kernel_shares.items()},
    }
    if compared:
        fastest = measurement.fastest_peer
        row |= {
            "speedup": measurement.speedup,
            "peer": fastest.name if fastest else None,
            "peer_median_ticks": fastest.spread.median if fastest else None,
            "peers": [
                {
                    "peer": peer.name,
                    "library": str(peer.library),
                    "own_randomness": peer.own_randomness,
                    **_spread_fields(peer.spread),
                }
                for peer in measurement.peers
            ],
        }
    return row | {
        "cpu": result.cpu,
        "counter": result.counter,
        "ticks_per_second": result.ticks_per_second,
        "compiler": measurement.compiler,
        "flags": list(measurement.flags),
    }


def _notes(result: Benchmark) -> Iterator[str]:
    with_peers = sorted((m for m in result.measurements if m.speedup), key=_build_name)
    for name, group in groupby(with_peers, _build_name):
        speedups = [(m.speedup or 0, m) for m in group]
        mean, count = geometric_mean(ratio for ratio, _ in speedups), len(speedups)
        _, worst = min(speedups, key=lambda pair: pair[0])
        yield (
            f"Speed-up of {name} over the fastest peer, in {count} "
            f"operation{'s' * (count > 1)}: geometric mean {mean:.2f}, minimum "
            f"{worst.speedup:.2f} ({worst.params.name} {worst.operation})."
        )
    yield (
        f"Ticks of the {result.counter} ({result.ticks_per_second / 1e6:,.0f} MHz), not core "
        f"cycles: {ROUNDS} interleaved rounds, warm caches, {MESSAGE_BYTES}-byte messages, keys "
        "in the set's own format."
    )
    builds = {(_build_name(m), m.compiler, m.flags): None for m in result.measurements}
    for name, compiler, flags in builds:
        yield f"{name}: {compiler}, {' '.join(flags)}"
    if any(m.kernel_shares for m in result.measurements):
        yield "Shares by kernel come from an instrumented build, and are approximate."
    own = {p.name: None for m in result.measurements for p in m.peers if p.own_randomness}
    if own:
        yield (
            f"Keygen and sign of {', '.join(own)} include the library's own random generator, "
            "and ours include none. For a fair figure, link it with randombytes left undefined."
        )
    compared = {m.params.name for m in result.measurements if m.peers}
    peerless = {m.params.name: None for m in result.measurements if m.params.name not in compared}
    if compared and peerless:
        yield f"No peer implements {', '.join(peerless)}."
    if result.disagreeing:
        yield (
            f"Not timed, for results that differ from ours: {', '.join(result.disagreeing)}. "
            "`mayolab kat check --library PATH` tells why."
        )


def bench_figure(result: Benchmark) -> "Figure":
    """A panel for each set: medians with their quartiles, and shares by kernel if there are any."""
    by_set = [list(group) for _, group in groupby(result.measurements, lambda m: m.params.name)]
    with_kernels = any(m.kernel_shares for m in result.measurements)
    heights = [0.9 + 0.24 * (len(rows) + len(_peer_bars(rows))) for rows in by_set]
    figure = new_figure(12 if with_kernels else 8, min(0.9 + sum(heights), 200))
    grid = figure.subplots(len(by_set), 1 + with_kernels, squeeze=False, height_ratios=heights)
    for panels, rows in zip(grid, by_set, strict=True):
        _draw_times(panels[0], rows)
        if with_kernels:
            _draw_shares(panels[1], rows)
    legend = {
        label: handle
        for axes in grid.T.flat
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=min(len(legend), 10))
    figure.suptitle(f"{result.cpu}: medians and quartiles")
    return figure


def _peer_bars(rows: list[Measurement]) -> dict[str, Spread]:
    return {m.operation: m.fastest_peer.spread for m in rows if m.fastest_peer}


def _draw_times(axes: "Axes", rows: list[Measurement]) -> None:
    builds = list(dict.fromkeys(map(_build_name, rows)))
    colours = {name: f"C{index}" for index, name in enumerate(builds)} | {_PEER: "0.65"}
    peers = _peer_bars(rows)
    position, centres = 0.0, {}
    for operation, group in groupby(rows, lambda m: m.operation):
        bars = [(_build_name(m), m.spread) for m in group]
        bars += [(_PEER, peers[operation])] if operation in peers else []
        centres[operation] = position + (len(bars) - 1) / 2
        for name, spread in bars:
            whiskers = [
                [(spread.median - spread.lower_quartile) / 1000],
                [(spread.upper_quartile - spread.median) / 1000],
            ]
            median = spread.median / 1000
            bar = axes.barh(position, median, 0.9, xerr=whiskers, color=colours[name], label=name)
            axes.bar_label(bar, [f"{median:,.1f}"], padding=3, fontsize="small")
            position += 1
        position += 0.5
    axes.set_yticks(list(centres.values()), list(centres))
    axes.set(title=rows[0].params.name, xlabel="thousands of ticks", xmargin=0.12)
    axes.invert_yaxis()


def _draw_shares(axes: "Axes", rows: list[Measurement]) -> None:
    left = [0.0] * len(rows)
    for index, (kernel, heading) in enumerate(_KERNEL_HEADINGS.items()):
        shares = [100 * m.kernel_shares[kernel] for m in rows]
        colour = ("#66c2a5", "#8da0cb", "#a6d854", "#e78ac3", "#ffd92f", "#e5c494")[index]
        axes.barh(range(len(rows)), shares, left=left, color=colour, label=heading)
        left = [start + share for start, share in zip(left, shares, strict=True)]
    axes.set_yticks(range(len(rows)), [f"{m.operation}, {_build_name(m)}" for m in rows])
    axes.set(title="By kernel", xlabel="% of the call", xlim=(0, 100))
    axes.invert_yaxis()
