"""Label the points of a plot so that no label covers another, a marker or a line."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import cos, pi, sin
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In points: how far from its marker a label may go, and the room that a marker takes.
_DISTANCES = (8, 13, 20, 30, 42, 56, 72, 92, 116)
_MARKER_RADIUS = 4.5
_LEADER_STEP = 3
# In sixteenths of a turn from the right. Corners come first, as a front's steps leave them free.
_DIRECTIONS = (2, 10, 0, 8, 6, 14, 4, 12, *range(1, 16, 2))

_Spot = tuple[float, float]


class _Box(NamedTuple):
    """A rectangle in pixels. Matplotlib's own is too slow for this many trials."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, one: _Spot, other: _Spot, margin: float) -> "_Box":
        (left, right), (bottom, top) = map(sorted, zip(one, other, strict=True))
        return cls(left - margin, bottom - margin, right + margin, top + margin)

    def count_overlaps(self, boxes: Sequence["_Box"]) -> int:
        left, bottom, right, top = self
        return sum(a <= right and left <= c and b <= top and bottom <= d for a, b, c, d in boxes)


class _Place(NamedTuple):
    """`side` and `top`, each -1, 0 or 1, say on which side of its point the label lies."""

    box: _Box
    leader: list[_Box]
    offset: _Spot
    side: int
    top: int


class PointLabel(NamedTuple):
    text: str
    point: _Spot
    colour: str
    size: float = 8


def place_labels(axes: "Axes", labels: Sequence[PointLabel]) -> None:
    """Give each label, in turn, the nearest free place. Call this last: it fixes the layout."""
    from matplotlib.figure import Figure

    figure = axes.figure
    assert isinstance(figure, Figure)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    pixels, frame = figure.dpi / 72, _Box(*map(float, axes.bbox.extents))
    markers, lines = _obstacles(axes, _MARKER_RADIUS * pixels)
    texts: list[_Box] = []

    def faults(place: _Place, others: Sequence[_Box]) -> tuple[int, int, int]:
        """From the worst kind to the mildest."""
        box = place.box
        is_inside = frame[0] < box[0] < box[2] < frame[2] and frame[1] < box[1] < box[3] < frame[3]
        return (
            (not is_inside) + box.count_overlaps([*texts, *markers]),
            box.count_overlaps(lines) + sum(dot.count_overlaps(texts) for dot in place.leader),
            sum(dot.count_overlaps(others) for dot in place.leader),
        )

    for label in labels:
        probe = axes.text(*label.point, label.text, size=label.size)
        width, height = map(float, probe.get_window_extent().size)
        probe.remove()
        spot = axes.transData.transform(label.point).tolist()
        others = [box for box in markers if not box.count_overlaps([_Box(*spot, *spot)])]
        tried = []
        for place in _places(spot, (width, height), pixels):
            tried.append((faults(place, others), place))
            if not any(tried[-1][0]):
                break
        _, best = min(tried, key=lambda pair: pair[0])
        texts.append(best.box)
        lines += best.leader
        _annotate(axes, label, best)


def _places(spot: _Spot, size: _Spot, pixels: float) -> Iterator[_Place]:
    """Where a label may go, the nearest first. Beyond the nearest, a line leads to it."""
    (x, y), (width, height) = spot, size
    for distance, direction in product(_DISTANCES, _DIRECTIONS):
        across, up = cos(direction * pi / 8), sin(direction * pi / 8)
        dx, dy = across * distance * pixels, up * distance * pixels
        side, top = round(across * 1.4), round(up * 1.4)
        left, bottom = x + dx + (side - 1) * width / 2, y + dy + (top - 1) * height / 2
        box = _Box.around((left, bottom), (left + width, bottom + height), pixels)
        steps = distance // _LEADER_STEP if distance > _DISTANCES[0] else 0
        dots = ((x + dx * i / steps, y + dy * i / steps) for i in range(2, steps))
        leader = [_Box.around(dot, dot, pixels) for dot in dots]
        yield _Place(box, leader, (across * distance, up * distance), side, top)


def _annotate(axes: "Axes", label: PointLabel, place: _Place) -> None:
    line = {"arrowstyle": "-", "color": label.colour, "lw": 0.5, "shrinkA": 0, "shrinkB": 4}
    start = {"relpos": ((1 - place.side) / 2, (1 - place.top) / 2), "patchA": None}
    axes.annotate(
        label.text,
        label.point,
        place.offset,
        textcoords="offset points",
        ha=("right", "center", "left")[place.side + 1],
        va=("top", "center", "bottom")[place.top + 1],
        size=label.size,
        color=label.colour,
        arrowprops=line | start if place.leader else None,
    )


def _obstacles(axes: "Axes", radius: float) -> tuple[list[_Box], list[_Box]]:
    """Boxes around the markers, and around the lines' segments."""
    spots, segments = [], []
    for line in axes.lines:
        spots += axes.transData.transform(line.get_xydata()).tolist()
        if line.get_linestyle() != "None":
            corners = axes.transData.transform(line.get_path().vertices).tolist()
            segments += [_Box.around(one, other, 0) for one, other in pairwise(corners)]
    return [_Box.around(spot, spot, radius) for spot in spots], segments
