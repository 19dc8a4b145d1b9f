/* The rules, for every board size. */
#include "api.h"
#include "bits.h"

enum { PASS = 64 };

/* A run of discs never includes an edge file unless it is vertical, which stops it wrapping round. */
static const uint64_t INNER_FILES = 0x7E7E7E7E7E7E7E7EULL;
static const int STEPS[4] = {1, 7, 8, 9};

static uint64_t squares_of(int size) {
    return size == 4 ? 0x0F0F0F0FULL : size == 6 ? 0x3F3F3F3F3F3FULL : ~(uint64_t)0;
}

static inline uint64_t run_up(uint64_t from, uint64_t through, int step) {
    uint64_t run = through & (from << step);
    for (int length = 1; length < 6; length++) run |= through & (run << step);
    return run;
}

static inline uint64_t run_down(uint64_t from, uint64_t through, int step) {
    uint64_t run = through & (from >> step);
    for (int length = 1; length < 6; length++) run |= through & (run >> step);
    return run;
}

uint64_t rv_moves(uint64_t own, uint64_t foe, int size) {
    uint64_t ends = 0;
    for (int direction = 0; direction < 4; direction++) {
        int step = STEPS[direction];
        uint64_t through = step == 8 ? foe : foe & INNER_FILES;
        ends |= run_up(own, through, step) << step | run_down(own, through, step) >> step;
    }
    return ends & ~(own | foe) & squares_of(size);
}

uint64_t rv_flips(uint64_t own, uint64_t foe, int square) {
    if (square < 0 || square >= 64 || ((own | foe) & bit_at(square))) return 0;
    uint64_t flips = 0;
    for (int direction = 0; direction < 4; direction++) {
        int step = STEPS[direction];
        uint64_t through = step == 8 ? foe : foe & INNER_FILES;
        uint64_t up = run_up(bit_at(square), through, step), down = run_down(bit_at(square), through, step);
        if (up << step & own) flips |= up;
        if (down >> step & own) flips |= down;
    }
    return flips;
}

uint64_t rv_perft(uint64_t own, uint64_t foe, int size, int depth) {
    if (depth <= 0) return 1;
    uint64_t moves = rv_moves(own, foe, size), leaves = 0;
    if (!moves) return rv_moves(foe, own, size) ? rv_perft(foe, own, size, depth - 1) : 1;
    if (depth == 1) return (uint64_t)count_bits(moves);
    for (; moves; moves &= moves - 1) {
        int square = lowest_bit(moves);
        uint64_t flips = rv_flips(own, foe, square);
        leaves += rv_perft(foe ^ flips, own | flips | bit_at(square), size, depth - 1);
    }
    return leaves;
}

int rv_replay(int size, const uint8_t *squares, int count, uint64_t *flips, uint64_t *discs) {
    if (size != 4 && size != 6 && size != 8) return 0;
    int corner = 9 * (size / 2 - 1), ply, passes = 0;
    discs[0] = bit_at(corner + 1) | bit_at(corner + 8);
    discs[1] = bit_at(corner) | bit_at(corner + 9);
    for (ply = 0; ply < count && passes < 2; ply++) {
        uint64_t *own = &discs[ply & 1], *foe = &discs[~ply & 1];
        uint64_t moves = rv_moves(*own, *foe, size);
        int square = squares[ply];
        if (square == PASS ? moves != 0 : square > PASS || !(moves & bit_at(square))) break;
        passes = square == PASS ? passes + 1 : 0;
        flips[ply] = rv_flips(*own, *foe, square);
        if (square != PASS) *own |= flips[ply] | bit_at(square);
        *foe ^= flips[ply];
    }
    return ply;
}
