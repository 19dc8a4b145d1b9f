"""Reversi the slow and obvious way, sharing nothing with the bitboards. A square is (row, column) from the top left."""

STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def start(size):
    half = size // 2
    return {(half - 1, half - 1): "W", (half, half): "W", (half - 1, half): "B", (half, half - 1): "B"}


def flips(discs, side, square):
    if square in discs:
        return []
    turned = []
    for down, right in STEPS:
        line, at = [], (square[0] + down, square[1] + right)
        while discs.get(at, side) != side:
            line.append(at)
            at = (at[0] + down, at[1] + right)
        if at in discs:
            turned += line
    return turned


def moves(discs, side, size):
    return [(row, column) for row in range(size) for column in range(size) if flips(discs, side, (row, column))]


def play(discs, side, square):
    return discs | dict.fromkeys([square, *flips(discs, side, square)], side)


def perft(discs, side, size, depth):
    other = "W" if side == "B" else "B"
    if depth == 0:
        return 1
    if options := moves(discs, side, size):
        return sum(perft(play(discs, side, square), other, size, depth - 1) for square in options)
    return perft(discs, other, size, depth - 1) if moves(discs, other, size) else 1


def name(square, size):
    return f"{chr(ord('a') + square[1])}{size - square[0]}"


def cells(discs, size):
    return [discs.get((row, column), ".") for row in range(size) for column in range(size)]
