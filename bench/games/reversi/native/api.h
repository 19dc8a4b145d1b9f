/* The functions that Python calls. The build hands this file, without its # lines, to cffi.
 *
 * A board is two 64-bit sets, for the side to move (`own`) and the other (`foe`). Bit 8 * row + column
 * stands for a square, counted from the top left as the board is drawn. Smaller boards use the top-left
 * corner of the same grid. */
#pragma once
#include <stdint.h>

uint64_t rv_moves(uint64_t own, uint64_t foe, int size);

/* The discs that a move would turn: none if it is illegal. */
uint64_t rv_flips(uint64_t own, uint64_t foe, int square);

/* Leaves at this depth, with a pass as a ply and a finished game as a leaf. */
uint64_t rv_perft(uint64_t own, uint64_t foe, int size, int depth);

/* Play `count` plies from the start, Black first; square 64 is a pass. Writes the discs that each turns to
 * `flips`, and the final Black and White discs to `discs`. Returns how many plies were legal. */
int rv_replay(int size, const uint8_t *squares, int count, uint64_t *flips, uint64_t *discs);
