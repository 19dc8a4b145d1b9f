"""What a chart is made of. Across, a position is a percentage, so a chart fits any width with text at its true size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Cell:
    text: str
    link: str | None = None
    """Every link here is an address under the top of the site."""


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    words: int = 1
    """How many columns, from the left, hold words and not numbers."""


@dataclass(frozen=True)
class Tick:
    at: float
    text: str


@dataclass(frozen=True)
class Bar:
    label: str
    link: str
    reading: str
    detail: str
    at: float
    low: float
    high: float


@dataclass(frozen=True)
class Bars:
    """One estimate a row, with its interval."""

    kind: ClassVar = "bars"
    title: str
    ticks: Sequence[Tick]
    bars: Sequence[Bar]
    reference: float | None = None

    @property
    def wide(self) -> bool:
        """Whether it takes a row of the page to itself."""
        return len(self.bars) > 4


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    """In pixels from the top, as are `low` and `high`."""
    low: float
    high: float
    tip: str
    link: str
    label: str = ""
    strong: bool = True


@dataclass(frozen=True)
class Label:
    dot: Dot
    dx: int
    """In pixels from the dot to the near end of the name."""
    dy: int
    leader: bool = False
    """A line joins it to its dot."""


@dataclass(frozen=True)
class Plane:
    kind: ClassVar = "plane"
    title: str
    height: int
    x_title: str
    y_title: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    dots: Sequence[Dot]
    line: Sequence[tuple[float, float]] = ()
    diagonal: bool = False
    labels: Sequence[tuple[str, Sequence[Label]]] = ()
    """For each class of width."""

    @property
    def wide(self) -> bool:
        return len(self.dots) > 5


@dataclass(frozen=True)
class Square:
    row: int
    column: int
    text: str
    lean: float
    """From -1, all lost, to 1, all won."""
    tip: str
    link: str


@dataclass(frozen=True)
class Matrix:
    kind: ClassVar = "matrix"
    title: str
    names: Sequence[Cell]
    squares: Sequence[Square]

    @property
    def wide(self) -> bool:
        return len(self.names) > 6

    @property
    def places(self) -> set[tuple[int, int]]:
        return {(square.row, square.column) for square in self.squares}


@dataclass(frozen=True)
class Chart:
    key: str
    """Its anchor on its page."""
    question: str
    answer: str
    plots: Sequence[Bars | Plane | Matrix]
    table: Table
    note: str = ""
    """How to read it, and what it leaves out."""
    multiples: bool = False
    """Its plots are small, and stand side by side."""

    @property
    def wide(self) -> bool:
        return len(self.plots) > 2 if self.multiples else len(self.plots) > 1 or self.plots[0].wide

    @property
    def slim(self) -> bool:
        """Two of its plots fit across a phone."""
        return all(isinstance(plot, Plane) and len(plot.x_ticks) <= 2 for plot in self.plots)


@dataclass(frozen=True)
class Missing:
    """A chart that there is no data for."""

    question: str
    needs: str
