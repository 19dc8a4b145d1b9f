"""Where the names of points go, so that none covers another, a point, or the edge."""

from collections.abc import Sequence

from bench.site.charts.shapes import Dot, Label

WIDTHS = {"s": (230, 260, 330, 400), "m": (400, 520, 650, 800), "l": (800, 920, 1060)}
"""The widths of a plane, in pixels, that each layout must suit. charts.css shows one layout at a time."""
_PLACES = (
    (9, 4, "start"),
    (-9, 4, "end"),
    (5, -8, "start"),
    (-5, -8, "end"),
    (5, 17, "start"),
    (-5, 17, "end"),
    (0, -10, "middle"),
    (0, 19, "middle"),
)
_SHIFT = {"start": 0, "middle": 0.5, "end": 1}
_LONGEST = 30
_Box = tuple[float, float, float, float]


def shortened(name: str) -> str:
    """A router's prefix goes first, and then the middle, since names differ most at their ends."""
    if len(name) > _LONGEST:
        name = name.rpartition("/")[2] or name
    return name if len(name) <= _LONGEST else f"{name[:17]}…{name[-12:]}"


def lay_out(dots: Sequence[Dot], height: int) -> list[tuple[str, list[Label]]]:
    """Earlier dots choose first. A name with no room is left to its point's tooltip and the table."""
    return [(name, _lay_out(dots, height, widths)) for name, widths in WIDTHS.items()]


def _lay_out(dots: Sequence[Dot], height: int, widths: Sequence[int]) -> list[Label]:
    taken = [
        [(dot.x * width / 100 - 5, dot.y - 5, dot.x * width / 100 + 5, dot.y + 5) for dot in dots] for width in widths
    ]
    labels = []
    for dot in dots:
        length = _length(dot.label)
        for dx, dy, anchor in _PLACES:
            lefts = [dot.x * width / 100 + dx - _SHIFT[anchor] * length for width in widths]
            boxes = [(left, dot.y + dy - 12, left + length, dot.y + dy + 3) for left in lefts]
            if all(_is_free(*each, height) for each in zip(boxes, taken, widths, strict=True)):
                labels.append(Label(dot, dx, dy, anchor))
                for box, others in zip(boxes, taken, strict=True):
                    others.append(box)
                break
    return labels


def _length(text: str) -> float:
    """At 12 px, in the widest of the usual system fonts."""
    return sum(
        4.6
        if each in " ·.,:-/ijlft"
        else 12.2
        if each in "mwMW@%" or not each.isascii()
        else 9.4
        if each.isupper()
        else 7.7
        for each in text
    )


def _is_free(box: _Box, others: Sequence[_Box], width: int, height: int) -> bool:
    left, top, right, bottom = box
    if left < 0 or right > width + 12 or top < -8 or bottom > height:
        return False
    return not any(top < other[3] and other[1] < bottom and left < other[2] and other[0] < right for other in others)
