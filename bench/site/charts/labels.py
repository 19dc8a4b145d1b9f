"""Where the names of points go, so that none covers another, a point, the front, or the edge."""

from collections.abc import Sequence
from itertools import pairwise

from bench.site.charts.shapes import Dot, Label

WIDTHS = {"s": (230, 260, 330, 400), "m": (400, 520, 650, 800), "l": (800, 920, 1060)}
"""The widths of a plane, in pixels, that each layout must suit. charts.css shows one layout at a time."""
_BESIDE = ((9, 4), (-9, 4), (6, -8), (-6, -8), (6, 17), (-6, 17))
_AT_A_DISTANCE = tuple((dx, dy) for far in (26, 44, 62, 80) for dy in (4 - far, 4 + far) for dx in (14, -14))
_LONGEST = 30
_MOST_NAMES = 20
_Box = tuple[float, float, float, float]


def shortened(name: str) -> str:
    """A router's prefix goes first, and then the middle, since names differ most at their ends."""
    if len(name) > _LONGEST and "/" in name:
        name = "…/" + name.rpartition("/")[2]
    return name if len(name) <= _LONGEST else f"{name[:17]}…{name[-12:]}"


def lay_out(dots: Sequence[Dot], height: int) -> list[tuple[str, list[Label]]]:
    """Earlier dots choose first. A name with no room is left to its point's tooltip and the table."""
    return [(name, _lay_out(dots, height, widths)) for name, widths in WIDTHS.items()]


def _lay_out(dots: Sequence[Dot], height: int, widths: Sequence[int]) -> list[Label]:
    sheets, labels = [_Sheet(dots, width, height) for width in widths], []
    for dot in dots[:_MOST_NAMES]:
        length = _length(dot.label)
        for dx, dy in (*_BESIDE, *_AT_A_DISTANCE):
            label = Label(dot, dx, dy, leader=(dx, dy) not in _BESIDE)
            if all(sheet.has_room(label, length) for sheet in sheets):
                labels.append(label)
                for sheet in sheets:
                    sheet.add(label, length)
                break
    return labels


class _Sheet:
    """What is already drawn on a plane of one width."""

    def __init__(self, dots: Sequence[Dot], width: int, height: int) -> None:
        self.width, self.height = width, height
        self.names: list[_Box] = []
        points = [(dot.x * width / 100, dot.y) for dot in dots]
        self.marks: list[_Box] = [(x - 5, y - 5, x + 5, y + 5) for x, y in points]
        self.front = list(pairwise(sorted(point for point, dot in zip(points, dots, strict=True) if dot.strong)))

    def has_room(self, label: Label, length: float) -> bool:
        left, top, right, bottom = box = self._name(label, length)
        if left < 0 or right > self.width + 12 or top < -8 or bottom > self.height:
            return False
        if _meets(box, self.names) or _meets(box, self.marks) or self._is_on_front(box):
            return False
        return not (label.leader and _meets(self._leader(label), self.names))

    def add(self, label: Label, length: float) -> None:
        self.names.append(self._name(label, length))
        if label.leader:
            self.marks.append(self._leader(label))

    def _name(self, label: Label, length: float) -> _Box:
        left, line = label.dot.x * self.width / 100 + label.dx - length * (label.dx < 0), label.dot.y + label.dy
        return left, line - 12, left + length, line + 3

    def _leader(self, label: Label) -> _Box:
        x, y = label.dot.x * self.width / 100, label.dot.y
        return x + min(0, label.dx), y + min(0, label.dy - 4), x + max(0, label.dx), y + max(0, label.dy - 4)

    def _is_on_front(self, box: _Box) -> bool:
        left, top, right, bottom = box
        for (x1, y1), (x2, y2) in self.front:
            if x1 < x2 and x1 < right and left < x2:
                ends = [y1 + (y2 - y1) * (x - x1) / (x2 - x1) for x in (max(left, x1), min(right, x2))]
                if min(ends) < bottom and top < max(ends):
                    return True
        return False


def _length(text: str) -> float:
    """At 12 px, in the widest of the usual system fonts."""
    narrow = sum(each in " ·.,:-/ijlft" for each in text)
    wide = sum(each in "mwMW@%" or each > "ÿ" for each in text)
    return 7.7 * len(text) - 3.3 * narrow + 4.5 * wide + 1.7 * sum(map(str.isupper, text))


def _meets(box: _Box, others: Sequence[_Box]) -> bool:
    left, top, right, bottom = box
    return any(top < other[3] and other[1] < bottom and left < other[2] and other[0] < right for other in others)
