"""Plots tell weak official sets from secure ones, and hide no label and no line."""

from itertools import combinations, pairwise

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from mayolab.estimators.registry import choose_attacks
from mayolab.report.figures import new_figure
from mayolab.report.front_figures import front_figure
from mayolab.report.point_labels import PointLabel, place_labels
from mayolab.report.sweeps import sweep_figure
from mayolab.search.front import find_front
from mayolab.search.query import Query
from mayolab.search.sweep import sweep
from mayolab.tables.official import judged_official_sets


def assert_labels_are_clear(axes):
    canvas = FigureCanvasAgg(axes.figure)
    canvas.draw()
    boxes = {text: Text.get_window_extent(text, canvas.get_renderer()) for text in axes.texts}
    assert [(a, b) for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])] == []
    ticks = [label.get_window_extent() for label in axes.get_xticklabels()]
    assert not any(one.overlaps(other) for one, other in pairwise(ticks))
    points = [spot for line in axes.lines for spot in axes.transData.transform(line.get_xydata())]
    for text, box in boxes.items():
        assert all(axes.bbox.contains(*corner) for corner in box.corners()), text
        assert box.count_contains(points) == 0, text


def drawn(*queries):
    fronts = list(map(find_front, queries))
    [axes] = front_figure(fronts, judged_official_sets(fronts)).axes
    return fronts, axes


def test_official_sets_are_marked_by_every_attack_whatever_the_search_counted():
    [front], axes = drawn(Query(level=1, rules="mayo-r2"))
    lines = {line.get_label(): line for line in axes.lines}
    points = {label: [*map(tuple, line.get_xydata())] for label, line in lines.items()}
    sizes = [choice.params.sizes for choice in front.choices]
    assert points == {
        "Pareto front, level 1": [(each.public_key, each.signature) for each in sizes],
        "official, meets its level": [(1456, 464)],
        "official, level disputed": [(2928, 239)],
        "official, under its level": [(1420, 454), (4912, 186)],
        "ML-DSA and Falcon": [(1312, 2420), (897, 666)],
    }
    assert len({line.get_marker() for line in lines.values()}) == len(lines)
    assert {text.get_text(): text.xy for text in axes.texts}["MAYO2-r2"] == (4912, 186)
    assert_labels_are_clear(axes)


@pytest.mark.parametrize("scheme", ["mayo", "uov", "qr-uov"])
def test_no_label_is_overprinted_with_several_levels(scheme):
    choice = choose_attacks(only=["claw", "kipnis-shamir"])
    _, axes = drawn(*(Query(level=level, scheme=scheme, choice=choice) for level in (1, 3)))
    assert len(axes.texts) > 6
    assert_labels_are_clear(axes)


def test_labels_of_one_point_and_of_a_corner_find_room():
    axes = new_figure().add_subplot(xlim=(0, 1), ylim=(0, 1))
    points = [(0.5, 0.5)] * 10 + [(0.99, 0.99)] * 3
    axes.plot(*zip(*points, strict=True), "o")
    place_labels(axes, [PointLabel("a long name", point, "black") for point in points])
    assert_labels_are_clear(axes)


def test_of_two_attacks_with_equal_costs_the_one_behind_is_wider():
    [axes] = sweep_figure(sweep("UOV-Ip", "n", [111, 112, 113])).axes
    lines = sorted(axes.lines, key=lambda line: line.get_zorder())
    equal = [
        (behind, ahead)
        for behind, ahead in combinations(lines, 2)
        if behind.get_xydata().tolist() == ahead.get_xydata().tolist()
    ]
    assert len(equal) >= 3
    for behind, ahead in equal:
        assert behind.get_linewidth() > ahead.get_linewidth() + 1
        assert behind.get_markersize() > ahead.get_markersize() + 2
    assert len({line.get_color() for line in lines}) == len(lines)
    bottom, top = axes.get_ylim()
    attacks = [line for line in lines if line.get_label() != "the set itself"]
    assert not any(y < bottom or y > top for line in attacks for y in line.get_ydata())
