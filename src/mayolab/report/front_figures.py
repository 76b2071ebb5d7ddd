"""A search's results as a plot, beside the official sets, ML-DSA and Falcon."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from mayolab.estimators.evaluation import Evaluation
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.figures import new_figure
from mayolab.report.fronts import front_title
from mayolab.report.point_labels import PointLabel, place_labels
from mayolab.report.summaries import worst_status
from mayolab.search.front import Front
from mayolab.search.query import Query

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# (public key, signature) bytes by level, from FIPS 204 and Falcon's specification. ML-DSA-44
# claims level 2, and Falcon has no set at level 3.
_LATTICE_SCHEMES = {
    1: {"ML-DSA-44": (1312, 2420), "Falcon-512": (897, 666)},
    3: {"ML-DSA-65": (1952, 3309), "Falcon-1024": (1793, 1280)},
    5: {"ML-DSA-87": (2592, 4627), "Falcon-1024": (1793, 1280)},
}
_FRONT_COLOURS = ("tab:blue", "tab:purple", "tab:cyan")
# The shapes differ as well as the colours, and are open, so that none hides another.
_STATUS_STYLES: dict[str, dict[str, Any]] = {
    "meets": {"marker": "*", "ms": 13, "color": "darkgreen", "label": "official, meets its level"},
    "disputed": {"marker": "D", "ms": 8, "color": "#b36200", "label": "official, level disputed"},
    "under": {"marker": "x", "ms": 8, "color": "#c00000", "label": "official, under its level"},
}
_LATTICE_STYLE: dict[str, Any] = {"marker": "s", "color": "dimgray", "label": "ML-DSA and Falcon"}

_Point = tuple[int, int]


def nearest_level(query: Query) -> int:
    return min(LEVEL_LOG2_GATES, key=lambda level: abs(LEVEL_LOG2_GATES[level] - query.goal))


def front_figure(fronts: Sequence[Front], official: Sequence[Evaluation]) -> "Figure":
    """Each front on log scales. The `official` sets are marked by their verdicts."""
    figure = new_figure(8.5, 6.2)
    axes = figure.add_subplot(xscale="log", yscale="log")
    on_fronts = [label for i in range(len(fronts)) for label in _draw_front(axes, fronts, i)]
    labels = []
    for status, style in _STATUS_STYLES.items():
        judged = [each for each in official if worst_status(each) == status]
        labels += _mark(axes, _official_points(judged), style | {"mfc": "none", "mew": 1.4})
    lattice = (_LATTICE_SCHEMES[nearest_level(front.query)] for front in fronts)
    labels += _mark(axes, {k: v for each in lattice for k, v in each.items()}, _LATTICE_STYLE)
    _finish(axes)
    axes.set_title(f"{front_title(fronts)}\ncost model: {fronts[0].query.model.name}", size=10)
    figure.legend(loc="outside lower center", ncols=3, fontsize=9, frameon=False)
    place_labels(axes, [*labels, *on_fronts])
    return figure


def _draw_front(axes: "Axes", fronts: Sequence[Front], index: int) -> Iterator[PointLabel]:
    query, colour = fronts[index].query, _FRONT_COLOURS[index % len(_FRONT_COLOURS)]
    # The table may be in another order, but the steps go from left to right.
    sets = sorted((c.params for c in fronts[index].choices), key=lambda p: p.sizes.public_key)
    points = [(params.sizes.public_key, params.sizes.signature) for params in sets]
    if points:
        goal = f"level {query.level}" if query.level else f"{query.goal:g} bits"
        style: dict[str, Any] = {"drawstyle": "steps-post", "markersize": 4, "color": colour}
        axes.plot(*zip(*points, strict=True), "o-", label=f"Pareto front, {goal}", **style)
    if len(fronts) == 1:  # Several fronts lie too close for a label on every point.
        families = [dict(params.family) for params in sets]
        varying = (
            [key for key in families[0] if len({f[key] for f in families}) > 1] if sets else []
        )
        for family, point in zip(families, points, strict=True):
            text = ", ".join(f"{key}={family[key]}" for key in varying or family)
            yield PointLabel(text, point, colour, 7)


def _official_points(evaluations: Sequence[Evaluation]) -> dict[str, _Point]:
    """Sizes with compact keys. Two rounds with the same sizes share a point."""
    names: dict[_Point, str] = {}
    for params in (each.params for each in evaluations):
        point = params.sizes.compact_public_key, params.sizes.signature
        names[point] = f"{names[point]}, r{params.round}" if point in names else params.name
    return {name: point for point, name in names.items()}


def _mark(axes: "Axes", points: dict[str, _Point], style: dict[str, Any]) -> list[PointLabel]:
    if points:
        axes.plot(*zip(*points.values(), strict=True), linestyle="none", zorder=3, **style)
    return [PointLabel(name, point, style["color"]) for name, point in points.items()]


def _finish(axes: "Axes") -> None:
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    axes.margins(0.16, 0.1)
    for axis, (least, most) in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())):
        # Over many decades, three numbers in each would run into one another.
        steps = (1, 2, 5) if most < 500 * least else (1, 3) if most < 10**4 * least else (1,)
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axis.set_minor_formatter(NullFormatter())
    axes.set(xlabel="compact public key (bytes)", ylabel="signature (bytes)")
    axes.grid(alpha=0.25)
